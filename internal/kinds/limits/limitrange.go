package limits

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

func limitRange() kind.Kind {
	return declare.Kind(kind.Kind{
		Name: "LimitRange", Plural: "limitranges", ShortNames: []string{"limits"}, Namespaced: true,
		CreateOnUpdate: true, UnconditionalUpdate: true, NoGeneration: true,
		Traits: traits.Traits{UpdateChecks: traits.AsNew},
	}, kind.Version{
		Columns: []kind.Column{table.Created()},
	}, declare.Rules{
		Default: func(o kind.Object) {
			for _, limit := range jsonx.Maps(o, "spec", "limits") {
				defaultLimit(limit)
			}
		},
		Prepare: nameIfNameless,
		Validate: func(o, _ rule.Value) {
			types := rule.Seen{}
			for limit := range o.At("spec", "limits").Items() {
				limit.At("type").Unique(types)
				validateLimit(limit)
			}
		},
	})
}

// nameIfNameless gives a new LimitRange a UUID for a name. It is made from the UID, so that it follows the server's source of chance.
func nameIfNameless(o, old kind.Object) {
	const kept = len("00000000-0000-4000-8000-")
	if uid := jsonx.String(o, "metadata", "uid"); old == nil && len(uid) > kept && jsonx.String(o, "metadata", "name") == "" {
		digest := sha256.Sum256([]byte(uid))
		jsonx.Set(o, fmt.Sprintf("%s%x", uid[:kept], digest[:6]), "metadata", "name")
	}
}

func bounds() []string {
	return []string{"max", "min", "default", "defaultRequest", "maxLimitRequestRatio"}
}

func defaultLimit(limit kind.Object) {
	for _, key := range bounds() {
		rule.RoundUp(jsonx.Map(limit, key))
	}
	if limit["type"] != "Container" {
		return
	}
	for _, step := range [][2]string{{"default", "max"}, {"defaultRequest", "default"}, {"defaultRequest", "min"}} {
		for name, amount := range rule.Of(limit).At(step[1]).Entries() {
			declare.Fill(jsonx.Ensure(limit, step[0]), name, amount.Str())
		}
	}
}

func validateLimit(limit rule.Value) {
	limitType := limit.At("type").Text()
	if limitType.Match(rule.Qualified) && !strings.Contains(limitType.Str(), "/") && !limitType.Is("Pod", "Container", "PersistentVolumeClaim") {
		limitType.Invalid("must be a standard limit type or fully qualified")
	}
	if limitType.Is("Pod") {
		limit.At("default").Absent("may not be specified when `type` is 'Pod'")
		limit.At("defaultRequest").Absent("may not be specified when `type` is 'Pod'")
		limit = limit.With(limit.Without("default", "defaultRequest"))
	}
	if limitType.Is("PersistentVolumeClaim") && !limit.At("min").Has("storage") && !limit.At("max").Has("storage") {
		limit.At("limits").Required("either minimum or maximum storage value is required, but neither was provided")
	}
	names := map[string]any{}
	for _, key := range bounds() {
		for name, amount := range limit.At(key).Entries() {
			names[name] = true
			if limitType.Is("Pod", "Container") {
				amount.ContainerResourceName(name)
			} else {
				amount.ResourceName(name, nil, "")
			}
		}
	}
	for _, name := range rule.Of(names).Keys() {
		validateBounds(limit, name)
	}
}

// validateBounds checks that the bounds of one resource are in order.
func validateBounds(limit rule.Value, name string) {
	of := func(key string) rule.Value { return limit.At(key).Entry(name) }
	low, high, fallback, request, ratio := of("min"), of("max"), of("default"), of("defaultRequest"), of("maxLimitRequestRatio")
	ordered := func(at, a, b rule.Value, first, second string) {
		if a.Set() && b.Set() && a.Cmp(b) > 0 {
			at.Invalidf("%s value %s is greater than %s value %s", first, a, second, b)
		}
	}
	ordered(low, low, high, "min", "max")
	ordered(request, low, request, "min", "default request")
	ordered(request, request, high, "default request", "max")
	ordered(request, request, fallback, "default request", "default limit")
	ordered(fallback.With(low.V), low, fallback, "min", "default")
	ordered(fallback.With(high.V), fallback, high, "default", "max")
	if ratio.Set() && ratio.Cmp(ratio.With("1")) < 0 {
		ratio.Invalidf("ratio %s is less than 1", ratio)
	}
	if ratio.Set() && low.Set() && high.Set() {
		if most := high.Quantity().AsApproximateFloat64() / low.Quantity().AsApproximateFloat64(); ratio.Quantity().AsApproximateFloat64() > most*(1+1e-12) {
			ratio.Invalidf("ratio %s is greater than max/min = %f", ratio, most)
		}
	}
	if !rule.Overcommitted(name) && fallback.Set() && request.Set() && fallback.Cmp(request) != 0 {
		request.Invalidf("default value %s must equal to defaultRequest value %s in %s", fallback, request, name)
	}
}
