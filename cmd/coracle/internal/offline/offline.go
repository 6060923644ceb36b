// Package offline checks manifests with no server running. It starts one in
// memory, and sends each object down the real write path as a dry run.
package offline

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/manifest"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/object/codec"
)

// Input is what to check.
type Input struct {
	// Objects are checked. The CRDs among them define kinds too.
	Objects []manifest.Document
	// Faults are those in the text of the Objects' files. They become errors of the report.
	Faults manifest.Errors
	// Definitions are further CRDs. Documents of other kinds among them are overlooked.
	Definitions []manifest.Document
	// Old are earlier states. An object that has one, by kind, namespace and name, is checked as an update.
	Old []manifest.Document
}

func validateAs(ctx context.Context, in Input, r release.Release) (*Report, error) {
	c, err := start(ctx, r)
	if err != nil {
		return nil, err
	}
	defer c.close()
	v := validator{cluster: c, old: map[identity]*manifest.Document{}, definitions: map[string]*definition{}}
	v.report = Report{Objects: len(in.Objects), Errors: []Finding{}, Warnings: []Finding{}}
	for _, fault := range in.Faults {
		v.report.Errors = append(v.report.Errors, Finding{File: fault.File, Line: fault.Line, Column: 1, Message: fault.Message})
	}
	if err := v.run(in); err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	v.report.finish()
	return &v.report, nil
}

// A validator is one run of Validate.
type validator struct {
	*cluster
	report      Report
	old         map[identity]*manifest.Document
	definitions map[string]*definition // by "Kind.group"
}

func (v *validator) run(in Input) error {
	for i := range in.Old {
		if doc := &in.Old[i]; isDefinition(doc) {
			v.old[identify(doc, false)] = doc
		}
	}
	if err := v.define(in); err != nil {
		return err
	}
	if err := v.restore(in); err != nil {
		return err
	}
	v.enforce(in.Objects)
	for i := range in.Objects {
		doc := &in.Objects[i]
		if !isDefinition(doc) && !isRule(doc) {
			v.report.add(v.check(doc))
		}
		for _, key := range doc.Duplicates() {
			f := about(doc, "", fmt.Sprintf("the key %q is repeated, and only its last value counts", key.Key))
			f.Line, f.Column = key.Line, key.Column
			v.report.Warnings = append(v.report.Warnings, f)
		}
	}
	return nil
}

// check sends one object as a dry run.
func (v *validator) check(doc *manifest.Document) verdict {
	r := v.resource(doc)
	if r == nil {
		return v.unknownKind(doc)
	}
	if refusal := v.ensureNamespace(r, doc); refusal.failed() {
		return refusal
	}
	return v.write(r, doc, sendable(doc), v.old[identify(doc, r.Namespaced)], dryRun)
}

func (v *validator) unknownKind(doc *manifest.Document) verdict {
	field, apiVersion := "kind", jsonx.String(doc.Object, "apiVersion")
	why := "pass its CustomResourceDefinition with --crds"
	if d := v.definitions[doc.Type().GroupKind().String()]; d != nil && d.installed == nil {
		why = "its CustomResourceDefinition is invalid"
	} else if d != nil {
		field, why = "apiVersion", "its CustomResourceDefinition does not serve that version"
	} else if apiVersion == "apiextensions.k8s.io/v1beta1" {
		field, why = "apiVersion", "Kubernetes no longer serves that version; use apiextensions.k8s.io/v1"
	} else if codec.Lookup(apiVersion, doc.Type().Kind+"List") != nil {
		why = "it comes with a later release of Kubernetes"
	} else if served := v.servedAs(doc.Type().Kind); served != "" {
		why += ", or did you mean " + served + "?"
	}
	f := about(doc, field, fmt.Sprintf("unknown kind %q in %q: %s", doc.Type().Kind, apiVersion, why))
	f.Reason = "UnknownKind"
	return verdict{errors: []Finding{f}}
}

// restore stores the old state of each object that has one.
func (v *validator) restore(in Input) error {
	wanted := map[identity]bool{}
	for i := range in.Objects {
		if doc := &in.Objects[i]; !isDefinition(doc) && nameOf(doc) != "" {
			if r := v.resource(doc); r != nil {
				wanted[identify(doc, r.Namespaced)] = true
			}
		}
	}
	var olds []*manifest.Document
	for i := range in.Old {
		doc := &in.Old[i]
		if r := v.resource(doc); r != nil && wanted[identify(doc, r.Namespaced)] {
			olds, v.old[identify(doc, r.Namespaced)] = append(olds, doc), doc
		} else if r == nil && (wanted[identify(doc, true)] || wanted[identify(doc, false)]) {
			return fmt.Errorf("the old state cannot be read: %v", v.unknownKind(doc).errors[0])
		}
	}
	slices.SortStableFunc(olds, func(a, b *manifest.Document) int { return cmp.Compare(a.Type().String(), b.Type().String()) })
	for len(olds) > 0 {
		n := 1
		for n < len(olds) && olds[n].Type() == olds[0].Type() {
			n++
		}
		if err := v.leniently(olds[0].Type(), func() error { return v.store(olds[:n]) }); err != nil {
			return err
		}
		olds = olds[n:]
	}
	return nil
}

func (v *validator) store(olds []*manifest.Document) error {
	for _, doc := range olds {
		r := v.resource(doc)
		result := v.ensureNamespace(r, doc)
		if !result.failed() {
			result = v.write(r, doc, sendable(doc), nil, lenient)
		}
		if result.failed() {
			return fmt.Errorf("the old state cannot be stored: %v", result.errors[0])
		}
	}
	return nil
}
