package deployment

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
)

// kubectl rolls back by writing an old template into the Deployment, which is a rollout
// like any other. This file is for clients that ask the controller to do so, by an annotation.

// rollbackRequest returns the revision that the annotation names. Zero is the one before the latest.
func (r *rollout) rollbackRequest() (revision int64, asked bool) {
	revision, err := strconv.ParseInt(r.d.Annotations[rollbackKey], 10, 64)
	return revision, err == nil && !r.d.Spec.Paused && !r.entry.Terminating()
}

// previousRevision returns the second highest revision, or zero.
func (r *rollout) previousRevision() int64 {
	revisions := []int64{0, 0}
	for _, s := range r.all() {
		revisions = append(revisions, s.revision())
	}
	slices.Sort(revisions)
	return revisions[len(revisions)-2]
}

// rollBack returns the action that gives the Deployment the template and the annotations of a revision, and ends the request.
func (c *controller) rollBack(r *rollout, revision int64) control.Action {
	if revision == 0 {
		revision = r.previousRevision()
	}
	var target *set
	event := workload.Event{Warning: true, Reason: "DeploymentRollbackRevisionNotFound"}
	all := r.all()
	switch i := slices.IndexFunc(all, func(s *set) bool { return s.revision() == revision }); {
	case revision == 0:
		event.Message = "Unable to find last revision."
	case i < 0:
		event.Message = "Unable to find the revision to rollback to."
	case sameTemplate(all[i].entry, r.entry):
		event.Reason = "DeploymentRollbackTemplateUnchanged"
		event.Message = fmt.Sprintf("The rollback revision contains the same template as current deployment %q", r.d.Name)
	default:
		target = all[i]
		event = workload.Event{Reason: "DeploymentRollback", Message: fmt.Sprintf("Rolled back deployment %q to revision %d", r.d.Name, revision)}
	}
	edit := c.Edit(r.entry, func(object kind.Object) {
		annotations := jsonx.Map(object, "metadata", "annotations")
		delete(annotations, rollbackKey)
		if target == nil {
			return
		}
		jsonx.Set(object, bareTemplate(target.entry), "spec", "template")
		maps.DeleteFunc(annotations, func(key string, _ any) bool { return passedOn(key) })
		for key, value := range target.annotations {
			if passedOn(key) {
				annotations[key] = value
			}
		}
	})
	return workload.InOrder(edit, c.Recording(r.entry, event))
}
