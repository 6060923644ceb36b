// Package account gives each active namespace the service account "default".
package account

import (
	"context"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

const (
	namespaces      = "namespaces"
	serviceAccounts = "serviceaccounts"
	defaultAccount  = "default"
)

// Part brings the controller.
func Part() part.Part {
	return part.Part{Controllers: []part.Controller{{
		Name: "serviceaccount", Resource: namespaces, New: func(env control.Env) control.Controller { return accounts{env.Client} },
	}}}
}

type accounts struct{ client admission.Client }

func (accounts) Reset(s *store.Snapshot, q *control.Queue) {
	q.Follow(serviceAccounts)
	q.AddAll(s, namespaces)
}

func (accounts) Observe(change store.Change, q *control.Queue) {
	if key := control.KeyOf(change); key.Resource == namespaces {
		q.Add(key)
	} else if change.After == nil && key.Name == defaultAccount {
		q.Add(storage.Key{Resource: namespaces, Name: key.Namespace})
	}
}

func (c accounts) Plan(s *store.Snapshot, key storage.Key, _ *control.Queue) control.Action {
	namespace, account := s.Get(key), storage.Key{Resource: serviceAccounts, Namespace: key.Name, Name: defaultAccount}
	if namespace == nil || s.Get(account) != nil || namespace.Terminating() {
		return nil
	}
	return func(ctx context.Context) error {
		_, err := c.client.Create(ctx, admission.Ref{Resource: serviceAccounts, Namespace: key.Name},
			map[string]any{"metadata": map[string]any{"name": defaultAccount}})
		return err
	}
}
