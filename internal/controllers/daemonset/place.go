package daemonset

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
)

// place decides what gives each node the number of Pods that it should have, of whatever template.
func (p *plan) place(failures *backoff) {
	failures.forget(p.availability.Now)
	p.discard(p.strays...)
	surge, _ := p.limits()
	for _, node := range p.sites {
		if !node.allowed {
			p.discard(node.pods...)
			continue
		}
		live := p.clearFinished(node, failures)
		switch {
		case len(live) == 0:
			// Without a surge, a Pod is replaced only when it is gone.
			if node.wanted && (len(node.pods) == 0 || surge > 0) {
				p.create = append(p.create, node.name)
			}
		case surge == 0:
			p.discard(live[1:]...)
		default:
			fresh, old, others := sortOut(live)
			p.discard(others...)
			if fresh != nil && old != nil && (fresh.available || !workload.Ready(old.Pod)) {
				p.discard(*old)
			}
		}
	}
}

// clearFinished discards a node's Pods that have ended, and returns those that are active.
func (p *plan) clearFinished(node site, failures *backoff) (live []daemon) {
	for _, d := range node.pods {
		switch {
		case d.entry.Terminating():
		case d.Status.Phase == corev1.PodSucceeded:
			p.discard(d)
			p.events = append(p.events, workload.Event{
				Reason:  "SucceededDaemonPod",
				Message: fmt.Sprintf("Found succeeded daemon pod %s/%s on node %s, will try to delete it", d.Namespace, d.Name, node.name),
			})
		case d.Status.Phase != corev1.PodFailed:
			live = append(live, d)
		case p.availability.Reached(failures.end(node.name)):
			failures.begin(node.name, p.availability.Now)
			p.discard(d)
			p.events = append(p.events, workload.Event{
				Warning: true, Reason: "FailedDaemonPod",
				Message: fmt.Sprintf("Found failed daemon pod %s/%s on node %s, will try to kill it", d.Namespace, d.Name, node.name),
			})
		}
	}
	return live
}

// sortOut returns the first Pod of the present template, the first of another, and the rest. It leaves out those that are being deleted.
func sortOut(pods []daemon) (fresh, old *daemon, others []daemon) {
	for i, d := range pods {
		switch {
		case d.entry.Terminating():
		case d.updated && fresh == nil:
			fresh = &pods[i]
		case !d.updated && old == nil:
			old = &pods[i]
		default:
			others = append(others, d)
		}
	}
	return fresh, old, others
}
