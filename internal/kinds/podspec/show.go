package podspec

import (
	"encoding/json"

	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// Show writes a spec as the reference's errors show it.
func Show(spec rule.Value) json.RawMessage { return ShowAs(internal(spec), "PodSpec") }

// ShowAs writes a value of one of the types in [shapes] as the reference's errors show it.
func ShowAs(value any, typeName string) json.RawMessage {
	return rule.Show(value, shapes(typeName), shapes)
}

// ShowTemplate writes a template as the reference's errors show it.
func ShowTemplate(template rule.Value) json.RawMessage {
	return ShowAs(map[string]any{"metadata": template.At("metadata").V, "spec": internal(template.At("spec"))}, "PodTemplateSpec")
}

// internal moves the fields that the reference keeps in the security context there.
func internal(spec rule.Value) map[string]any {
	shown, context := spec.Without(), spec.At("securityContext").Without()
	for _, key := range spec.Present("hostNetwork", "hostPID", "hostIPC", "shareProcessNamespace", "hostUsers") {
		context[key] = shown[key]
	}
	shown["securityContext"] = context
	return shown
}
