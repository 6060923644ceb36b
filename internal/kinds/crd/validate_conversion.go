package crd

import (
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/internal/base/callout"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
)

func (r *review) checkConversion() {
	var (
		path         = specPath("conversion")
		configPath   = path.Child("webhookClientConfig")
		versionsPath = path.Child("conversionReviewVersions")

		strategy = jsonx.String(r.spec, "conversion", "strategy")
		config   = jsonx.Map(r.spec, "conversion", "webhook", "clientConfig")
		versions = jsonx.Strings(r.spec, "conversion", "webhook", "conversionReviewVersions")
	)
	if strategy != strategyNone && jsonx.Bool(r.spec, "preserveUnknownFields") {
		r.add(field.Invalid(path.Child("strategy"), strategy, "must be None if spec.preserveUnknownFields is true"))
	}
	r.checkChoice(path.Child("strategy"), strategy, strategyNone, strategyWebhook)
	if strategy != strategyWebhook {
		const unused = "should not be set when strategy is not set to Webhook"
		if config != nil {
			r.add(field.Forbidden(configPath, unused))
		}
		if len(versions) > 0 {
			r.add(field.Forbidden(versionsPath, unused))
		}
		return
	}
	if config == nil {
		r.add(field.Required(configPath, "required when strategy is set to Webhook"))
	} else {
		r.add(callout.Validate(configPath, config)...)
	}
	// A placeholder is allowed until a certificate is injected, but must not replace one that works.
	if r.wasEstablished() && caBundleError(jsonx.Map(r.old, "spec")) == nil {
		if err := caBundleError(r.spec); err != nil {
			r.add(field.Invalid(configPath.Child("caBundle"), jsonx.String(config, "caBundle"), err.Error()))
		}
	}
	r.checkReviewVersions(versionsPath, versions)
}

func (r *review) checkReviewVersions(path *field.Path, versions []string) {
	if len(versions) == 0 {
		r.add(field.Required(path, ""))
		return
	}
	seen := sets.New[string]()
	for i, version := range versions {
		if seen.Has(version) {
			r.add(field.Invalid(path.Index(i), version, "duplicate version"))
			continue
		}
		seen.Insert(version)
		for _, problem := range objectmeta.DNS1035Label(version, false) {
			r.add(field.Invalid(path.Index(i), version, problem))
		}
	}
	if reviewVersion(versions) == "" {
		r.add(field.Invalid(path, versions, "must include at least one of v1, v1beta1"))
	}
}
