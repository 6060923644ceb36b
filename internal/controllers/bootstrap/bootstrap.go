// Package bootstrap has the controllers of bootstrap tokens. One deletes those
// that have expired, and the other signs the ConfigMap cluster-info with the rest.
package bootstrap

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

const (
	secrets        = "secrets"
	tokenNamespace = "kube-system"
)

// Part brings the controllers. As in kube-controller-manager, they run only if they are named.
func Part(*part.Env) part.Part {
	return part.Part{Controllers: []part.Controller{
		{Name: "tokencleaner", OnRequest: true, Resource: secrets, New: func(env control.Env) control.Controller { return cleaner{env} }},
		{Name: "bootstrapsigner", OnRequest: true, Resource: secrets, New: func(env control.Env) control.Controller { return signer{env} }},
	}}
}

// A token is the data of a bootstrap token's Secret.
type token struct{ data rule.Value }

// tokenIn reports whether a Secret, which may be nil, holds a token.
func tokenIn(e *store.Entry) (token, bool) {
	if e == nil {
		return token{}, false
	}
	secret, _ := jsonx.DecodeObject(e.Data) // what cannot be read has no type
	return token{rule.Of(secret).At("data")}, secret["type"] == "bootstrap.kubernetes.io/token"
}

func (t token) value(key string) string { return string(t.data.At(key).Bytes()) }

// end returns the time at which a token expires, if it does. One whose time cannot be read has expired long ago.
func (t token) end() (at time.Time, expires bool) {
	at, _ = time.Parse(time.RFC3339, t.value("expiration"))
	return at, t.value("expiration") != ""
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
	t, ok := tokenIn(e)
	if !ok || e.Terminating() {
		return nil
	}
	end, expires := t.end()
	if !expires {
		return nil
	}
	if time.Now().Before(end) {
		q.AddAt(key, end)
		return nil
	}
	return c.Delete(e, metav1.DeletePropagationBackground)
}
