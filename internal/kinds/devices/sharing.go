package devices

import (
	"strconv"

	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// validateCounterSets checks the counters that a slice shares among devices, or that a device consumes. The key is that of a set's name.
func validateCounterSets(sets rule.Value, most int, key string) {
	names := rule.Seen{}
	for set := range atMost(most, sets) {
		set.At(key).Must(rule.Label)
		if counters := set.At("counters"); counters.Need() {
			counters.MaxItems(32)
			for _, name := range counters.Keys() {
				counters.With(name).Match(rule.Label)
			}
		}
		set.UniqueBy(key, names)
	}
}

// validatePolicy checks what a request may ask of a capacity that several claims share.
func validatePolicy(policy, capacity rule.Value) {
	switch keys := policy.Present("validValues", "validRange"); {
	case keys == nil:
	case len(keys) > 1:
		policy.Forbidden(`exactly one policy can be specified, cannot specify "validValues" and "validRange" at the same time`)
	case !policy.At("default").Exists("required when " + keys[0] + " is defined"):
	case keys[0] == "validValues":
		validateValues(policy.At("validValues"), policy.At("default"), capacity)
	default:
		validateRange(policy.At("validRange"), policy.At("default"), capacity)
	}
}

func validateValues(values, usual, capacity rule.Value) {
	for i := 1; i < values.Len(); i++ {
		if value := values.Item(i); value.Cmp(values.Item(i-1)) < 0 {
			value.Invalid("values must be sorted in ascending order")
		}
	}
	seen, found := rule.Seen{}, false
	for value := range atMost(10, values) {
		if value.Cmp(capacity) > 0 {
			value.Invalidf("option is larger than capacity value: %s", capacity)
		}
		value.With(strconv.FormatInt(value.Quantity().Value(), 10)).Unique(seen) // as whole numbers
		found = found || value.Cmp(usual) == 0
	}
	if !found {
		values.With(usual.V).Invalid("default value is not valid according to the requestPolicy")
	}
}

func validateRange(bounds, usual, capacity rule.Value) {
	low, high, step := bounds.At("min"), bounds.At("max"), bounds.At("step")
	if !low.Exists("required when validRange is defined") {
		return
	}
	usual = bounds.At("default").With(usual.V) // the reference's path
	if low.Cmp(capacity) > 0 {
		low.Invalidf("min is larger than capacity value: %s", capacity)
	}
	if usual.Cmp(low) < 0 {
		usual.Invalidf("default is less than min: %s", low)
	}
	if high.Set() {
		if low.Cmp(high) > 0 {
			high.With(low.V).Invalidf("min is larger than max: %s", high)
		}
		if high.Cmp(capacity) > 0 {
			high.Invalidf("max is larger than capacity value: %s", capacity)
		}
		if usual.Cmp(high) > 0 {
			usual.Invalidf("default is more than max: %s", high)
		}
	}
	if !step.Set() || !bounds.Passes(func() {
		step.PositiveQuantity()
		low.NonNegativeQuantity()
		usual.NonNegativeQuantity()
		high.NonNegativeQuantity()
	}) {
		return
	}
	first := low.Quantity()
	if first.Add(*step.Quantity()); first.Cmp(*capacity.Quantity()) > 0 {
		step.Invalidf("one step %s is larger than capacity value: %s", first, capacity)
	}
	for _, value := range []rule.Value{usual, high} {
		// A step beyond 64 bits may read as zero.
		if size := step.Quantity().Value(); value.Set() && size != 0 && (value.Quantity().Value()-low.Quantity().Value())%size != 0 {
			step.With(value.V).Invalidf("value is not a multiple of a given step (%s) from (%s)", step, low)
		}
	}
}
