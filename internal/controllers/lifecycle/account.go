package lifecycle

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

const (
	serviceAccounts = "serviceaccounts"
	defaultAccount  = "default"
)

// KeepDefaultAccounts gives each active namespace the service account "default", until ctx ends.
func KeepDefaultAccounts(ctx context.Context, env control.Env) {
	control.Run(ctx, env, namespaces, accounts{env.Client})
}

type accounts struct{ client admission.Client }

func (accounts) Reset(s *store.Snapshot, q *control.Queue) {
	q.Follow(serviceAccounts)
	for e := range s.Range(namespaces, "", storage.Key{}) {
		q.Add(e.Key)
	}
}

func (accounts) Observe(change store.Change, q *control.Queue) {
	if key := control.KeyOf(change); key.Resource == namespaces {
		q.Add(key)
	} else if change.After == nil && key.Name == defaultAccount {
		q.Add(namespaceKey(key.Namespace))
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
		if apierrors.HasStatusCause(err, terminatingCause) {
			return nil
		}
		return err
	}
}
