package crd

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/callout"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
)

// converter returns a definition's Convert, which is nil if only apiVersion changes.
func (d *definitions) converter(s *summary) ConvertFunc {
	if convert := d.options.Conversions[s.name()]; convert != nil {
		return restrained(convert)
	}
	conversion := jsonx.Map(s.spec, "conversion")
	if jsonx.String(conversion, "strategy") != strategyWebhook {
		return nil
	}
	w := &webhook{
		client:        d.callouts,
		endpoint:      callout.EndpointOf(jsonx.Map(conversion, "webhook", "clientConfig")),
		reviewVersion: callout.ReviewVersion(jsonx.Strings(conversion, "webhook", "conversionReviewVersions")),
	}
	return w.convert
}

// restrained holds a Go function to the rules for a webhook, so that one can stand in for the other.
func restrained(convert ConvertFunc) ConvertFunc {
	return func(ctx context.Context, c *kind.Conversion) error {
		if len(c.Objects) == 0 {
			return nil
		}
		who := "conversion function for " + typeOf(c.Objects[0])
		before := make([]kind.Object, len(c.Objects))
		for i, object := range c.Objects {
			before[i] = jsonx.CloneObject(jsonx.Map(object, "metadata"))
		}
		if err := convert(ctx, c); err != nil {
			return fmt.Errorf("%s failed: %s", who, err.Error())
		}
		if len(c.Objects) != len(before) {
			return fmt.Errorf("%s returned %d objects, expected %d", who, len(c.Objects), len(before))
		}
		for i, object := range c.Objects {
			if _, err := jsonx.Normalize(object); err != nil {
				return fmt.Errorf("%s returned invalid object: %w", who, err)
			}
			if err := restoreMetadata(object, before[i]); err != nil {
				return fmt.Errorf("%s returned %w", who, err)
			}
		}
		return nil
	}
}

func typeOf(object kind.Object) string {
	return jsonx.String(object, "apiVersion") + ", Kind=" + jsonx.String(object, "kind")
}

// restoreMetadata gives a converted object the metadata that it had, with the labels and annotations that it has now.
func restoreMetadata(converted, before kind.Object) error {
	after := jsonx.Map(converted, "metadata")
	for _, f := range [...]struct{ key, name string }{{"name", "name"}, {"namespace", "namespace"}, {"uid", "UID"}} {
		if was, is := jsonx.String(before, f.key), jsonx.String(after, f.key); was != is {
			return fmt.Errorf("invalid object: must have the same %s: %s != %s", f.name, was, is)
		}
	}
	if after == nil {
		return errors.New("invalid metadata: missing metadata in converted object")
	}
	restored := kind.Object{}
	maps.Copy(restored, before)
	for _, key := range [...]string{"labels", "annotations"} {
		switch value := after[key]; {
		case value == nil:
			delete(restored, key)
		case !jsonx.Equal(value, before[key]):
			if err := validatePairs(key, value); err != nil {
				return fmt.Errorf("invalid metadata: %w", err)
			}
			restored[key] = value
		}
	}
	converted["metadata"] = restored
	return nil
}

// validatePairs checks the labels or the annotations.
func validatePairs(key string, value any) error {
	pairs, ok := value.(kind.Object)
	if !ok {
		return fmt.Errorf("invalid metadata.%s of type %T in converted object", key, value)
	}
	for _, name := range slices.Sorted(maps.Keys(pairs)) {
		if _, ok := pairs[name].(string); !ok {
			return fmt.Errorf("metadata.%s[%s] must be a string, but is %T in converted object", key, name, pairs[name])
		}
	}
	errs := objectmeta.Validate(kind.Object{"name": "valid", key: pairs}, false, objectmeta.PathSegment, field.NewPath("metadata"))
	for _, err := range errs {
		if err.Field == "metadata.annotations" {
			err.Field = "metadata.annotation" // as the reference spells it here
		}
	}
	return errs.ToAggregate()
}
