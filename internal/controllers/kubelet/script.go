package kubelet

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
)

// podAnnotation says what the containers of a Pod do.
const podAnnotation = "coracle.test/pod"

// The values of podAnnotation.
const (
	run     = "run"
	unready = "unready"
	exit    = "exit" // followed by =N
	noImage = "no-image"
	manual  = "manual"

	podValues = "run, unready, exit=N with N from 0 to 255, no-image or manual"
)

// An outcome is a value of podAnnotation. The zero value stands for none.
type outcome struct {
	does     string
	exitCode int32
}

func parseOutcome(text string) (o outcome, ok bool) {
	if digits, exits := strings.CutPrefix(text, exit+"="); exits {
		if code, err := strconv.ParseUint(digits, 10, 8); err == nil {
			return outcome{exit, int32(code)}, true
		}
	}
	if slices.Contains([]string{"", run, unready, noImage, manual}, text) {
		return outcome{does: text}, true
	}
	return outcome{}, false
}

func unknownValue(annotation, value, known string) workload.Event {
	return workload.Warning("InvalidAnnotation", "The annotation %s is ignored: its value %.100q is not %s", annotation, value, known)
}

// A Script is a cluster.Script, which says what the fields mean.
type Script struct {
	Selector, Image                   string
	Does                              string
	StartAfter, ReadyAfter, ExitAfter time.Duration
	StopAfter                         time.Duration
	Log                               string
}

// A behaviour is all that one container does.
type behaviour struct {
	outcome
	startAfter, readyAfter, exitAfter time.Duration
	stopAfter                         time.Duration
	log                               string
}

// A rule is a Script that has been checked.
type rule struct {
	selector labels.Selector
	image    string
	behaviour
}

// Scripts are those in force in a cluster. The zero value has none. Any goroutine may call the methods.
type Scripts struct {
	mu     sync.Mutex
	rules  []*rule       // guarded by mu; the latest is first, and the slice is never changed in place
	change chan struct{} // guarded by mu; closed at the next change, and nil while nobody waits
}

// Add puts a script in force, until remove is called.
func (s *Scripts) Add(script Script) (remove func(), err error) {
	selector, err := labels.Parse(script.Selector)
	if err != nil {
		return nil, fmt.Errorf("the Script's Selector %q: %w", script.Selector, err)
	}
	does, ok := parseOutcome(script.Does)
	switch {
	case !ok:
		return nil, fmt.Errorf("the Script's Does %q is not %s", script.Does, podValues)
	case min(script.StartAfter, script.ReadyAfter, script.ExitAfter, script.StopAfter) < 0:
		return nil, errors.New("the Script has a negative duration")
	case script.ExitAfter > 0 && does.does != "" && does.does != exit:
		return nil, fmt.Errorf("the Script has an ExitAfter, but a container that does %q never exits", script.Does)
	}
	added := &rule{selector, script.Image, behaviour{does, script.StartAfter, script.ReadyAfter, script.ExitAfter, script.StopAfter, script.Log}}
	s.update(func(rules []*rule) []*rule { return slices.Insert(rules, 0, added) })
	return func() {
		s.update(func(rules []*rule) []*rule { return slices.DeleteFunc(rules, func(r *rule) bool { return r == added }) })
	}, nil
}

func (s *Scripts) update(edit func([]*rule) []*rule) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rules = edit(slices.Clone(s.rules))
	if s.change != nil {
		close(s.change)
		s.change = nil
	}
}

func (s *Scripts) current() []*rule {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.rules
}

// changed returns a channel that is closed when a script is next added or removed.
func (s *Scripts) changed() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.change == nil {
		s.change = make(chan struct{})
	}
	return s.change
}

func (r *rule) applies(pod *corev1.Pod, c container) bool {
	if r.image == "" && c.role != app || r.image != "" && !sameImage(r.image, c.Image) {
		return false
	}
	return r.selector.Matches(labels.Set(pod.Labels))
}

// sameImage reports whether an image is the wanted one, or that with a tag or a digest added.
func sameImage(wanted, image string) bool {
	rest, ok := strings.CutPrefix(image, wanted)
	return ok && (rest == "" || (rest[0] == ':' || rest[0] == '@') && !strings.Contains(rest, "/"))
}

// behaviourOf returns what the latest script for a container says, unless the Pod's annotation says otherwise.
func behaviourOf(pod *corev1.Pod, c container, rules []*rule) behaviour {
	var b behaviour
	if i := slices.IndexFunc(rules, func(r *rule) bool { return r.applies(pod, c) }); i >= 0 {
		b = rules[i].behaviour
	}
	if annotated, _ := parseOutcome(pod.Annotations[podAnnotation]); annotated.does != "" && c.role == app {
		b.outcome = annotated
	}
	switch {
	case c.role == initializer && (b.does == run || b.does == unready):
		b.does = exit // a script for an image that it shares with the others must not keep them from starting
	case b.does != "":
	case b.exitAfter > 0, c.role == initializer, c.role == app && c.policy != corev1.RestartPolicyAlways:
		b.does = exit
	default:
		b.does = run
	}
	return b
}
