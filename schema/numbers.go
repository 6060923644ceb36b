package schema

import (
	"fmt"
	"math"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// integer compares exactly, in 64 bits. The reference cuts off the keywords' fractions to do so.
func (v *validator) integer(s *Schema, n int64) {
	if s.MultipleOf != nil {
		factor := truncate(*s.MultipleOf)
		multiple(v, n, factor, factor > 0 && n%factor == 0)
	}
	if s.Minimum != nil {
		atLeast(v, n, truncate(*s.Minimum), s.ExclusiveMinimum)
	}
	if s.Maximum != nil {
		atMost(v, n, truncate(*s.Maximum), s.ExclusiveMaximum)
	}
}

func (v *validator) float(s *Schema, f float64) {
	if s.MultipleOf != nil {
		factor := *s.MultipleOf
		times := f / factor
		if factor < 1 {
			times = 1 / factor * f
		}
		multiple(v, f, factor, nearlyWhole(times))
	}
	if s.Minimum != nil {
		atLeast(v, f, *s.Minimum, s.ExclusiveMinimum)
	}
	if s.Maximum != nil {
		atMost(v, f, *s.Maximum, s.ExclusiveMaximum)
	}
}

func multiple[N int64 | float64](v *validator, n, factor N, divides bool) {
	if factor <= 0 {
		v.fail(func(path *field.Path, name string) *field.Error {
			return field.Invalid(path, factor, fmt.Sprintf("factor MultipleOf declared for %s must be positive: %v", name, factor))
		})
	} else if !divides {
		v.invalid(n, func() string { return fmt.Sprint("should be a multiple of ", factor) })
	}
}

func atLeast[N int64 | float64](v *validator, n, bound N, exclusive bool) {
	if n < bound || exclusive && n == bound {
		v.invalid(n, func() string { return fmt.Sprint("should be greater than ", orEqual(exclusive), bound) })
	}
}

func atMost[N int64 | float64](v *validator, n, bound N, exclusive bool) {
	if n > bound || exclusive && n == bound {
		v.invalid(n, func() string { return fmt.Sprint("should be less than ", orEqual(exclusive), bound) })
	}
}

func orEqual(exclusive bool) string {
	if exclusive {
		return ""
	}
	return "or equal to "
}

// truncate converts as the reference does on amd64, where all that is out of range becomes the lowest integer.
func truncate(f float64) int64 {
	if f >= -(1<<63) && f < 1<<63 {
		return int64(f)
	}
	return math.MinInt64
}

// nearlyWhole reports whether f counts as an integer: one that a float64 holds exactly,
// or a positive one that is too large by no more than a rounding error.
func nearlyWhole(f float64) bool {
	whole := math.Trunc(f)
	return math.Abs(f) < 1<<53 && (f == whole || f > 1 && (f-whole)/(f+whole) < 1e-9)
}
