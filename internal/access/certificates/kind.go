// Package certificates declares the kinds of certificates.k8s.io, and has the controllers that approve, sign and delete requests.
package certificates

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/access/authn"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/source"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

const (
	group    = "certificates.k8s.io"
	kindName = "CertificateSigningRequest"
	plural   = "certificatesigningrequests"
	resource = plural + "." + group

	// The types of conditions that have a meaning.
	approved, denied, failed = "Approved", "Denied", "Failed"
)

// Kind returns CertificateSigningRequest.
func Kind(s *Signer) kind.Kind {
	return declare.Kind(kind.Kind{
		Group: group, Name: kindName, Plural: plural, ShortNames: []string{"csr"},
		Traits: traits.Traits{Unowned: map[string][]string{
			"": {"spec", "status"}, "status": {"spec", "status.conditions"}, "approval": {"spec", "status.certificate"},
		}},
		UnconditionalUpdate: true, NoGeneration: true,
		ValidateName: anyName,
		Prepare:      prepare, Validate: validate, AfterWrite: s.afterWrite,
	}, kind.Version{
		Subresources: []kind.Subresource{{Name: "approval"}, {Name: "status"}},
		Fields:       []kind.Field{{Name: "spec.signerName"}},
		Columns: []kind.Column{
			table.Age(),
			table.About("The signer that is asked.", table.Text("SignerName", "", "spec", "signerName")),
			table.About("The user who made the request.", table.Text("Requestor", "", "spec", "username")),
			table.About("How long the certificate is to last.", table.Of("RequestedDuration", requestedDuration)),
			table.About("How far the request has come.", table.Of("Condition", progress)),
		},
	}, declare.Rules{})
}

func requestedDuration(csr rule.Value) string {
	if seconds := csr.At("spec", "expirationSeconds"); seconds.Set() {
		return duration.HumanDuration(time.Duration(seconds.Int()) * time.Second)
	}
	return table.None
}

func progress(o rule.Value) string {
	csr, text := o.Map(), "Pending"
	if has(csr, denied) {
		text = denied
	} else if has(csr, approved) {
		text = approved
	}
	if has(csr, failed) {
		text += "," + failed
	}
	if certificate(csr) != "" {
		text += ",Issued"
	}
	return text
}

func certificate(csr kind.Object) string { return jsonx.String(csr, "status", "certificate") }

func conditions(csr kind.Object) []map[string]any { return jsonx.Maps(csr, "status", "conditions") }

// ofType returns a request's conditions of one type.
func ofType(csr kind.Object, conditionType string) []map[string]any {
	return slices.DeleteFunc(conditions(csr), func(c map[string]any) bool { return c["type"] != conditionType })
}

func has(csr kind.Object, conditionType string) bool { return len(ofType(csr, conditionType)) > 0 }

// prepare keeps the spec as it was created, and leaves the status to the subresources: only approval
// can approve or deny, and only status can set the certificate.
func prepare(_ context.Context, r *kind.Request) error {
	if r.OldObject == nil {
		spec := jsonx.Ensure(r.Object, "spec")
		for _, name := range []string{"username", "uid", "groups", "extra"} {
			delete(spec, name)
		}
		maps.Copy(spec, authn.UserInfo(&r.User))
		r.Object["status"] = map[string]any{}
		return nil
	}
	r.Object["spec"] = jsonx.Clone(r.OldObject["spec"])
	switch r.Subresource {
	case "approval":
		declare.Keep(jsonx.Ensure(r.Object, "status"), jsonx.Map(r.OldObject, "status"), "certificate")
	case "status":
		keepDecision(r.Object, r.OldObject, approved)
		keepDecision(r.Object, r.OldObject, denied)
	default:
		r.Object["status"] = jsonx.Clone(r.OldObject["status"])
		return nil
	}
	stampConditions(r.Object, r.OldObject, source.Timestamp(r.Now))
	return nil
}

// keepDecision undoes changes to the conditions of a type. One that is added or removed is left for validate to refuse.
func keepDecision(csr, old kind.Object, conditionType string) {
	now, before := ofType(csr, conditionType), ofType(old, conditionType)
	if len(now) == len(before) {
		for i := range now {
			clear(now[i])
			maps.Copy(now[i], before[i])
		}
	}
}

func stampConditions(csr, old kind.Object, now string) {
	since := map[[2]string]string{}
	state := func(c map[string]any) [2]string { return [2]string{jsonx.String(c, "type"), jsonx.String(c, "status")} }
	for _, c := range conditions(old) {
		since[state(c)] = jsonx.String(c, "lastTransitionTime")
	}
	for _, c := range conditions(csr) {
		c["lastUpdateTime"] = cmp.Or(jsonx.String(c, "lastUpdateTime"), now)
		c["lastTransitionTime"] = cmp.Or(jsonx.String(c, "lastTransitionTime"), since[state(c)], now)
	}
}
