package volume

import (
	"bytes"
	"context"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// ephemeral makes a claim for each ephemeral volume of a Pod. The Pod owns it, so the garbage collector deletes it.
type ephemeral struct{ workload.Actor }

func (c *ephemeral) Reset(s *store.Snapshot, q *control.Queue) {
	q.Follow(workload.Claims)
	for e := range s.Range(workload.Pods, "", storage.Key{}) {
		c.Observe(store.Change{After: e}, q)
	}
}

func (c *ephemeral) Observe(change store.Change, q *control.Queue) {
	key := control.KeyOf(change)
	switch {
	case key.Resource == workload.Pods && change.Before == nil && bytes.Contains(change.After.Data, []byte(`"ephemeral":`)):
		q.Add(key)
	case key.Resource == workload.Claims && change.After == nil:
		// The claim's name is that of a Pod, a dash, and that of a volume.
		for i, char := range key.Name {
			if char == '-' {
				q.Add(storage.Key{Resource: workload.Pods, Namespace: key.Namespace, Name: key.Name[:i]})
			}
		}
	}
}

func (c *ephemeral) Plan(s *store.Snapshot, key storage.Key, _ *control.Queue) control.Action {
	pod := s.Get(key)
	if pod == nil || pod.Terminating() {
		return nil
	}
	return func(ctx context.Context) error {
		for _, volume := range jsonx.Maps(workload.Field(pod, "spec"), "volumes") {
			name, template := jsonx.String(volume, "name"), jsonx.Map(volume, "ephemeral", "volumeClaimTemplate")
			if template == nil {
				continue
			}
			claimKey := storage.Key{Resource: workload.Claims, Namespace: key.Namespace, Name: key.Name + "-" + name}
			if claim := s.Get(claimKey); claim != nil {
				if err := CheckOwner(claim, pod); err != nil {
					c.Record(ctx, pod, workload.Warning("FailedBinding", "ephemeral volume %s: %v", name, err))
					return nil // only the deletion of that claim can help
				}
			} else if _, err := c.Create(ctx, workload.Claims, key.Namespace, newClaim(claimKey.Name, pod, template)); err != nil {
				return c.RecordOutcome(ctx, pod, err, workload.Event{}, workload.Warning("FailedBinding", "ephemeral volume %s: create PVC %s", name, claimKey.Name))
			}
		}
		return nil
	}
}

func newClaim(name string, pod *store.Entry, template kind.Object) kind.Object {
	meta := jsonx.Ensure(template, "metadata") // validation allows only labels and annotations in it
	meta["name"], meta["ownerReferences"] = name, []any{workload.JSON(workload.ControllerRef(pod))}
	return template
}
