package kubelet

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
)

// A role is the part that a container has in its Pod.
type role int

const (
	app         role = iota // one of spec.containers
	initializer             // an init container that runs to its end
	sidecar                 // an init container that keeps running
	ephemeral
)

// A container is one of a Pod's, of any role.
type container struct {
	*corev1.Container
	role role
	behaviour
	policy corev1.RestartPolicy
	status *corev1.ContainerStatus
}

// containersOf returns a Pod's containers in the order in which they start, without their statuses.
func containersOf(pod *corev1.Pod, rules []*rule) []container {
	spec := &pod.Spec
	all := make([]container, 0, len(spec.InitContainers)+len(spec.Containers)+len(spec.EphemeralContainers))
	add := func(spec *corev1.Container, role role, policy corev1.RestartPolicy) {
		c := container{Container: spec, role: role, policy: policy}
		if spec.RestartPolicy != nil {
			c.policy = corev1.RestartPolicy(*spec.RestartPolicy)
		}
		c.behaviour = behaviourOf(pod, c, rules)
		all = append(all, c)
	}
	for i := range spec.InitContainers {
		switch c := &spec.InitContainers[i]; {
		case c.RestartPolicy != nil && *c.RestartPolicy == corev1.ContainerRestartPolicyAlways:
			add(c, sidecar, corev1.RestartPolicyAlways)
		case spec.RestartPolicy == corev1.RestartPolicyNever:
			add(c, initializer, corev1.RestartPolicyNever)
		default:
			add(c, initializer, corev1.RestartPolicyOnFailure)
		}
	}
	for i := range spec.Containers {
		add(&spec.Containers[i], app, spec.RestartPolicy)
	}
	for i := range spec.EphemeralContainers {
		add((*corev1.Container)(&spec.EphemeralContainers[i].EphemeralContainerCommon), ephemeral, corev1.RestartPolicyNever)
	}
	return all
}

// statuses returns the list in a Pod's status that has the containers of a role.
func (r role) statuses(status *corev1.PodStatus) *[]corev1.ContainerStatus {
	switch r {
	case app:
		return &status.ContainerStatuses
	case ephemeral:
		return &status.EphemeralContainerStatuses
	}
	return &status.InitContainerStatuses
}

// attachStatuses gives each container its entry in the Pod's next status. A container without one is waiting for its turn.
func (p *pass) attachStatuses() {
	old := make(map[string]corev1.ContainerStatus, len(p.containers))
	for role, count := range map[role]int{initializer: len(p.pod.Spec.InitContainers), app: len(p.pod.Spec.Containers), ephemeral: len(p.pod.Spec.EphemeralContainers)} {
		list := role.statuses(p.status)
		for _, status := range *list {
			old[status.Name] = status
		}
		*list = make([]corev1.ContainerStatus, 0, count) // it never has to grow, so the pointers into it stay good
	}
	for i := range p.containers {
		c := &p.containers[i]
		list := c.role.statuses(p.status)
		*list = append(*list, old[c.Name])
		c.status = &(*list)[len(*list)-1]
		if c.status.State == (corev1.ContainerState{}) {
			*c.status = corev1.ContainerStatus{Name: c.Name, Image: c.Image, State: p.waitingToBeCreated()}
			c.setReadiness(false)
		}
		if c.status.Resources == nil {
			c.allocate()
		}
	}
	// A kubelet lists these by name, and the init containers in their order.
	byName := func(list []corev1.ContainerStatus, role role) {
		slices.SortFunc(list, compareNames)
		for i := range p.containers {
			if c := &p.containers[i]; c.role == role {
				at, _ := slices.BinarySearchFunc(list, corev1.ContainerStatus{Name: c.Name}, compareNames)
				c.status = &list[at]
			}
		}
	}
	byName(p.status.ContainerStatuses, app)
	byName(p.status.EphemeralContainerStatuses, ephemeral)
}

func compareNames(a, b corev1.ContainerStatus) int { return strings.Compare(a.Name, b.Name) }

func (p *pass) waitingToBeCreated() corev1.ContainerState {
	if len(p.pod.Spec.InitContainers) > 0 {
		return waiting("PodInitializing", "")
	}
	return waiting("ContainerCreating", "")
}

func waiting(reason, message string) corev1.ContainerState {
	return corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}}
}

// hasRun reports whether a container has ever been started.
func (c container) hasRun() bool {
	return c.status.State.Waiting == nil || c.status.LastTerminationState.Terminated != nil
}

// initialized reports whether an init container lets the next one start.
func (c container) initialized() bool {
	if c.role == sidecar {
		return c.hasRun()
	}
	return c.status.State.Terminated != nil && c.status.State.Terminated.ExitCode == 0
}

// initializedAt returns since when it has done so, or the zero time if the status does not tell.
func (c container) initializedAt() metav1.Time {
	switch state := c.status.State; {
	case state.Terminated != nil:
		return state.Terminated.FinishedAt
	case state.Running != nil && c.status.RestartCount == 0:
		return state.Running.StartedAt
	}
	return metav1.Time{}
}

// ruleFor returns the action of the first of a container's restart rules that matches a code, or "".
func (c container) ruleFor(exitCode int32) corev1.ContainerRestartRuleAction {
	for _, r := range c.RestartPolicyRules {
		if codes := r.ExitCodes; codes != nil && slices.Contains(codes.Values, exitCode) == (codes.Operator == corev1.ContainerRestartRuleOnExitCodesOpIn) {
			return r.Action
		}
	}
	return ""
}

// restartsAfter reports whether a container is started again once it has ended with a code.
func (c container) restartsAfter(exitCode int32) bool {
	return c.ruleFor(exitCode) != "" || c.policy == corev1.RestartPolicyAlways || c.policy == corev1.RestartPolicyOnFailure && exitCode != 0
}

// crashes reports whether a container will end and be started again.
func (c container) crashes() bool { return c.does == exit && c.restartsAfter(c.exitCode) }

func (c container) setReadiness(ready bool) {
	switch c.role {
	case ephemeral:
		return
	case initializer:
		ready = c.initialized()
	}
	c.status.Ready, c.status.Started = ready, new(c.status.State.Running != nil)
}

// about makes an Event one about the container.
func (c container) about(e workload.Event) workload.Event {
	list := "initContainers"
	switch c.role {
	case app:
		list = "containers"
	case ephemeral:
		list = "ephemeralContainers"
	}
	e.FieldPath = "spec." + list + "{" + c.Name + "}"
	return e
}

func containerID(pod *corev1.Pod, c container) string {
	return fmt.Sprintf("coracle://%x", sha256.Sum256(fmt.Append(nil, pod.UID, " ", c.Name, " ", c.status.RestartCount)))
}

// imageID returns an image's repository with its digest, which is made up unless the image names one.
func imageID(image string) string {
	name, digest, pinned := strings.Cut(image, "@")
	if !pinned {
		digest = fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(image)))
	}
	if tag := strings.LastIndexByte(name, ':'); tag > strings.LastIndexByte(name, '/') {
		name = name[:tag]
	}
	return name + "@" + digest
}
