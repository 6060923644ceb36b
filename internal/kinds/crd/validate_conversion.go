package crd

import "github.com/coracle-k8s/coracle/internal/base/jsonx"

func (r *checker) checkConversion() {
	conversion := r.spec.At("conversion")
	strategy := conversion.At("strategy").Text()
	config := conversion.At("webhookClientConfig").With(conversion.At("webhook", "clientConfig").V)
	versions := conversion.At("conversionReviewVersions").With(conversion.At("webhook", "conversionReviewVersions").V)
	if !strategy.Is(strategyNone) && preserves(r.definition) {
		strategy.Invalid("must be None if spec.preserveUnknownFields is true")
	}
	strategy.NeedOneOf(strategyNone, strategyWebhook)
	if !strategy.Is(strategyWebhook) {
		const unused = "should not be set when strategy is not set to Webhook"
		config.Absent(unused)
		if versions.Given() {
			versions.Forbidden(unused)
		}
		return
	}
	if config.Exists("required when strategy is set to Webhook") {
		config.ClientConfig()
	}
	// A placeholder is allowed until a certificate is injected, but must not replace one that works.
	if r.wasEstablished() && caBundleError(jsonx.Map(r.old, "spec")) == nil {
		if err := caBundleError(r.spec.Map()); err != nil {
			config.At("caBundle").Text().Invalid(err.Error())
		}
	}
	versions.ReviewVersions("")
}
