package statefulset

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

func (p *plan) podName(ordinal int64) string {
	return p.set.Name + "-" + strconv.FormatInt(ordinal, 10)
}

func (p *plan) lookUp(resource, name string) *store.Entry {
	return p.snapshot.Get(storage.Key{Resource: resource, Namespace: p.set.Namespace, Name: name})
}

// create returns the action that makes a Pod and its claims. It is nil while the name is taken, or a claim is to go with an earlier Pod.
func (p *plan) create(ordinal int64) control.Action {
	name := p.podName(ordinal)
	if p.lookUp(workload.Pods, name) != nil || p.hasDoomedClaim(name) {
		return nil
	}
	return p.recorded("Create", name, workload.InOrder(p.createClaims(name), func(ctx context.Context) error {
		_, err := p.Create(ctx, workload.Pods, p.set.Namespace, p.newPod(ordinal))
		return err
	}))
}

func (p *plan) newPod(ordinal int64) kind.Object {
	name, revision := p.podName(ordinal), p.revisionFor(ordinal)
	pod := workload.NewPod(p.entry, workload.RevisionTemplate(revision))
	jsonx.Set(pod, name, "metadata", "name")
	jsonx.Set(pod, revision.Key.Name, "metadata", "labels", appsv1.StatefulSetRevisionLabel)
	p.label(pod, ordinal)
	spec := jsonx.Ensure(pod, "spec")
	spec["hostname"], spec["subdomain"] = name, p.set.Spec.ServiceName

	// A claim takes the place of the template's volume of the same name.
	var volumes []any
	for _, template := range p.set.Spec.VolumeClaimTemplates {
		volumes = append(volumes, kind.Object{"name": template.Name, "persistentVolumeClaim": kind.Object{"claimName": claimName(template.Name, name)}})
	}
	for _, volume := range jsonx.Maps(spec, "volumes") {
		if !slices.ContainsFunc(p.set.Spec.VolumeClaimTemplates, func(c corev1.PersistentVolumeClaim) bool { return c.Name == volume["name"] }) {
			volumes = append(volumes, volume)
		}
	}
	spec["volumes"] = volumes
	return pod
}

// label gives a Pod the labels that say which one it is.
func (p *plan) label(pod kind.Object, ordinal int64) {
	jsonx.Set(pod, p.podName(ordinal), "metadata", "labels", appsv1.StatefulSetPodNameLabel)
	jsonx.Set(pod, strconv.FormatInt(ordinal, 10), "metadata", "labels", appsv1.PodIndexLabel)
}

// mend returns the action that gives a Pod its labels and its claims their owners, or nil if they have them.
func (p *plan) mend(m member, ordinal int64) control.Action {
	var relabel control.Action
	if m.Labels[appsv1.StatefulSetPodNameLabel] != m.Name {
		relabel = p.Edit(m.entry, func(pod kind.Object) { p.label(pod, ordinal) })
	}
	return workload.InOrder(p.assignClaims(m, ordinal), p.recorded("Update", m.Name, relabel))
}

// remove returns the action that deletes a Pod, or nil if it is being deleted.
func (p *plan) remove(m member) control.Action {
	if m.entry.Terminating() {
		return nil
	}
	return p.recorded("Delete", m.Name, func(ctx context.Context) error { return p.DeletePod(ctx, m.entry, metav1.DeleteOptions{}) })
}

// recorded adds an Event to an action on a Pod, which may be nil.
func (p *plan) recorded(verb, pod string, action control.Action) control.Action {
	if action == nil {
		return nil
	}
	return func(ctx context.Context) error {
		what := fmt.Sprintf("%s Pod %s in StatefulSet %s", strings.ToLower(verb), pod, p.set.Name)
		done := workload.Event{Reason: "Successful" + verb, Message: what + " successful"}
		return p.RecordOutcome(ctx, p.entry, action(ctx), done, workload.Warning("Failed"+verb, "%s failed error", what))
	}
}
