package webhook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/uuid"
	"sigs.k8s.io/json"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/base/callout"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/engine/status"
	"github.com/coracle-k8s/coracle/internal/plugins/match"
)

// A response is a webhook's answer, in either version of AdmissionReview.
type response struct {
	UID              string            `json:"uid"`
	Allowed          bool              `json:"allowed"`
	Status           *metav1.Status    `json:"status"`
	Patch            []byte            `json:"patch"`
	PatchType        *string           `json:"patchType"`
	AuditAnnotations map[string]string `json:"auditAnnotations"`
	Warnings         []string          `json:"warnings"`
}

// ask returns a well-formed response. Any error is subject to the hook's failure policy.
func (c *caller) ask(ctx context.Context, h *hook, shown *match.Shown) (*response, error) {
	request, uid, apiVersion := shown.Describe(), string(uuid.NewUUID()), "admission.k8s.io/"+h.reviewVersion
	request["uid"], request["object"], request["oldObject"] = uid, orNull(shown.Object), orNull(shown.OldObject)
	call := callout.Call{
		Endpoint: h.endpoint, Timeout: h.timeout, Credentials: c.ValidatingCredentials,
		Body: jsonx.Append(nil, map[string]any{"apiVersion": apiVersion, "kind": "AdmissionReview", "request": request}),
	}
	if c.mutating {
		call.Credentials = c.MutatingCredentials
	}
	var review struct {
		metav1.TypeMeta
		Response *response `json:"response"`
	}
	body, err := c.Callouts.Post(ctx, call)
	if errors.Is(err, callout.ErrCABundle) {
		return nil, fmt.Errorf("could not get REST client: %w", err)
	}
	if err == nil {
		err = json.UnmarshalCaseSensitivePreserveInts(body, &review)
	}
	if err != nil {
		return nil, fmt.Errorf("failed to call webhook: %w", err)
	}
	r := review.Response
	switch {
	case r == nil:
		err = errors.New("webhook response was absent")
	case h.reviewVersion == "v1beta1":
		r.PatchType = new("JSONPatch")
	case r.UID != uid:
		err = fmt.Errorf("expected response.uid=%q, got %q", uid, r.UID)
	case review.APIVersion != apiVersion || review.Kind != "AdmissionReview":
		err = fmt.Errorf("expected webhook response of %s, Kind=AdmissionReview, got %v", apiVersion, review.GroupVersionKind())
	default:
		err = r.checkPatch(c.mutating)
	}
	if err != nil {
		return nil, fmt.Errorf("received invalid webhook response: %w", err)
	}
	return r, nil
}

func orNull(object map[string]any) any {
	if object == nil {
		return nil
	}
	return object
}

func (r *response) checkPatch(mutating bool) error {
	switch patched := len(r.Patch) > 0; {
	case !mutating && patched:
		return errors.New("validating webhook may not return response.patch")
	case !mutating && r.PatchType != nil:
		return errors.New("validating webhook may not return response.patchType")
	case patched && r.PatchType == nil:
		return errors.New("webhook returned response.patch but not response.patchType")
	case !patched && r.PatchType != nil:
		return errors.New("webhook returned response.patchType but not response.patch")
	case patched && *r.PatchType == "":
		return errors.New("webhook returned invalid response.patchType of \"\"")
	}
	return nil
}

// heed passes on a response's warnings and annotations, and returns its refusal, if it is one.
func (c *caller) heed(r *admission.Request, h *hook, answer *response) error {
	r.Warnings = append(r.Warnings, answer.Warnings...)
	for key, value := range answer.AuditAnnotations {
		annotate(r, h.name+"/"+key, value)
	}
	if answer.Allowed {
		return nil
	}
	s := *cmp.Or(answer.Status, &metav1.Status{})
	s.Code = max(s.Code, http.StatusBadRequest)
	if s.Status == "" || s.Status == metav1.StatusSuccess {
		s.Status = metav1.StatusFailure
	}
	if why := cmp.Or(s.Message, string(s.Reason)); why != "" {
		s.Message = fmt.Sprintf("admission webhook %q denied the request: %s", h.name, why)
	} else {
		s.Message = fmt.Sprintf("admission webhook %q denied the request without explanation", h.name)
	}
	return c.reject(r, h, &apierrors.StatusError{ErrStatus: s}, false)
}

// failed applies a hook's failure policy. Place is its position, for the audit log.
func (c *caller) failed(ctx context.Context, r *admission.Request, h *hook, place string, cause error) error {
	if err := ctx.Err(); err != nil { // it is the client's time that has run out, so no policy lets the request pass
		return c.reject(r, h, err, true)
	}
	if !h.failOpen {
		return c.reject(r, h, apierrors.NewInternalError(fmt.Errorf("failed calling webhook %q: %w", h.name, cause)), true)
	}
	c.Logger.Warn("a webhook failed, and its policy lets the request pass", "webhook", h.name, "error", cause)
	phase := "validating"
	if c.mutating {
		phase = "mutation"
	}
	annotate(r, "failed-open."+phase+".webhook.admission.k8s.io/"+place, h.name)
	return nil
}

func (c *caller) reject(r *admission.Request, h *hook, err error, failed bool) error {
	if c.OnRejection != nil {
		c.OnRejection(admit.Rejection{Name: h.name, Mutating: c.mutating, Operation: r.Operation, Code: status.Of(err).Code, Failed: failed})
	}
	return err
}

func annotate(r *admission.Request, key, value string) {
	if r.Annotations == nil {
		r.Annotations = map[string]string{}
	}
	r.Annotations[key] = value
}
