package apply

import (
	"encoding/json"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v4/merge"
	"sigs.k8s.io/structured-merge-diff/v4/typed"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

const (
	kubectl = "kubectl" // the manager of `kubectl apply --server-side`
	// lastApplied is the annotation in which client-side apply keeps its configuration.
	lastApplied    = "kubectl.kubernetes.io/last-applied-configuration"
	maxAnnotations = 256 << 10
)

// lessClientSide drops the conflicts over fields that are still as kubectl's client-side apply
// left them, so that a user can move to server-side apply without force.
func (a *attempt) lessClientSide(conflicts merge.Conflicts) merge.Conflicts {
	if a.Manager != kubectl {
		return conflicts
	}
	previous, err := jsonx.DecodeObject([]byte(jsonx.String(a.live, "metadata", "annotations", lastApplied)))
	if err != nil || jsonx.String(previous, "apiVersion") != a.apiVersion || tooWide(a.root, nil, previous, a.live) {
		return conflicts
	}
	before, err := a.asTyped(previous)
	if err != nil {
		return conflicts
	}
	live, err := a.asTyped(a.live, typed.AllowDuplicates)
	if err != nil {
		return conflicts
	}
	applied, err := before.ToFieldSet()
	if err != nil {
		return conflicts
	}
	since, err := before.Compare(live)
	if err != nil {
		return conflicts
	}
	return slices.DeleteFunc(conflicts, func(c merge.Conflict) bool {
		return applied.Has(c.Path) && !since.Modified.Has(c.Path) && !since.Removed.Has(c.Path)
	})
}

// keepLastApplied keeps client-side apply's annotation current, if the object has one, so that a user can move back.
func (a *attempt) keepLastApplied(merged kind.Object) {
	if a.Manager != kubectl || jsonx.String(merged, "metadata", "annotations", lastApplied) == "" {
		return
	}
	config := jsonx.CloneObject(a.Object)
	jsonx.Delete(config, "metadata", "annotations", lastApplied)
	text, err := json.Marshal(config)
	annotations := jsonx.Map(merged, "metadata", "annotations")
	annotations[lastApplied] = string(text) + "\n"
	size := 0
	for name := range annotations {
		size += len(name) + len(jsonx.String(annotations, name))
	}
	if err != nil || size > maxAnnotations {
		delete(annotations, lastApplied)
	}
}
