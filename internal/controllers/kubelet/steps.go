package kubelet

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
)

const (
	// killed is the exit code of a container that was not asked to end.
	killed = 137

	crashLoopBackOff = "CrashLoopBackOff"
	imagePullBackOff = "ImagePullBackOff"
	// neverRan is why a container that was never started counts as terminated.
	neverRan = "ContainerStatusUnknown"

	// These are for the action that restarts a Pod in place, which the oldest types of k8s.io/api lack.
	restartAll       = "RestartAllContainers"
	restartingAll    = "RestartingAllContainers"
	restartCondition = "AllContainersRestarting"
)

// backOff returns how long a container that has ended waits. Its first restart is at once, and so is one after a long run.
func backOff(restarts int32, last *corev1.ContainerStateTerminated) time.Duration {
	if restarts <= 0 || last.FinishedAt.Sub(last.StartedAt.Time) > 10*time.Minute {
		return 0
	}
	return min(10*time.Second<<min(restarts-1, 5), 5*time.Minute)
}

// step takes a container on. One that starts is left running, so that its
// Pod is seen to run before it ends, unless it is an init container that succeeds.
func (p *pass) step(c container, turn metav1.Time) {
	switch {
	case c.status.State.Running == nil:
	case c.status.Image != c.Image && c.role != initializer:
		p.restart(c, "definition changed, will be restarted")
	case c.does == noImage:
		p.restart(c, "lost its image")
	default:
		p.exitIfDue(c)
	}
	if c.status.State.Waiting != nil && !p.restartsAll && p.mayStart(c, turn) {
		p.start(c)
		if c.does == exit && (c.exitAfter > 0 || c.role == initializer && c.exitCode == 0) {
			p.exitIfDue(c)
		}
	}
	// A container that crashes at once is never ready, or a rollout would go on in the moment that it runs.
	running, doomed := c.status.State.Running, c.crashes() && c.exitAfter == 0
	c.setReadiness(running != nil && c.does != unready && !doomed && p.reached(running.StartedAt, c.readyAfter))
}

func (p *pass) exitIfDue(c container) {
	if c.does != exit || !p.reached(c.status.State.Running.StartedAt, c.exitAfter) {
		return
	}
	p.end(c, c.exitCode)
	if c.crashes() {
		c.status.LastTerminationState, c.status.State = c.status.State, waiting(crashLoopBackOff, "")
	}
	if c.ruleFor(c.exitCode) == restartAll {
		p.restartOthers()
	}
}

// restartOthers kills the containers that run, and has those and the ones that have ended wait for their turn again.
// The container whose end caused this is waiting already, and its back-off keeps the Pod from starting anew without pause.
func (p *pass) restartOthers() {
	p.restartsAll = true
	for _, c := range p.containers {
		if c.role == ephemeral || c.status.State.Waiting != nil {
			continue
		}
		p.stop(c, killed)
		c.status.LastTerminationState, c.status.State = c.status.State, waiting(restartingAll, "")
		c.setReadiness(false)
	}
}

// mayStart reports whether a waiting container can start. If it cannot, its status says why.
func (p *pass) mayStart(c container, turn metav1.Time) bool {
	if c.does == noImage {
		p.failToPull(c)
		return false
	}
	if !c.hasRun() {
		c.status.Image = c.Image
	}
	if problem := p.missingEnvironment(c); problem != "" {
		c.status.State = waiting("CreateContainerConfigError", problem)
		p.complaints = append(p.complaints, c.about(workload.Warning("Failed", "Error: %s", problem)))
		return false
	}
	last := c.status.LastTerminationState.Terminated
	if last == nil {
		c.status.State = p.waitingToBeCreated()
		return p.reached(turn, c.startAfter)
	}
	// A container that has been mended starts at once: only crashing takes time.
	wait := backOff(c.status.RestartCount, last)
	if c.status.State.Waiting.Reason != crashLoopBackOff || !c.crashes() || c.status.Image != c.Image || p.reached(last.FinishedAt, wait) {
		return true
	}
	pod := fmt.Sprintf("%s_%s(%s)", p.pod.Name, p.pod.Namespace, p.pod.UID)
	if c.status.State.Waiting.Message == "" {
		p.record(c, workload.Warning("BackOff", "Back-off restarting failed container %s in pod %s", c.Name, pod))
	}
	c.status.State = waiting(crashLoopBackOff, fmt.Sprintf("back-off %s restarting failed container=%s pod=%s", wait, c.Name, pod))
	return false
}

