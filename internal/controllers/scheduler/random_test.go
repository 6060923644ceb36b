package scheduler_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/internal/testkit/clustertest"
)

// The test knows a Pod's demands by its labels, and so judges without the scheduler's own rules.
var demands = map[string]string{
	"none":  "",
	"disk":  "nodeSelector: {disk: ssd}",
	"apart": "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {color: red}}}]}}",
	"near":  "affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {demand: disk}}}]}}",
	"even":  "topologySpreadConstraints: [{topologyKey: kubernetes.io/hostname, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {demand: even}}}]",
}

func TestNoPodWaitsThatFitsAndNoNodeIsOverfilled(t *testing.T) {
	for seed := range uint64(2) {
		run(t, 3, func(t *testing.T, c *clustertest.Cluster) {
			r := rand.New(rand.NewPCG(seed, 0))
			pick := func(all ...string) string { return all[r.IntN(len(all))] }
			c.Want(201, "POST", "/apis/scheduling.k8s.io/v1/priorityclasses", `{metadata: {name: high}, value: 9}`)
			for step := range 60 {
				for range 1 + r.IntN(3) {
					name, node := fmt.Sprint("p", r.IntN(24)), "/api/v1/nodes/node-"+pick("1", "2", "3")
					switch r.IntN(9) {
					case 0, 1:
						c.Do("DELETE", pods+"/"+name, "")
					case 8:
						c.Do("PATCH", pods+"/"+name, `{metadata: {labels: {color: blue}}}`)
					case 2:
						c.Want(200, "PATCH", node, pick(`{spec: {unschedulable: true}}`, `{spec: {unschedulable: false}}`, `{spec: {unschedulable: false}}`))
					case 3:
						c.Want(200, "PATCH", node, `{metadata: {labels: {disk: `+pick("ssd", "ssd", "tape")+`}}}`)
					default:
						demand := pick("none", "disk", "apart", "near", "even")
						c.Do("POST", pods, fmt.Sprintf(`{metadata: {name: %s, labels: {color: %s, demand: %s}}, spec: {priorityClassName: %q,
  containers: [{name: c, image: i, resources: {requests: {cpu: %s}}}], %s}}`,
							name, pick("red", "blue"), demand, pick("", "", "high"), pick("1", "8", "12"), demands[demand]))
					}
				}
				c.Sleep(settle)
				if err := judge(clustertest.Get[corev1.NodeList](c, clustertest.Nodes).Items, clustertest.Get[corev1.PodList](c, pods).Items); err != nil {
					t.Fatalf("seed %d, step %d: %v", seed, step, err)
				}
			}
		})
	}
}

func judge(nodes []corev1.Node, all []corev1.Pod) error {
	on := map[string][]corev1.Pod{}
	for _, p := range all {
		if p.Status.Phase == corev1.PodFailed && p.Status.Reason != "NodeAffinity" { // a label may change under a binding
			return fmt.Errorf("the kubelet has refused %s: %s", p.Name, p.Status.Message)
		}
		if p.Status.Phase != corev1.PodFailed {
			on[p.Spec.NodeName] = append(on[p.Spec.NodeName], p)
		}
	}
	for _, n := range nodes {
		here := on[n.Name]
		for i, p := range here {
			if !agrees(p, here[:i]) {
				return fmt.Errorf("%s must not be on %s", p.Name, n.Name)
			}
		}
		for _, p := range on[""] {
			// It could preempt the others.
			peers := slices.DeleteFunc(slices.Clone(here), func(other corev1.Pod) bool { return *other.Spec.Priority < *p.Spec.Priority })
			if fits(p, n, here, nodes, on) || p.Labels["demand"] != "near" && fits(p, n, peers, nodes, on) {
				return fmt.Errorf("%s %v waits, but fits on %s: %v", p.Name, p.Labels, n.Name, p.Status.Conditions)
			}
		}
	}
	return nil
}

// agrees reports whether a Pod can share a node with others.
func agrees(p corev1.Pod, others []corev1.Pod) bool {
	shuns := func(a, b corev1.Pod) bool { return a.Labels["demand"] == "apart" && b.Labels["color"] == "red" }
	cpus := p.Spec.Containers[0].Resources.Requests.Cpu().Value()
	for _, other := range others {
		if shuns(p, other) || shuns(other, p) {
			return false
		}
		cpus += other.Spec.Containers[0].Resources.Requests.Cpu().Value()
	}
	return cpus <= 32
}

func fits(p corev1.Pod, n corev1.Node, here []corev1.Pod, nodes []corev1.Node, on map[string][]corev1.Pod) bool {
	count := func(pods []corev1.Pod, demand string) int {
		return len(slices.DeleteFunc(slices.Clone(pods), func(p corev1.Pod) bool { return p.Labels["demand"] != demand }))
	}
	if n.Spec.Unschedulable || !agrees(p, here) {
		return false
	}
	switch p.Labels["demand"] {
	case "disk":
		return n.Labels["disk"] == "ssd"
	case "near":
		return count(here, "disk") > 0
	case "even":
		return !slices.ContainsFunc(nodes, func(other corev1.Node) bool { return count(on[other.Name], "even") < count(here, "even") })
	}
	return true
}
