package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

func now() string { return time.Now().UTC().Format(time.RFC3339) }

// timeAt returns the zero time if there is none at the path.
func timeAt(value any, path ...string) time.Time {
	t, _ := time.Parse(time.RFC3339, text(value, path...))
	return t
}

// alive reports whether o is a node whose kubelet works.
func alive(o object) bool { return kindOf(o) == "Node" && annotation(o, nodeAnnotation) == "ready" }

func (s *standIns) renewLease(ctx context.Context, node object) error {
	renewed := time.Now().UTC().Format("2006-01-02T15:04:05.000000Z")
	return s.apply(ctx, "Lease", "kube-node-lease", nameOf(node), object{"spec": object{"renewTime": renewed}})
}

func (s *standIns) advanceNode(ctx context.Context, node object) error {
	if !alive(node) {
		return nil
	}
	if isReady(node) {
		for _, pod := range s.find(func(o object) bool { return text(o, "spec", "nodeName") == nameOf(node) }) {
			s.wake(pathOf(pod))
		}
		return nil
	}
	room := merged(object{"cpu": "32", "memory": "128Gi", "ephemeral-storage": "1Ti", "pods": "250"}, child(node, "status", "capacity"))
	var conditions []any
	for name, status := range map[string]string{"Ready": "True", "MemoryPressure": "False", "DiskPressure": "False", "PIDPressure": "False"} {
		conditions = append(conditions, object{
			"type": name, "status": status, "reason": "Kubelet", "message": "", "lastTransitionTime": now(), "lastHeartbeatTime": now(),
		})
	}
	return s.writeStatus(ctx, node, object{"capacity": room, "allocatable": merged(room, child(node, "status", "allocatable")), "conditions": conditions})
}

// A podStatus is what a kubelet has to say of a Pod. All its containers do the same.
type podStatus struct {
	phase, reason string
	// waiting is why the containers wait. If they do not, they run, or have ended with the Pod.
	waiting            string
	exitCode, restarts int
	ready              bool
}

func statusOf(pod object) podStatus {
	status := podStatus{phase: text(pod, "status", "phase"), waiting: "ContainerCreating"}
	if containers := items(pod, "status", "containerStatuses"); len(containers) > 0 {
		c := containers[0]
		status.waiting, status.restarts, status.ready = text(c, "state", "waiting", "reason"), number(c, "restartCount"), at(c, "ready") == true
		status.exitCode = number(c, "lastState", "terminated", "exitCode")
	}
	return status
}

func (s *standIns) advancePod(ctx context.Context, pod object) error {
	node := text(pod, "spec", "nodeName")
	if node == "" || !alive(s.mirror.get(kindNamed("Node").path("", node))) || annotation(pod, podAnnotation) == "manual" {
		return nil
	}
	if finished(pod) {
		if number(pod, "metadata", "deletionGracePeriodSeconds") == 0 { // it is not deleted, or waits for a finalizer
			return nil
		}
		return s.delete(ctx, pathOf(pod), object{"gracePeriodSeconds": 0, "preconditions": object{"uid": uidOf(pod)}})
	}
	next, due := nextStatus(pod)
	if !due.IsZero() {
		s.wakeAt(pathOf(pod), due)
	}
	if next == statusOf(pod) && isReady(pod) == (next.ready && gatesOpen(pod)) {
		return nil
	}
	return s.writeStatus(ctx, pod, s.render(pod, next))
}

