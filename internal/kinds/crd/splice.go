package crd

import (
	"cmp"
	"context"
	"slices"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// serverManager owns the fields that the server writes.
const serverManager = "kube-apiserver"

// storeStatus commits a definition with another status. It splices the status into the stored bytes, because the
// common write path would decode, check and encode every schema again, and so double the cost of an install.
//
// New names are committed only if no definition was written since the snapshot, so two replicas cannot give one name twice.
func (d *Definitions) storeStatus(ctx context.Context, snapshot *store.Snapshot, s *summary, next status) error {
	w := storage.Write{Key: s.entry.Key, Revision: s.entry.Revision, Value: s.withStatus(next)}
	if !next.accepted.equal(s.status.accepted) {
		w.Guards = []storage.Guard{{Key: storage.Key{Resource: registry.DefinitionResource}, Revision: snapshot.Revision()}}
	}
	_, err := d.options.Store.Commit(ctx, w)
	return err
}

func (s *summary) withStatus(next status) []byte {
	const room = 2 << 10 // for the status and its manager
	data, copied := s.entry.Data, 0
	out := make([]byte, 0, len(data)+room)
	if s.managersAt != 0 { // otherwise the definition's fields are not tracked
		in := skimmer{text: data, at: s.managersAt}
		managers, _ := in.value().([]any)
		out = jsonx.Append(append(out, data[:s.managersAt]...), withServerManager(managers, next))
		copied = in.at
	}
	out = append(out, data[copied:s.statusAt]...)
	return append(jsonx.Append(out, next.object()), '}')
}

// withServerManager returns managedFields in which the server owns its part of a status.
func withServerManager(managers []any, s status) []any {
	text := func(manager any, key string) string {
		fields, _ := manager.(kind.Object)
		return jsonx.String(fields, key)
	}
	managers = slices.DeleteFunc(managers, func(m any) bool {
		return text(m, "manager") == serverManager && text(m, "operation") == "Update" && text(m, "subresource") == "status"
	})
	managers = append(managers, kind.Object{
		"manager": serverManager, "operation": "Update", "subresource": "status", "apiVersion": apiVersion, "time": now(),
		"fieldsType": "FieldsV1", "fieldsV1": kind.Object{"f:status": serverFields(s)},
	})
	slices.SortStableFunc(managers, func(a, b any) int {
		by := func(key string) int { return cmp.Compare(text(a, key), text(b, key)) }
		return cmp.Or(by("operation"), by("time"), by("manager"), by("apiVersion"), by("subresource"))
	})
	return managers
}

func serverFields(s status) kind.Object {
	fields := kind.Object{}
	for key, value := range s.accepted.object() {
		if value != "" {
			jsonx.Ensure(fields, "f:acceptedNames", "f:"+key)
		}
	}
	for _, c := range s.conditions {
		switch c.kind {
		case namesAccepted, established, terminating, approvalPolicy, nonStructural:
			item := jsonx.Ensure(fields, "f:conditions", `k:{"type":"`+c.kind+`"}`)
			jsonx.Ensure(item, ".")
			for key := range c.object() {
				jsonx.Ensure(item, "f:"+key)
			}
		}
	}
	return fields
}
