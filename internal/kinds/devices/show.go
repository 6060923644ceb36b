package devices

import "github.com/coracle-k8s/coracle/internal/object/rule"

// shown returns the same place, with its value as errors show the named shape.
func shown(v rule.Value, name string) rule.Value { return v.With(rule.Show(v.V, shapes(name), shapes)) }

// immutable is shown for the error about a change, which since 1.36 shows no value.
func immutable(v rule.Value, name string) rule.Value {
	if v.Since(36) {
		return v.With(nil)
	}
	return shown(v, name)
}

// shownTemplate is shown for a template's spec, whose metadata lies beside the claim's spec.
func shownTemplate(spec rule.Value) rule.Value {
	metadata, shape := spec.At("metadata"), rule.Shape("")
	for _, key := range metadata.Present(templateMetadata()...) {
		shape += rule.Shape(key + "* ")
	}
	fields := metadata.Without()
	fields["spec"] = spec.At("spec").V
	return spec.With(rule.Show(fields, shape+"Spec:claim", shapes))
}

func shapes(name string) rule.Shape {
	const choice = `DeviceClassName="" Selectors:selector AllocationMode="" Count=0 `
	return map[string]rule.Shape{
		"claim":       `Devices:devices`,
		"devices":     `Requests:request Constraints:constraint Config:config`,
		"request":     `Name="" Exactly:exactly FirstAvailable:subrequest`,
		"exactly":     choice + `AdminAccess Tolerations:toleration Capacity:capacity`,
		"subrequest":  `Name="" ` + choice + `Tolerations:toleration Capacity:capacity`,
		"selector":    `CEL`,
		"toleration":  `Key="" Operator="" Value="" Effect="" TolerationSeconds`,
		"capacity":    `Requests*`,
		"constraint":  `Requests MatchAttribute DistinctAttribute`,
		"config":      `Requests Opaque:opaque`,
		"opaque":      `Driver="" Parameters*`,
		"allocation":  `Devices:allocated NodeSelector:nodes AllocationTimestamp`,
		"allocated":   `Results:result Config:applied`,
		"applied":     `Source="" Requests Opaque:opaque`,
		"nodes":       `NodeSelectorTerms:term`,
		"term":        `MatchExpressions:requirement MatchFields:requirement`,
		"requirement": `Key="" Operator="" Values`,
		"result": `Request="" Driver="" Pool="" Device="" AdminAccess Tolerations:toleration ` +
			`BindingConditions BindingFailureConditions ShareID ConsumedCapacity*`,
	}[name]
}
