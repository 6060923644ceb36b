package pods

import (
	"cmp"
	"fmt"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

func columns() []kind.Column {
	return []kind.Column{
		table.Of("Ready", readyContainers),
		statusColumn(release.Until(34), summary), statusColumn(release.Since(35), summaryOfFailure),
		table.Of("Restarts", restarts),
		table.Age(),
		table.Wide(table.Text("IP", table.None, "status", "podIP")),
		table.Wide(table.Text("Node", table.None, "spec", "nodeName")),
		table.Wide(table.Text("Nominated Node", table.None, "status", "nominatedNodeName")),
		table.Wide(table.Of("Readiness Gates", readinessGates)),
	}
}

func rowConditions(object kind.Object) []metav1.TableRowCondition {
	completed := metav1.TableRowCondition{Type: metav1.RowCompleted, Status: metav1.ConditionTrue, Reason: rule.Of(object).At("status", "phase").Str()}
	switch completed.Reason {
	case "Succeeded":
		completed.Message = "The pod has completed successfully."
	case "Failed":
		completed.Message = "The pod failed."
	default:
		return nil
	}
	return []metav1.TableRowCondition{completed}
}

// progress is how far a pod has come through its init containers.
type progress struct {
	sidecars rule.Seen    // their names
	reached  []rule.Value // the statuses of the init containers, up to the one that is waited for
	waiting  string       // what that one is doing, or "" if there is none
	started  bool         // whether the ordinary containers count
}

func initProgress(pod rule.Value) progress {
	p := progress{sidecars: rule.Seen{}}
	for c := range pod.At("spec", "initContainers").Items() {
		if c.At("restartPolicy").Is("Always") {
			p.sidecars[c.At("name").Str()] = true
		}
	}
	for status := range pod.At("status", "initContainerStatuses").Items() {
		p.reached = append(p.reached, status)
		end := status.At("state", "terminated")
		if end.Set() && !end.At("exitCode").Given() || p.sidecars[status.At("name").Str()] && status.At("started").True() {
			continue
		}
		if p.waiting = trouble(status); p.waiting == "" || p.waiting == "PodInitializing" {
			p.waiting = fmt.Sprintf("%d/%d", len(p.reached)-1, pod.At("spec", "initContainers").Len())
		}
		break
	}
	p.started = p.waiting == "" || pod.At("status", "conditions").Find("type", "Initialized").At("status").Is("True")
	return p
}

// trouble says why a container is not running, or "" if its status does not say.
func trouble(status rule.Value) string {
	end := status.At("state", "terminated")
	switch reason := cmp.Or(status.At("state", "waiting", "reason").Str(), end.At("reason").Str()); {
	case reason != "" || !end.Set():
		return reason
	case end.At("signal").Given():
		return "Signal:" + end.At("signal").String()
	}
	return "ExitCode:" + end.At("exitCode").Number().String()
}

func serving(status rule.Value) bool {
	return status.At("ready").True() && status.At("state").Has("running") && trouble(status) == ""
}

func readyContainers(pod rule.Value) string {
	p, n := initProgress(pod), 0
	for _, status := range p.reached {
		if p.sidecars[status.At("name").Str()] && status.At("started").True() && status.At("ready").True() {
			n++
		}
	}
	for status := range pod.At("status", "containerStatuses").Items() {
		if p.started && serving(status) {
			n++
		}
	}
	return fmt.Sprintf("%d/%d", n, pod.At("spec", "containers").Len()+len(p.sidecars))
}

func statusColumn(releases release.Span, cell func(rule.Value) string) kind.Column {
	c := table.Of("Status", cell)
	c.Releases = releases
	return c
}

// summaryOfFailure is summary, except that a container that has completed does not hide one that has failed.
func summaryOfFailure(pod rule.Value) string {
	word := summary(pod)
	for c := range pod.At("status", "containerStatuses").Items() {
		if word == "Completed" && c.At("state", "terminated", "exitCode").Given() {
			return trouble(c)
		}
	}
	return word
}

// summary says in a word what most needs to be known about a pod.
func summary(pod rule.Value) string {
	status := pod.At("status")
	if pod.At("metadata").Has("deletionTimestamp") {
		if status.At("reason").Is("NodeLost") {
			return "Unknown"
		} else if !status.At("phase").Is("Succeeded", "Failed") {
			return "Terminating"
		}
	}
	word := cmp.Or(status.At("reason").Str(), status.At("phase").Str())
	if status.At("conditions").Find("type", "PodScheduled").At("reason").Is("SchedulingGated") {
		word = "SchedulingGated"
	}
	p := initProgress(pod)
	if p.waiting != "" {
		word = "Init:" + p.waiting
	}
	if !p.started {
		return word
	}
	first := ""
	running := false
	for c := range status.At("containerStatuses").Items() {
		first, running = cmp.Or(first, trouble(c)), running || serving(c)
	}
	switch word = cmp.Or(first, word); {
	case word != "Completed":
	case running && ready(pod):
		return "Running"
	case running:
		return "NotReady"
	}
	return word
}

func restarts(pod rule.Value) string {
	var count int64
	var last rule.Value
	add := func(status rule.Value) {
		count += status.At("restartCount").Int()
		if end := status.At("lastState", "terminated", "finishedAt"); end.Str() > last.Str() {
			last = end
		}
	}
	p := initProgress(pod)
	for _, status := range p.reached {
		if !p.started || p.sidecars[status.At("name").Str()] {
			add(status)
		}
	}
	for status := range pod.At("status", "containerStatuses").Items() {
		if p.started {
			add(status)
		}
	}
	if count != 0 && last.Given() {
		return fmt.Sprintf("%d (%s ago)", count, table.Since(last))
	}
	return strconv.FormatInt(count, 10)
}

func readinessGates(pod rule.Value) string {
	gates := pod.At("spec", "readinessGates").Strings("conditionType")
	if len(gates) == 0 {
		return table.None
	}
	holds, open := rule.Seen{}, 0
	for c := range pod.At("status", "conditions").Items() {
		holds[c.At("type").Str()] = c.At("status").Is("True")
	}
	for _, gate := range gates {
		if holds[gate] {
			open++
		}
	}
	return fmt.Sprintf("%d/%d", open, len(gates))
}
