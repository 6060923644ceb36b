package certificates

import (
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
)

const signingController = "csrsigning"

// Part brings CertificateSigningRequest, its plugins, and the signer of client certificates. Without a CA nothing is signed.
func Part(env *part.Env, ca *Authority) part.Part {
	s := &Signer{Env: control.NewEnv(env.Engine, signingController, engine.Admitted)}
	if env.Selection.Has(signingController) {
		s.ca = ca
	}
	return part.Part{Kinds: []kind.Kind{Kind(s)}, Plugins: plugins(), Controllers: []part.Controller{{
		Name: signingController, Resource: plural + "." + group, New: func(control.Env) control.Controller { return s },
	}}}
}
