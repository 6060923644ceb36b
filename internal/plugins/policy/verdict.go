package policy

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/plugins/match"
)

const (
	failuresAnnotation = "validation.policy.admission.k8s.io/validation_failure"
	maxAudited         = 50
)

func (p *plugin) validate(ctx context.Context, r *admit.Request) error {
	m, all, err := p.invocations(ctx, &r.Request)
	if len(all) == 0 {
		return err
	}
	v := &verdict{request: &r.Request}
	var in match.Input
	for _, call := range all {
		if call.err == nil && (in.Request == nil || in.Request.Resource != call.as) {
			if in, err = inputOf(ctx, m, call.as); err != nil {
				call.err = bindingError(err)
			}
		}
		if call.err == nil {
			in.Params = call.params
			v.record(call.policy, call.binding, call.checks().run(ctx, in))
		} else if !call.lenient {
			v.deny(call.policy, call.binding, failure{message: call.err.Error()})
		}
		if err := interrupted(ctx); err != nil {
			return err
		}
	}
	return v.conclude()
}

// A verdict gathers what the policies say about one request. All are asked even
// after one has refused, since the others may warn or audit.
type verdict struct {
	request     *admission.Request
	denial      *failure // the first
	audited     []any
	annotations map[string][]string
}

func (v *verdict) record(p *policy, b *binding, o outcome) {
	for _, f := range o.failures {
		if !f.broken || !p.lenient {
			v.act(p, b, f)
		}
	}
	if o.annotationErr != nil && !p.lenient {
		v.deny(p, b, failure{message: o.annotationErr.Error()})
	}
	for _, a := range o.annotations {
		v.annotate(p.name+"/"+a[0], a[1])
	}
}

func (v *verdict) act(p *policy, b *binding, f failure) {
	for _, action := range b.actions {
		switch {
		case action == "Deny":
			v.deny(p, b, f)
		case action == "Warn":
			v.request.Warnings = append(v.request.Warnings,
				fmt.Sprintf("Validation failed for ValidatingAdmissionPolicy '%s' with binding '%s': %s", p.name, b.name, f.message))
		case len(v.audited) < maxAudited:
			v.audited = append(v.audited, map[string]any{
				"message": f.message, "policy": p.name, "binding": b.name,
				"expressionIndex": int64(f.index), "validationActions": jsonx.FromStrings(b.actions),
			})
		}
	}
}

// deny refuses the request. The binding is nil if the policy itself is at fault.
func (v *verdict) deny(p *policy, b *binding, f failure) {
	if v.denial != nil {
		return
	}
	who := "ValidatingAdmissionPolicy '" + p.name + "'"
	if b != nil {
		who += " with binding '" + b.name + "'"
	}
	f.message = who + " denied request: " + f.message
	v.denial = &f
}

func (v *verdict) annotate(key, value string) {
	if v.annotations == nil {
		v.annotations = map[string][]string{}
	}
	v.annotations[key] = append(v.annotations[key], value)
}

// conclude gives the request its annotations, and returns the refusal, if there is one.
func (v *verdict) conclude() error {
	r := v.request
	if len(v.audited) > 0 {
		v.annotate(failuresAnnotation, string(jsonx.Append(nil, v.audited)))
	}
	for key, values := range v.annotations {
		if r.Annotations == nil {
			r.Annotations = map[string]string{}
		}
		slices.Sort(values)
		r.Annotations[key] = strings.Join(slices.Compact(values), ", ")
	}
	if v.denial == nil {
		return nil
	}
	err := refusal(r, v.denial.message)
	status := &err.ErrStatus
	switch v.denial.reason {
	case metav1.StatusReasonForbidden:
	case metav1.StatusReasonRequestEntityTooLarge:
		status.Code, status.Reason = http.StatusRequestEntityTooLarge, v.denial.reason
	default:
		status.Code, status.Reason = http.StatusUnprocessableEntity, metav1.StatusReasonInvalid
	}
	return err
}
