package cluster

import (
	"fmt"
	"time"

	"github.com/coracle-k8s/coracle/internal/controllers/kubelet"
)

// A Script says what some containers do, in Pods that exist and in those that come later.
// With neither Selector nor Image it is for every Pod.
type Script struct {
	// Selector, such as "app=db,tier!=test", chooses Pods by their labels.
	Selector string
	// Image chooses containers, init containers included. Without a tag it matches any tag.
	// If it is empty, the script is for all of a Pod's spec.containers.
	Image string

	// Does is what the containers do. If it is empty, they keep running if the Pod's restartPolicy is
	// Always and there is no ExitAfter, and otherwise end with 0. A Pod's annotation coracle.test/pod comes first.
	Does Outcome
	// StartAfter is how long a container waits before its first start. ReadyAfter and ExitAfter are how long it runs
	// before it is ready and before it ends. They count from the times in the Pod's status, which are whole seconds.
	StartAfter, ReadyAfter, ExitAfter time.Duration
	// StopAfter is how long a running Pod stays as it is after its deletion, at most its grace period.
	StopAfter time.Duration
	// Log is what a container prints when it starts.
	Log string
}

// An Outcome is what a container does. It is a value of the annotation coracle.test/pod.
type Outcome string

// The outcomes, besides those of [Exit].
const (
	// Run is ready, and runs until its Pod is deleted.
	Run Outcome = "run"
	// Unready runs, and is never ready.
	Unready Outcome = "unready"
	// NoImage waits with ImagePullBackOff.
	NoImage Outcome = "no-image"
	// Manual leaves the Pod to the user, who writes its status and ends its deletion.
	Manual Outcome = "manual"
)

// Exit runs, and then ends with a code. The Pod's restartPolicy decides whether
// the Pod then succeeds or fails, or the container is restarted with CrashLoopBackOff.
func Exit(code uint8) Outcome { return Outcome(fmt.Sprint("exit=", code)) }

// Scripts are those that a cluster follows. The zero value has none. They may be added and removed at any time, from any goroutine.
type Scripts struct{ inForce kubelet.Scripts }

// Add puts a script in force until remove is called. A container follows only the latest script that is for it.
func (s *Scripts) Add(script Script) (remove func(), err error) {
	remove, err = s.inForce.Add(kubelet.Script{
		Selector: script.Selector, Image: script.Image, Does: string(script.Does), Log: script.Log,
		StartAfter: script.StartAfter, ReadyAfter: script.ReadyAfter, ExitAfter: script.ExitAfter, StopAfter: script.StopAfter,
	})
	if err != nil {
		return nil, fmt.Errorf("cluster: %w", err)
	}
	return remove, nil
}