// nextStatus returns the status that a Pod has after one step, and when to look at it again.
func nextStatus(pod object) (next podStatus, due time.Time) {
	last, policy := statusOf(pod), text(pod, "spec", "restartPolicy")
	next = podStatus{phase: "Running", exitCode: last.exitCode, restarts: last.restarts}
	if seconds := number(pod, "spec", "activeDeadlineSeconds"); seconds > 0 && at(pod, "status", "startTime") != nil {
		due = timeAt(pod, "status", "startTime").Add(time.Duration(seconds) * time.Second)
	}
	behaviour := annotation(pod, podAnnotation)
	if behaviour == "" && policy != "Always" {
		behaviour = "exit=0"
	}
	code, exits := strings.CutPrefix(behaviour, "exit=")
	exitCode, _ := strconv.Atoi(code)
	restarts := policy == "Always" || policy == "OnFailure" && exitCode != 0

	switch {
	case terminating(pod) && (last.waiting == "" || last.waiting == "ContainerCreating"):
		next.phase, next.exitCode = "Succeeded", 0
	case terminating(pod):
		next.phase, next.exitCode = "Failed", cmp.Or(last.exitCode, 137)
	case !due.IsZero() && !time.Now().Before(due):
		next.phase, next.reason = "Failed", "DeadlineExceeded"
	case behaviour == "no-image":
		next.phase, next.waiting = last.phase, "ImagePullBackOff"
	case last.waiting == "CrashLoopBackOff":
		crashed := timeAt(items(pod, "status", "containerStatuses")[0], "lastState", "terminated", "finishedAt")
		if restart := crashed.Add(backOff(last.restarts)); exits && time.Now().Before(restart) {
			return last, restart
		}
		next.restarts++
		next.ready = !exits && behaviour != "unready"
	case !exits || last.waiting != "":
		next.ready = behaviour != "unready" && (!exits || !restarts)
	case restarts:
		next.waiting, next.exitCode = "CrashLoopBackOff", exitCode
	case exitCode == 0:
		next.phase, next.exitCode = "Succeeded", 0
	default:
		next.phase, next.exitCode = "Failed", exitCode
	}
	return next, due
}

// backOff is nothing before the first restart, and then doubles from ten seconds to five minutes.
func backOff(restarts int) time.Duration {
	if restarts == 0 {
		return 0
	}
	return min(10*time.Second<<min(restarts-1, 5), 5*time.Minute)
}

func gatesOpen(pod object) bool {
	return !slices.ContainsFunc(items(pod, "spec", "readinessGates"), func(gate any) bool {
		return text(condition(pod, text(gate, "conditionType")), "status") != "True"
	})
}

func (s *standIns) render(pod object, status podStatus) object {
	var conditions []any
	for name, holds := range map[string]bool{"PodScheduled": true, "Initialized": true, "ContainersReady": status.ready, "Ready": status.ready && gatesOpen(pod)} {
		if value := map[bool]string{true: "True", false: "False"}[holds]; value != text(condition(pod, name), "status") {
			conditions = append(conditions, object{"type": name, "status": value, "lastTransitionTime": now()})
		}
	}
	ended := object{"terminated": object{"exitCode": status.exitCode, "startedAt": now(), "finishedAt": now()}}
	state, lastState := object{"running": object{"startedAt": now()}}, object{}
	switch {
	case status.phase == "Succeeded" || status.phase == "Failed":
		state = ended
	case status.waiting != "":
		state = object{"waiting": object{"reason": status.waiting}}
	}
	if status.restarts > 0 || status.waiting == "CrashLoopBackOff" {
		lastState = ended
	}
	var containers []any
	for _, c := range items(pod, "spec", "containers") {
		containers = append(containers, merged(only(child(c), "name", "image"), object{
			"imageID": "", "ready": status.ready, "restartCount": status.restarts, "state": state, "lastState": lastState,
		}))
	}
	result := object{"phase": status.phase, "reason": status.reason, "containerStatuses": containers}
	if conditions != nil {
		result["conditions"] = conditions
	}
	if at(pod, "status", "podIP") == nil {
		n := s.addresses.Add(1)
		address := fmt.Sprintf("10.244.%d.%d", n/250, 1+n%250)
		result["startTime"], result["podIP"], result["podIPs"] = now(), address, []any{object{"ip": address}}
	}
	return result
}
