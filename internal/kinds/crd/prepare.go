package crd

import (
	"context"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/callout"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// The strategies of conversion.
const (
	strategyNone    = "None"
	strategyWebhook = "Webhook"
)

func setDefaults(_ context.Context, r *kind.Request) {
	spec := jsonx.Ensure(r.Object, "spec")
	defaultNames(jsonx.Ensure(spec, "names"))
	if spec["conversion"] == nil {
		spec["conversion"] = kind.Object{"strategy": strategyNone}
	}
	if r.Version == betaVersion {
		defaultBeta(spec)
	}
	for _, version := range jsonx.Maps(spec, "versions") {
		if !hasStatus(version) {
			dropEmptyKeywords(schemaOf(version))
		}
	}
	callout.Default(jsonx.Map(spec, "conversion", "webhook", "clientConfig"))
	if len(jsonx.List(r.Object, "status", "storedVersions")) == 0 {
		recordStorageVersion(r.Object)
	}
}

// dropEmptyKeywords removes what the codec keeps at the root of a schema only so that checkRootForStatus can refuse it.
func dropEmptyKeywords(root kind.Object) {
	for _, keyword := range []string{"allOf", "anyOf", "oneOf", "enum", "definitions", "patternProperties", "x-kubernetes-list-map-keys"} {
		if !rule.Of(root).At(keyword).Given() {
			delete(root, keyword)
		}
	}
}

func defaultNames(names kind.Object) {
	name := jsonx.String(names, "kind")
	if name == "" {
		return
	}
	declare.FillZero(names, "singular", strings.ToLower(name))
	declare.FillZero(names, "listKind", name+"List")
}

func prepare(_ context.Context, r *kind.Request) error {
	if r.Subresource != "" {
		return nil
	}
	conversion := jsonx.Map(r.Object, "spec", "conversion")
	if hook := jsonx.Map(conversion, "webhook"); hook["clientConfig"] == nil && hook["conversionReviewVersions"] == nil {
		delete(conversion, "webhook")
	}
	recordStorageVersion(r.Object)
	return nil
}

// recordStorageVersion adds the storage version to those that objects may be stored at.
func recordStorageVersion(definition kind.Object) {
	for _, version := range jsonx.Maps(definition, "spec", "versions") {
		if !jsonx.Bool(version, "storage") {
			continue
		}
		stored := jsonx.Strings(definition, "status", "storedVersions")
		if name := jsonx.String(version, "name"); !slices.Contains(stored, name) {
			jsonx.Set(definition, jsonx.FromStrings(append(stored, name)), "status", "storedVersions")
		}
		return
	}
}
