// Package bootstrap has the controllers of bootstrap tokens. One deletes those
// that have expired, and the other signs the ConfigMap cluster-info with the rest.
package bootstrap

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/internal/base/bootstraptoken"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

const (
	secrets        = "secrets"
	tokenNamespace = bootstraptoken.Namespace
)

// Part brings the controllers. As in kube-controller-manager, they run only if they are named.
func Part(*part.Env) part.Part {
	return part.Part{Controllers: []part.Controller{
		{Name: "tokencleaner", OnRequest: true, Resource: secrets, New: func(env control.Env) control.Controller { return cleaner{env} }},
		{Name: "bootstrapsigner", OnRequest: true, Resource: secrets, New: func(env control.Env) control.Controller { return signer{env} }},
	}}
}

type cleaner struct{ control.Env }

func (cleaner) Reset(s *store.Snapshot, q *control.Queue) {
	for e := range s.Range(secrets, tokenNamespace, storage.Key{}) {
		q.Add(e.Key)
	}
}

func (cleaner) Observe(change store.Change, q *control.Queue) {
	if key := control.KeyOf(change); key.Namespace == tokenNamespace {
		q.Add(key)
	}
}

func (c cleaner) Plan(s *store.Snapshot, key storage.Key, q *control.Queue) control.Action {
	q.Cancel(key)
	e := s.Get(key)
	if e == nil || e.Terminating() {
		return nil
	}
	t, ok := bootstraptoken.In(e.Data)
	end, expires := t.End()
	if !ok || !expires {
		return nil
	}
	if c.Source.Now().Before(end) {
		c.PlanAt(q, key, end)
		return nil
	}
	return c.Delete(e, metav1.DeletePropagationBackground)
}
