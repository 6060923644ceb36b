package certificates

import (
	"time"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

const signingController = "csrsigning"

// Part brings the kinds, their plugins, and the signer of client certificates. Without a CA nothing is signed.
func Part(env *part.Env) part.Part {
	s := &Signer{Env: control.NewEnv(env.Engine, signingController, engine.Admitted), checks: map[string]check{clientSigner: checkClient}}
	if env.Selection.Has(signingController) {
		s.ca = env.Signer
	}
	return part.Part{Kinds: []kind.Kind{Kind(s), trustBundle(), podRequest()}, Plugins: plugins(), Controllers: []part.Controller{{
		Name: signingController, Resource: resource, New: func(control.Env) control.Controller { return s },
	}}}
}

// Controllers brings those that not every server has: the signer and the approver of kubelets' requests, and the cleaner.
func Controllers(env *part.Env) part.Part {
	kubeletChecks := map[string]check{kubeletClientSigner: checkKubeletClient, kubeletServingSigner: checkKubeletServing}
	return part.Part{Controllers: []part.Controller{
		{
			Name: "csrsigning-kubelet", OnRequest: true, With: signingController, Resource: resource,
			New: func(own control.Env) control.Controller {
				return &Signer{Env: own, ca: env.Signer, checks: kubeletChecks}
			},
		},
		{Name: "csrapproving", Resource: resource, New: func(env control.Env) control.Controller { return approver{Env: env} }},
		{Name: "csrcleaner", Resource: resource, New: func(env control.Env) control.Controller { return cleaner{Env: env} }},
	}}
}

// everyRequest is the part of a controller that has each request planned, at the start and after each change.
type everyRequest struct{}

// Reset implements [control.Controller].
func (everyRequest) Reset(s *store.Snapshot, q *control.Queue) { q.AddAll(s, resource) }

// Observe implements [control.Controller].
func (everyRequest) Observe(change store.Change, q *control.Queue) { q.Add(control.KeyOf(change)) }

// decode returns nil for a request that is gone or cannot be read, which then has none of the fields asked of it.
func decode(e *store.Entry) kind.Object {
	if e == nil {
		return nil
	}
	csr, _ := jsonx.DecodeObject(e.Data)
	return csr
}

func addCondition(csr kind.Object, conditionType, reason, message string) {
	condition := kind.Object{"type": conditionType, "status": "True", "reason": reason, "message": message}
	jsonx.Set(csr, append(jsonx.List(csr, "status", "conditions"), condition), "status", "conditions")
}

// timeAt returns the zero time for a field that holds none.
func timeAt(object kind.Object, path ...string) time.Time {
	at, _ := time.Parse(time.RFC3339, jsonx.String(object, path...))
	return at
}
