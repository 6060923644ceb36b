package offline

import (
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/manifest"
)

// A definition is a CRD of the input.
type definition struct {
	doc       *manifest.Document
	installed map[string]any // nil if it was refused
}

func isDefinition(doc *manifest.Document) bool {
	return doc.Type() == schema.GroupVersionKind{Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition"}
}

// define installs the CRDs. One among the Objects replaces one of the same name among the Definitions.
func (v *validator) define(in Input) error {
	checked := map[string]bool{}
	for i := range in.Objects {
		if doc := &in.Objects[i]; isDefinition(doc) {
			result, err := v.checkDefinition(doc)
			if err != nil {
				return err
			}
			v.report.add(result)
			checked[nameOf(doc)] = true
		}
	}
	for i := range in.Definitions {
		doc := &in.Definitions[i]
		if doc.Type().Kind != "CustomResourceDefinition" {
			continue
		}
		var result verdict
		if !isDefinition(doc) {
			result = v.unknownKind(doc)
		} else if !checked[nameOf(doc)] {
			result = v.install(doc)
		}
		if result.failed() {
			return fmt.Errorf("a definition is invalid: %v", result.errors[0])
		}
	}
	return nil
}

// checkDefinition checks a CRD as it is written, against its old state if it has one, and installs it if it can.
func (v *validator) checkDefinition(doc *manifest.Document) (verdict, error) {
	old := v.old[identify(doc, false)]
	if old != nil {
		if result := v.install(old); result.failed() {
			return result, fmt.Errorf("the old state cannot be stored: %v", result.errors[0])
		}
	}
	result := v.write(v.resource(doc), doc, sendable(doc), old, dryRun)
	installed := v.install(doc)
	if !result.failed() {
		result.errors = installed.errors
	}
	return result, nil
}

func (v *validator) install(doc *manifest.Document) verdict {
	object := withoutWebhook(doc)
	result := v.write(v.resource(doc), doc, object, nil, lenient)
	kind := schema.GroupKind{Group: jsonx.String(object, "spec", "group"), Kind: jsonx.String(object, "spec", "names", "kind")}
	if !result.failed() {
		v.definitions[kind.String()] = &definition{doc, object}
	} else if v.definitions[kind.String()] == nil { // otherwise the earlier one goes on serving
		v.definitions[kind.String()] = &definition{doc: doc}
	}
	v.forgetResources()
	return result
}

// withoutWebhook returns a CRD that converts by changing apiVersion alone, as there is no webhook to call.
func withoutWebhook(doc *manifest.Document) map[string]any {
	object := sendable(doc)
	jsonx.Delete(object, "spec", "conversion")
	return object
}

// leniently calls store while a kind's CRD takes any object, and its status, in the given version. An old
// object may well be invalid by today's schema: that is what ratcheting is for.
func (v *validator) leniently(kind schema.GroupVersionKind, store func() error) error {
	d := v.definitions[kind.GroupKind().String()]
	if d == nil || d.installed == nil {
		return store()
	}
	open := jsonx.CloneObject(d.installed)
	for _, version := range jsonx.Maps(open, "spec", "versions") {
		version["storage"] = version["name"] == kind.Version
		version["schema"] = map[string]any{"openAPIV3Schema": map[string]any{"type": "object", "x-kubernetes-preserve-unknown-fields": true}}
		delete(version, "subresources")
		delete(version, "selectableFields")
	}
	redefine := func(object map[string]any) error {
		if result := v.write(v.resource(d.doc), d.doc, object, nil, lenient); result.failed() {
			return fmt.Errorf("the old state cannot be stored: %v", result.errors[0])
		}
		return nil
	}
	if err := redefine(open); err != nil {
		return err
	}
	if err := store(); err != nil {
		return err
	}
	return redefine(d.installed)
}
