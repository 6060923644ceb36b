package kubelet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// logs answers for the logs of containers. A container prints all that it has to say when it starts.
type logs struct {
	store   *store.Store
	scripts *Scripts
}

// serve is an engine.Connector. The Request's Object has the options, which have been checked.
func (l logs) serve(ctx context.Context, r *kind.Request) (handled bool, err error) {
	snapshot := l.store.Snapshot()
	e := snapshot.Get(storage.Key{Resource: workload.Pods, Namespace: r.Namespace, Name: r.Name})
	if e == nil {
		return true, apierrors.NewNotFound(corev1.Resource(workload.Pods), r.Name)
	}
	pod := workload.Pod(e)
	if node := workload.NodeOf(snapshot, pod); Lost(node) {
		return true, apierrors.NewServiceUnavailable(fmt.Sprintf("the kubelet of node %s does not answer", node.Name))
	} else if !Alive(node) {
		return false, nil
	}

	name, all := jsonx.String(r.Object, "container"), containersOf(pod, l.scripts.current())
	i := slices.IndexFunc(all, func(c container) bool { return c.Name == name || name == "" && c.role == app })
	if i < 0 {
		return false, nil // the Pod has been replaced since its options were checked
	}
	c := all[i]
	started, running, err := chooseRun(pod, c, jsonx.Bool(r.Object, "previous"))
	if err != nil {
		return true, err
	}
	text, full := excerpt(cmp.Or(c.log, fmt.Sprintf("container %s is simulated: nothing of the image %s runs", c.Name, c.Image)), started, r)
	if _, err := io.WriteString(r.Respond("text/plain"), text); err != nil || full || !running || !jsonx.Bool(r.Object, "follow") {
		return true, err
	}
	return true, l.awaitEnd(ctx, snapshot, e, c)
}

// statusIn returns a container's status in a Pod, or nil.
func (c container) statusIn(pod *corev1.Pod) *corev1.ContainerStatus {
	list := *c.role.statuses(&pod.Status)
	if i := slices.IndexFunc(list, func(s corev1.ContainerStatus) bool { return s.Name == c.Name }); i >= 0 {
		return &list[i]
	}
	return nil
}

// chooseRun finds the run of a container whose log is wanted, and says when it started and whether it goes on.
func chooseRun(pod *corev1.Pod, c container, previous bool) (started time.Time, running bool, err error) {
	refuse := func(format string, args ...any) (time.Time, bool, error) {
		return time.Time{}, false, apierrors.NewBadRequest(fmt.Sprintf(format, append([]any{c.Name, pod.Name}, args...)...))
	}
	status := c.statusIn(pod)
	if status == nil {
		return refuse("container %q in pod %q is not available")
	}
	switch state, last := status.State, status.LastTerminationState.Terminated; {
	case previous && last == nil:
		return refuse("previous terminated container %q in pod %q not found")
	case !previous && state.Running != nil:
		return state.Running.StartedAt.Time, true, nil
	case !previous && state.Terminated != nil && state.Terminated.Reason == neverRan:
		return refuse("container %q in pod %q is terminated")
	case !previous && state.Terminated != nil:
		return state.Terminated.StartedAt.Time, false, nil
	case last != nil:
		return last.StartedAt.Time, false, nil
	case state.Waiting == nil:
		return refuse("container %q in pod %q is waiting to start - no logs yet")
	case state.Waiting.Reason == imagePullBackOff:
		return refuse("container %q in pod %q is waiting to start: trying and failing to pull image")
	default:
		return refuse("container %q in pod %q is waiting to start: %s", state.Waiting.Reason)
	}
}

// excerpt returns what a request's options leave of a log that was printed at one time, and whether that fills their limit.
func excerpt(log string, printed time.Time, r *kind.Request) (text string, full bool) {
	since, _ := time.Parse(time.RFC3339, jsonx.String(r.Object, "sinceTime")) // it is the zero time if none is given
	seconds, recent := jsonx.Int(r.Object, "sinceSeconds")
	if printed.Before(since) || recent && r.Now.Unix()-printed.Unix() > seconds {
		return "", false
	}
	lines := strings.Split(strings.TrimSuffix(log, "\n"), "\n")
	if tail, ok := jsonx.Int(r.Object, "tailLines"); ok && tail < int64(len(lines)) {
		lines = lines[len(lines)-int(tail):]
	}
	var prefix string
	if jsonx.Bool(r.Object, "timestamps") {
		prefix = printed.UTC().Format("2006-01-02T15:04:05.000000000Z ")
	}
	var out strings.Builder
	for _, line := range lines {
		out.WriteString(prefix + line + "\n")
	}
	if limit, ok := jsonx.Int(r.Object, "limitBytes"); ok && limit <= int64(out.Len()) {
		return out.String()[:limit], true
	}
	return out.String(), false
}

// awaitEnd returns when the run that a container is in at a snapshot has ended, or the request has.
func (l logs) awaitEnd(ctx context.Context, s *store.Snapshot, e *store.Entry, c container) error {
	restarts := c.statusIn(workload.Pod(e)).RestartCount
	for current := e; current != nil && current.UID() == e.UID(); current = s.Get(e.Key) {
		if status := c.statusIn(workload.Pod(current)); status == nil || status.State.Running == nil || status.RestartCount != restarts {
			break
		}
		cursor, err := l.store.Watch(workload.Pods, s.Revision())
		for changed := false; err == nil && !changed; {
			var change store.Change
			change, err = cursor.Next(ctx)
			changed = err == nil && control.KeyOf(change) == e.Key
		}
		if ctx.Err() != nil {
			break
		}
		if err != nil && !errors.Is(err, store.ErrCompacted) {
			return err
		}
		s = l.store.Snapshot()
	}
	return nil
}
