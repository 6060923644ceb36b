package aggregate

import (
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/callout"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
	"github.com/coracle-k8s/coracle/internal/object/codec"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

// Kind declares APIService.
func Kind() kind.Kind {
	return kind.Kind{
		Group: Group, Name: "APIService", Plural: Plural, Categories: []string{"api-extensions"},
		Versions: []kind.Version{{
			Name: "v1", Codec: codec.Of(Group+"/v1", "APIService"), Schema: codec.Schema(Group+"/v1", "APIService"),
			Status: true,
			Columns: []kind.Column{
				{Name: "Service", Description: "The service that answers, or Local.", Value: serviceCell},
				{Name: "Available", Description: "Whether the service answers.", Value: availableCell},
				table.Age(),
			},
		}},
		ValidateName: objectmeta.PathSegment,
		NoGeneration: true, PlainFinalizers: true,
		Default:  func(_ context.Context, r *kind.Request) { callout.Default(jsonx.Map(r.Object, "spec")) },
		Prepare:  prepare,
		Validate: validate,
	}
}

func serviceCell(o kind.Object) any {
	if service := jsonx.Map(o, "spec", "service"); service != nil {
		return jsonx.String(service, "namespace") + "/" + jsonx.String(service, "name")
	}
	return "Local"
}

func availableCell(o kind.Object) any {
	switch v := verdictOf(o); {
	case v.status == "":
		return "Unknown"
	case v.status == "True" || v.reason == "":
		return v.status
	default:
		return v.status + " (" + v.reason + ")"
	}
}

// A verdict is the condition Available. The zero value says that there is none yet.
type verdict struct{ status, reason, message string }

func localVerdict() verdict {
	return verdict{"True", "Local", "Local APIServices are always available"}
}

func isAvailability(condition any) bool {
	c, _ := condition.(map[string]any)
	return c["type"] == "Available"
}

func verdictOf(o kind.Object) verdict {
	for _, c := range jsonx.Maps(o, "status", "conditions") {
		if isAvailability(c) {
			return verdict{jsonx.String(c, "status"), jsonx.String(c, "reason"), jsonx.String(c, "message")}
		}
	}
	return verdict{}
}

func (v verdict) writeTo(o kind.Object) {
	condition := map[string]any{
		"type": "Available", "status": v.status, "reason": v.reason, "message": v.message,
		"lastTransitionTime": time.Now().UTC().Format(time.RFC3339),
	}
	conditions := jsonx.List(o, "status", "conditions")
	i := slices.IndexFunc(conditions, isAvailability)
	if i < 0 {
		jsonx.Set(o, append(conditions, condition), "status", "conditions")
		return
	}
	if old, _ := conditions[i].(map[string]any); old["status"] == v.status {
		condition["lastTransitionTime"] = old["lastTransitionTime"]
	}
	conditions[i] = condition
}

func prepare(_ context.Context, r *kind.Request) error {
	if r.OldObject == nil && jsonx.Map(r.Object, "spec", "service") == nil {
		localVerdict().writeTo(r.Object)
	}
	if r.Subresource == "status" {
		meta := jsonx.Ensure(r.Object, "metadata")
		for _, name := range [...]string{"labels", "annotations", "finalizers", "ownerReferences"} {
			if meta[name] = jsonx.Clone(jsonx.Get(r.OldObject, "metadata", name)); meta[name] == nil {
				delete(meta, name)
			}
		}
	}
	return nil
}

func validate(_ context.Context, r *kind.Request) (errs field.ErrorList) {
	if r.Subresource == "status" {
		return validateConditions(jsonx.Maps(r.Object, "status", "conditions"))
	}
	invalid := func(path *field.Path, value any, messages ...string) {
		for _, message := range messages {
			errs = append(errs, field.Invalid(path, value, message))
		}
	}
	spec, path := jsonx.Map(r.Object, "spec"), field.NewPath("spec")
	group, version := jsonx.String(spec, "group"), jsonx.String(spec, "version")
	if name, want := jsonx.String(r.Object, "metadata", "name"), version+"."+group; name != want && name != "" && len(objectmeta.PathSegment(name, false)) == 0 {
		invalid(field.NewPath("metadata", "name"), name, fmt.Sprintf("must be `spec.version+\".\"+spec.group`: %q", want))
	}
	if group != "" {
		invalid(path.Child("group"), group, objectmeta.Subdomain(group, false)...)
	} else if version != "v1" {
		errs = append(errs, field.Required(path.Child("group"), "only v1 may have an empty group and it better be legacy kube"))
	}
	invalid(path.Child("version"), version, objectmeta.DNS1035Label(version, false)...)
	if n, _ := jsonx.Int(spec, "groupPriorityMinimum"); n <= 0 || n > 20000 {
		invalid(path.Child("groupPriorityMinimum"), n, "must be positive and less than 20000")
	}
	if n, _ := jsonx.Int(spec, "versionPriority"); n <= 0 || n > 1000 {
		invalid(path.Child("versionPriority"), n, "must be positive and less than 1000")
	}
	return append(errs, validateEndpoint(spec, path)...)
}

func validateEndpoint(spec map[string]any, path *field.Path) (errs field.ErrorList) {
	bundle, _ := base64.StdEncoding.DecodeString(jsonx.String(spec, "caBundle")) // the codec has checked it
	insecure, service := jsonx.Bool(spec, "insecureSkipTLSVerify"), jsonx.Map(spec, "service")
	if service == nil {
		if len(bundle) > 0 {
			errs = append(errs, field.Invalid(path.Child("caBundle"), fmt.Sprintf("%d bytes", len(bundle)), "local APIServices may not have a caBundle"))
		}
		if insecure {
			errs = append(errs, field.Invalid(path.Child("insecureSkipTLSVerify"), true, "local APIServices may not have insecureSkipTLSVerify"))
		}
		return errs
	}
	for _, name := range [...]string{"namespace", "name"} {
		if jsonx.String(service, name) == "" {
			errs = append(errs, field.Required(path.Child("service", name), ""))
		}
	}
	if port, _ := jsonx.Int(service, "port"); port < 1 || port > 65535 {
		errs = append(errs, field.Invalid(path.Child("service", "port"), port, "port is not valid: must be between 1 and 65535, inclusive"))
	}
	if insecure && len(bundle) > 0 {
		errs = append(errs, field.Invalid(path.Child("insecureSkipTLSVerify"), true, "may not be true if caBundle is present"))
	}
	return errs
}

func validateConditions(conditions []map[string]any) (errs field.ErrorList) {
	supported := []string{"True", "False", "Unknown"}
	for i, c := range conditions {
		if status := jsonx.String(c, "status"); !slices.Contains(supported, status) {
			errs = append(errs, field.NotSupported(field.NewPath("status", "conditions").Index(i).Child("status"), status, supported))
		}
	}
	return errs
}
