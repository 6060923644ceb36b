package serviceaccount

import (
	"context"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
)

// Part brings the issuer's documents, the controllers of token Secrets and of their tracking, and the kind in which a generated key is stored.
func (t *Tokens) Part() part.Part {
	return part.Part{
		Kinds: []kind.Kind{keyKind()}, Routes: t.Routes(), Seeds: []func(context.Context) error{t.tracker.create},
		Controllers: []part.Controller{
			{Name: "serviceaccount-token", Resource: "secrets", New: func(env control.Env) control.Controller { return &secrets{Tokens: t, env: env} }},
			{Name: t.tracker.Name, Essential: true, Resource: "configmaps", New: func(control.Env) control.Controller { return t.tracker }},
		},
	}
}
