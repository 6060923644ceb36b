package schema

import (
	"fmt"
	"math"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// integer compares exactly, in 64 bits. The reference cuts off the keywords' fractions to do so.
// A keyword that does not fit the node's type is an error itself, and is compared as a float.
func (v *validator) integer(s *Schema, n int64) {
	if v.strict && s.Type == "integer" && s.Format == "int32" {
		v.fits(s, "Checked", float64(n))
	}
	if s.MultipleOf != nil {
		if factor := truncate(*s.MultipleOf); v.fits(s, "MultipleOf", *s.MultipleOf) {
			multiple(v, n, factor, factor > 0 && n%factor == 0)
		} else {
			v.floatMultiple(float64(n), *s.MultipleOf)
		}
	}
	if s.Minimum != nil {
		if v.fits(s, "Minimum boundary", *s.Minimum) {
			atLeast(v, n, truncate(*s.Minimum), s.ExclusiveMinimum)
		} else {
			atLeast(v, float64(n), *s.Minimum, s.ExclusiveMinimum)
		}
	}
	if s.Maximum != nil {
		if v.fits(s, "Maximum boundary", *s.Maximum) {
			atMost(v, n, truncate(*s.Maximum), s.ExclusiveMaximum)
		} else {
			atMost(v, float64(n), *s.Maximum, s.ExclusiveMaximum)
		}
	}
}

func (v *validator) float(s *Schema, f float64) {
	v.fits(s, "Checked", f)
	if s.MultipleOf != nil {
		v.fits(s, "MultipleOf", *s.MultipleOf)
		v.floatMultiple(f, *s.MultipleOf)
	}
	if s.Minimum != nil {
		v.fits(s, "Minimum boundary", *s.Minimum)
		atLeast(v, f, *s.Minimum, s.ExclusiveMinimum)
	}
	if s.Maximum != nil {
		v.fits(s, "Maximum boundary", *s.Maximum)
		atMost(v, f, *s.Maximum, s.ExclusiveMaximum)
	}
}

// fits reports whether a number is in the range of a node's type and format, and fails if it is not. Until 1.34 any is.
func (v *validator) fits(s *Schema, what string, f float64) bool {
	typeName, fits := "integer", true
	switch {
	case !v.strict:
	case s.Type == "integer" && s.Format == "int32":
		fits = f == math.Trunc(f) && f >= math.MinInt32 && f <= math.MaxInt32
	case s.Type == "integer":
		fits = f == math.Trunc(f) && math.Abs(f) < 1<<63
	case s.Type == "number" && s.Format == "float":
		typeName, fits = "number", math.Abs(f) < float32Overflow
	}
	if !fits {
		v.fail(func(_ *field.Path, name string) *field.Error {
			format := "(default format)"
			if v.format(s).known {
				format = "with format " + s.Format
			}
			return field.Invalid(v.root, "", fmt.Sprintf("%s value must be of type %s %s in %s", what, typeName, format, name))
		})
	}
	return fits
}

// float32Overflow is the least number that rounds to an infinite float32.
const float32Overflow = 0x1p128 - 0x1p103

func (v *validator) floatMultiple(f, factor float64) {
	times := f / factor
	if factor < 1 {
		times = 1 / factor * f
	}
	multiple(v, f, factor, v.nearlyWhole(times))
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

// nearlyWhole reports whether f counts as an integer: one that a float64 holds exactly, or one that
// is off by no more than a rounding error. Until 1.34 the latter must be positive, and too large.
func (v *validator) nearlyWhole(f float64) bool {
	whole, nearest := math.Trunc(f), math.Round(f)
	switch {
	case math.Abs(f) >= 1<<53:
		return false
	case f == whole:
		return true
	case v.strict:
		return math.Abs(f-nearest) < 1e-9*math.Abs(nearest)
	}
	return f > 1 && (f-whole)/(f+whole) < 1e-9
}