func (p *pass) failToPull(c container) {
	if c.status.State.Waiting.Reason == imagePullBackOff && c.status.Image == c.Image {
		return
	}
	c.status.Image, c.status.State = c.Image, waiting(imagePullBackOff, fmt.Sprintf("Back-off pulling image %q", c.Image))
	p.record(c,
		normal("Pulling", "Pulling image %q", c.Image),
		workload.Warning("Failed", "Failed to pull image %q: not found", c.Image),
		workload.Warning("Failed", "Error: ErrImagePull"),
		normal("BackOff", "Back-off pulling image %q", c.Image),
		workload.Warning("Failed", "Error: ImagePullBackOff"),
	)
}

func (p *pass) start(c container) {
	if c.hasRun() {
		c.status.RestartCount++
	}
	c.status.State = corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: p.now}}
	c.status.Image, c.status.ImageID, c.status.ContainerID = c.Image, imageID(c.Image), containerID(p.pod, c)
	if c.ImagePullPolicy == corev1.PullAlways {
		p.record(c, normal("Pulling", "Pulling image %q", c.Image),
			normal("Pulled", "Successfully pulled image %q in 0s (0s including waiting). Image size: 0 bytes.", c.Image))
	} else {
		p.record(c, normal("Pulled", "Container image %q already present on machine", c.Image))
	}
	p.record(c, normal("Created", "Created container: %s", c.Name), normal("Started", "Started container %s", c.Name))
}

// end makes a running container a terminated one.
func (p *pass) end(c container, exitCode int32) {
	end := &corev1.ContainerStateTerminated{
		ExitCode: exitCode, Reason: "Completed", StartedAt: c.status.State.Running.StartedAt, FinishedAt: p.now, ContainerID: c.status.ContainerID,
	}
	if exitCode != 0 {
		end.Reason = "Error"
	}
	c.status.State = corev1.ContainerState{Terminated: end}
}

// restart stops a running container, and leaves it waiting to start again, whatever its restart policy.
func (p *pass) restart(c container, why string) {
	p.record(c, normal("Killing", "Container %s %s", c.Name, why))
	p.end(c, 0)
	c.status.LastTerminationState, c.status.State = c.status.State, p.waitingToBeCreated()
}

// stop ends a container for good. One that runs ends with the code, and one that waits to run again stays as it last ended.
func (p *pass) stop(c container, exitCode int32) {
	switch state := c.status.State; {
	case state.Running != nil:
		p.record(c, normal("Killing", "Stopping container %s", c.Name))
		p.end(c, exitCode)
	case state.Terminated != nil:
	case c.hasRun():
		c.status.State, c.status.LastTerminationState = c.status.LastTerminationState, corev1.ContainerState{}
	default:
		c.status.State = corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{
			ExitCode: killed, Reason: neverRan, Message: "The container could not be located when the pod was terminated",
		}}
	}
	c.setReadiness(false)
}

// stopAll stops the containers in the opposite order of their start.
func (p *pass) stopAll(exitCode int32) {
	for _, c := range slices.Backward(p.containers) {
		p.stop(c, exitCode)
	}
}

// stopHelpers stops the sidecars and ephemeral containers of a Pod that has ended by itself.
func (p *pass) stopHelpers() {
	for _, c := range slices.Backward(p.containers) {
		if c.hasRun() {
			p.stop(c, 0)
		}
	}
}

func (p *pass) record(c container, events ...workload.Event) {
	for _, e := range events {
		p.events = append(p.events, c.about(e))
	}
}
