package podspec

import (
	"encoding/json"

	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// ShowAs writes a value of one of the types in [shapes] as a release's errors show it.
func ShowAs(r release.Release, value any, typeName string) json.RawMessage {
	of := shapes
	if r.Since(35) {
		of = laterShapes
	}
	return rule.Show(value, of(typeName), of)
}

// Show writes a spec as a release's errors show it.
func Show(r release.Release, spec rule.Value) json.RawMessage {
	return ShowAs(r, internal(spec), "PodSpec")
}

// Shown returns the same place, with a value of one of the types in [shapes] as errors show it.
func Shown(v rule.Value, typeName string) rule.Value {
	return v.With(ShowAs(v.Release(), v.V, typeName))
}

// ShownTemplate is Shown for a template.
func ShownTemplate(template rule.Value) rule.Value {
	return Shown(template.With(map[string]any{"metadata": template.At("metadata").V, "spec": internal(template.At("spec"))}), "PodTemplateSpec")
}

// internal copies the fields that the reference of 1.34 keeps in the security context there.
func internal(spec rule.Value) map[string]any {
	shown, context := spec.Without(), spec.At("securityContext").Without()
	for _, key := range spec.Present("hostNetwork", "hostPID", "hostIPC", "shareProcessNamespace", "hostUsers") {
		context[key] = shown[key]
	}
	shown["securityContext"] = context
	return shown
}
