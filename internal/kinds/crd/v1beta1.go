package crd

import (
	"context"
	"fmt"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/callout"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// Definitions are stored and checked as v1. This file has all that is different about the shape of v1beta1.

const betaVersion = "v1beta1"

// A liftable field of a version can stand once for all versions, at the top of a v1beta1 spec.
type liftable struct{ inVersion, atTop string }

func liftables() []liftable {
	return []liftable{
		{"schema", "validation"},
		{"subresources", "subresources"},
		{"additionalPrinterColumns", "additionalPrinterColumns"},
		{"selectableFields", "selectableFields"},
	}
}

func defaultBeta(spec kind.Object) {
	if jsonx.String(spec, "scope") == "" {
		spec["scope"] = scopeNamespaced
	}
	if spec["preserveUnknownFields"] == nil {
		spec["preserveUnknownFields"] = true
	}
	switch name, versions := jsonx.String(spec, "version"), jsonx.Maps(spec, "versions"); {
	case name != "" && len(versions) == 0:
		spec["versions"] = []any{kind.Object{"name": name, "served": true, "storage": true}}
	case name == "" && len(versions) > 0:
		spec["version"] = versions[0]["name"]
	}
	conversion := jsonx.Map(spec, "conversion")
	if conversion["strategy"] == strategyWebhook && conversion["conversionReviewVersions"] == nil {
		conversion["conversionReviewVersions"] = []any{betaVersion}
	}
	callout.Default(jsonx.Map(conversion, "webhookClientConfig"))
}

// validateBeta checks what would be lost on the way to v1, and reports whether the spec can be converted at all.
func validateBeta(spec rule.Value) bool {
	if err := checkCopies(spec.Map()); err != nil {
		spec.At("versions").Forbidden(err.Error())
		return false
	}
	versions := jsonx.Maps(spec.Map(), "versions")
	if name := spec.At("version").Text(); len(versions) > 0 && !name.Is(jsonx.String(versions[0], "name")) {
		name.Invalid("must match the first version in spec.versions")
	}
	for _, f := range liftables() {
		if slices.ContainsFunc(versions, func(v kind.Object) bool { return v[f.inVersion] != nil }) {
			spec.At(f.atTop).Absent("top-level and per-version " + f.inVersion + " are mutually exclusive")
		}
	}
	return true
}

// convertDefinitions is the Convert of CustomResourceDefinition itself.
func convertDefinitions(_ context.Context, c *kind.Conversion) error {
	for _, definition := range c.Objects {
		spec := jsonx.Ensure(definition, "spec")
		if c.To != apiVersion {
			toBeta(spec)
			continue
		}
		if err := checkCopies(spec); err != nil {
			return apierrors.NewRequestEntityTooLargeError(err.Error())
		}
		fromBeta(spec)
	}
	return nil
}

// checkCopies keeps a small v1beta1 spec from becoming a vast one, when each version gets a copy of what is at the top.
func checkCopies(spec kind.Object) error {
	const limit = 3 << 20 // no v1 request could hold more
	var lifted []byte
	for _, f := range liftables() {
		if spec[f.atTop] != nil {
			lifted = jsonx.Append(lifted, spec[f.atTop])
		}
	}
	if versions := len(jsonx.List(spec, "versions")); versions > 1 && len(lifted) > limit/versions {
		return fmt.Errorf("the top-level fields, repeated for %d versions, would take more than %d bytes", versions, limit)
	}
	return nil
}

// asV1 returns a v1beta1 definition, which may be nil, as a copy in the shape of v1.
func asV1(definition kind.Object) kind.Object {
	if definition == nil {
		return nil
	}
	definition = maps.Clone(definition)
	definition["spec"] = jsonx.Clone(definition["spec"])
	fromBeta(jsonx.Ensure(definition, "spec"))
	return definition
}

func fromBeta(spec kind.Object) {
	versions := jsonx.Maps(spec, "versions")
	for _, f := range liftables() {
		for _, version := range versions {
			if spec[f.atTop] != nil {
				version[f.inVersion] = jsonx.Clone(spec[f.atTop])
			}
		}
		delete(spec, f.atTop)
	}
	renameInColumns(versions, "JSONPath", "jsonPath")
	delete(spec, "version")

	conversion, hook := jsonx.Map(spec, "conversion"), kind.Object{}
	move(conversion, "webhookClientConfig", hook, "clientConfig")
	move(conversion, "conversionReviewVersions", hook, "conversionReviewVersions")
	if len(hook) > 0 {
		conversion["webhook"] = hook
	}
}

func toBeta(spec kind.Object) {
	spec["preserveUnknownFields"] = jsonx.Bool(spec, "preserveUnknownFields")
	versions := jsonx.Maps(spec, "versions")
	if len(versions) > 0 {
		spec["version"] = versions[0]["name"]
	}
	renameInColumns(versions, "jsonPath", "JSONPath")
	for _, f := range liftables() {
		if common(versions, f.inVersion) {
			for _, version := range versions {
				move(version, f.inVersion, spec, f.atTop)
			}
		}
	}

	conversion := jsonx.Map(spec, "conversion")
	hook := jsonx.Map(conversion, "webhook")
	move(hook, "clientConfig", conversion, "webhookClientConfig")
	move(hook, "conversionReviewVersions", conversion, "conversionReviewVersions")
	delete(conversion, "webhook")
}

func renameInColumns(versions []kind.Object, from, to string) {
	for _, version := range versions {
		for _, column := range jsonx.Maps(version, "additionalPrinterColumns") {
			move(column, from, column, to)
		}
	}
}

func move(from kind.Object, key string, to kind.Object, newKey string) {
	if value := from[key]; value != nil {
		delete(from, key)
		to[newKey] = value
	}
}
