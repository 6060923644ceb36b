package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

// A cluster is a running server with controllers, of either side.
type cluster struct {
	*client
	*mirror
	// pulse returns when the controllers have been seen to work off what they knew of. In virtual time there is no need.
	pulse func(context.Context) error
	// provisioner is that of the class "standard".
	provisioner string

	ctx     context.Context // ends when the cluster is closed, or a watch has broken
	cancel  context.CancelCauseFunc
	running sync.WaitGroup
}

// connect starts to watch the kinds that are compared, or only those that are named.
func connect(ctx context.Context, c *client, kindNames ...string) (*cluster, error) {
	cl := &cluster{client: c, mirror: &mirror{objects: map[string]object{}, listeners: map[*func(change)]bool{}}}
	cl.pulse = func(context.Context) error { return nil }
	cl.ctx, cl.cancel = context.WithCancelCause(ctx)
	for _, k := range kinds {
		if k.input || kindNames != nil && !slices.Contains(kindNames, k.name) {
			continue
		}
		if err := cl.follow(cl.ctx, c, k, &cl.running, cl.cancel); err != nil {
			cl.close()
			return nil, err
		}
	}
	return cl, nil
}

func (c *cluster) close() {
	c.cancel(nil)
	c.running.Wait()
}

// addNamespace returns when Pods can be made in a new namespace.
func (c *cluster) addNamespace(ctx context.Context, name string) error {
	if err := c.apply(ctx, "Namespace", "", name, nil); err != nil {
		return err
	}
	return await(ctx, "the default service account", func() bool {
		_, err := c.client.get(ctx, kindNamed("ServiceAccount").path(name, "default"))
		return err == nil
	})
}

// addNodes makes the nodes PREFIX-1 to PREFIX-count.
func (c *cluster) addNodes(ctx context.Context, prefix string, count int, labels object) error {
	for i := range count {
		name := fmt.Sprint(prefix, "-", i+1)
		labels := merged(labels, object{"kubernetes.io/hostname": name, "kubernetes.io/os": "linux", "kubernetes.io/arch": "amd64"})
		node := object{"metadata": object{"name": name, "labels": labels, "annotations": object{nodeAnnotation: "ready"}}}
		if err := c.post(ctx, "/api/v1/nodes", node); err != nil {
			return err
		}
	}
	return c.awaitNodes(ctx, prefix, count)
}

func (c *cluster) awaitNodes(ctx context.Context, prefix string, count int) error {
	return await(ctx, "the nodes to be ready", func() bool {
		return count == len(c.find(func(o object) bool {
			return kindOf(o) == "Node" && strings.HasPrefix(nameOf(o), prefix+"-") && isReady(o) && items(o, "spec", "taints") == nil
		}))
	})
}

// A session is one play of a scenario.
type session struct {
	*cluster
	*scenario
	namespace string
	isAlone   bool
	changed   chan struct{} // has room for one signal

	mu   sync.Mutex // guards news
	news []change

	number    int // of the step
	names     *names
	history   *history
	answers   []string // of this step
	leftovers []string // the paths of cluster-wide objects that no watch shows
}

// firstNodes is how many nodes every scenario finds.
const firstNodes = 3

// newSession takes a number that no other session on the cluster has.
func newSession(c *cluster, sc *scenario, id int) *session {
	s := &session{cluster: c, scenario: sc, namespace: fmt.Sprintf("ns%04d", id), isAlone: sc.alone(), changed: make(chan struct{}, 1)}
	s.names, s.history = newNames(s.namespace, sc.Births), newHistory()
	return s
}

// owns reports whether an object is part of the scenario's state.
func (s *session) owns(o object) bool {
	if namespace := namespaceOf(o); namespace != "" {
		return namespace == s.namespace
	}
	return s.isAlone || strings.Contains(nameOf(o), s.namespace) || text(o, "spec", "claimRef", "namespace") == s.namespace
}

func (s *session) observe(c change) {
	if !s.owns(c.last()) {
		return
	}
	s.mu.Lock()
	s.news = append(s.news, c)
	s.mu.Unlock()
	if kindOf(c.last()) == "Event" && c.before != nil { // a retry that fails again only raises a count
		return
	}
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

// catchUp learns from the changes that have been observed.
func (s *session) catchUp() {
	s.mu.Lock()
	news := s.news
	s.news = nil
	s.mu.Unlock()
	for _, c := range news {
		s.names.learn(c, s.number)
		s.history.add(c)
	}
}

// play returns the state after each step that is recorded. After an error, it returns those before it.
func (s *session) play() (played recording, err error) {
	ctx := s.ctx
	played.digest = s.digest()
	steps, err := s.parse(s.namespace)
	if err != nil {
		return played, err
	}
	defer s.listen(s.observe)()
	if err := s.prepare(ctx); err != nil {
		return played, err
	}
	for i, st := range steps {
		s.number = i + 1
		title := fmt.Sprint(s.number, " ", st.verb, " ", text(s.Steps[i], st.verb))
		if err := s.step(ctx, st); err != nil {
			return played, fmt.Errorf("step %s: %w", title, err)
		}
		if st.Settle {
			order := s.history.endStep()
			if st.Record {
				played.steps = append(played.steps, snapshot{title, s.state(order)})
			}
			s.answers = nil
		}
	}
	return played, nil
}

func (s *session) prepare(ctx context.Context) error {
	if err := errors.Join(s.addNamespace(ctx, s.namespace), s.awaitNodes(ctx, "node", firstNodes)); err != nil {
		return err
	}
	if s.provisioner == "" {
		class, err := s.client.get(ctx, kindNamed("StorageClass").path("", "standard"))
		if unlessGone(err) != nil {
			return err
		}
		s.provisioner = text(class, "provisioner")
	}
	if s.OwnNodes == 0 {
		return nil
	}
	if err := s.addNodes(ctx, s.namespace, s.OwnNodes, object{"pool": s.namespace, "topology.kubernetes.io/zone": s.namespace}); err != nil {
		return err
	}
	return s.pulse(ctx)
}

func (s *session) step(ctx context.Context, st *step) error {
	s.history.begin(st)
	err := s.take(ctx, st)
	r, refused := errors.AsType[*refusal](err)
	switch {
	case refused && st.Refused:
		s.answers = append(s.answers, r.Error())
	case err != nil:
		return err
	case st.Refused:
		return errors.New("the server did not refuse it")
	}
	if st.Settle {
		err = s.settle(ctx)
	}
	s.catchUp()
	return err
}

// settle waits until the scenario's objects have stopped changing. The first pulse shows that the controllers know of
// the last change. The long pause covers the second for which some of them collect changes, and the pulses after it
// show that they have had the CPU to act.
func (s *session) settle(ctx context.Context) error {
	pauses := []time.Duration{100 * time.Millisecond, 1200 * time.Millisecond, 200 * time.Millisecond}
	deadline := time.Now().Add(patience)
	for quiet := 0; quiet < len(pauses) || len(s.changed) > 0; {
		if time.Now().After(deadline) {
			return fmt.Errorf("it has not settled after %v", patience)
		}
		var pause <-chan time.Time
		if quiet < len(pauses) {
			pause = time.After(pauses[quiet])
		}
		select {
		case <-s.changed:
			quiet = 0
		case <-pause:
			began := time.Now()
			if err := s.pulse(ctx); err != nil {
				return err
			}
			deadline = deadline.Add(time.Since(began)) // a busy machine is no fault of the scenario
			quiet++
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}
