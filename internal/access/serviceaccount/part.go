package serviceaccount

import (
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
)

// Part brings the issuer's documents, the controller of token Secrets, and the kind in which a generated key is stored.
func (t *Tokens) Part() part.Part {
	return part.Part{Kinds: []kind.Kind{keyKind()}, Routes: t.Routes(), Controllers: []part.Controller{{
		Name: "serviceaccount-token", Resource: "secrets", New: func(env control.Env) control.Controller { return &secrets{Tokens: t, env: env} },
	}}}
}
