package codec

import (
	"encoding/base64"
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
)

const microLayout = "2006-01-02T15:04:05.000000Z07:00"

func (n *normalizer) scalar(t *Type, v any) any {
	s, isString := v.(string)
	switch t.Form {
	case String:
		if isString {
			return v
		}
	case Bool:
		if _, ok := v.(bool); ok {
			return v
		}
	case Int32:
		return n.integer(v, math.MinInt32, math.MaxInt32, t, false)
	case Int64:
		return n.integer(v, math.MinInt64, math.MaxInt64, t, false)
	case Float64:
		if number, ok := asFloat(v); ok {
			return fromFloat(number)
		}
	case Bytes:
		return n.bytes(t, v)
	case IntOrString:
		if isString {
			return v
		}
		return n.integer(v, math.MinInt32, math.MaxInt32, &Type{Name: "int32"}, true)
	case Time, MicroTime:
		if !isString {
			return n.mismatch(describe(v), "string", true)
		}
		return n.time(t.Form, v, s)
	case Quantity:
		return n.quantity(v)
	default:
		return v
	}
	return n.mismatch(describe(v), t.goName(), false)
}

func asFloat(v any) (float64, bool) {
	if i, ok := v.(int64); ok {
		return float64(i), true
	}
	f, ok := v.(float64)
	return f, ok
}

// fromFloat returns what the JSON of f decodes into.
func fromFloat(f float64) any {
	if f == math.Trunc(f) && math.Abs(f) <= 1<<53 {
		return int64(f)
	}
	return f
}

func numberText(v any) string {
	f, ok := v.(float64)
	switch {
	case !ok:
		i, _ := v.(int64)
		return strconv.FormatInt(i, 10)
	case math.Abs(f) >= 1e21:
		return strconv.FormatFloat(f, 'g', -1, 64)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}

func (n *normalizer) integer(v any, low, high int64, t *Type, fatal bool) any {
	switch number := v.(type) {
	case int64:
		if low <= number && number <= high {
			return v
		}
	case float64:
		if i, ok := fromFloat(number).(int64); ok && low <= i && i <= high {
			return i
		}
	default:
		return n.mismatch(describe(v), t.goName(), fatal)
	}
	return n.mismatch("number "+numberText(v), t.goName(), fatal)
}

func (n *normalizer) bytes(t *Type, v any) any {
	var data []byte
	switch v := v.(type) {
	case string:
		var err error
		if data, err = base64.StdEncoding.DecodeString(v); err != nil {
			return n.fail(false, func() error { return err })
		}
	case []any:
		for _, item := range v {
			var b int64
			if item != nil {
				b, _ = n.integer(item, 0, math.MaxUint8, &Type{Name: "uint8"}, false).(int64)
			}
			data = append(data, byte(b))
		}
	default:
		return n.mismatch(describe(v), t.goName(), false)
	}
	return base64.StdEncoding.EncodeToString(data)
}

func layout(form Form) string {
	if form == MicroTime {
		return microLayout
	}
	return time.RFC3339
}

var errTimeRange = errors.New("the year of a time must be between 0 and 9999")

// formatTime returns nil for the zero time.
func formatTime(form Form, t time.Time) (any, error) {
	t = t.UTC()
	if form == Time {
		t = t.Truncate(time.Second)
	}
	switch {
	case t.IsZero():
		return nil, nil
	case t.Year() < 0 || t.Year() > 9999: // a time in such a year could not be parsed again
		return nil, errTimeRange
	}
	return t.Format(layout(form)), nil
}

// time returns the normal form of v, which holds the string s.
func (n *normalizer) time(form Form, v any, s string) any {
	t, err := time.Parse(layout(form), s)
	var normal [len(microLayout)]byte
	if err == nil && !t.IsZero() && string(t.UTC().AppendFormat(normal[:0], layout(form))) == s {
		return v
	}
	if err == nil {
		v, err = formatTime(form, t)
	}
	if err != nil {
		return n.fail(true, func() error { return err })
	}
	return v
}

func (n *normalizer) quantity(v any) any {
	text := "?"
	switch v := v.(type) {
	case string:
		text = strings.TrimSpace(v)
	case int64, float64:
		text = numberText(v)
	}
	text, err := CanonicalQuantity(text)
	if err != nil {
		return n.fail(true, func() error { return err })
	}
	if v == text {
		return v
	}
	return text
}

// Arithmetic on a quantity takes time that grows with its digits and its exponent, so both are bounded.
const (
	maxQuantityLength   = 1000
	maxQuantityExponent = 1000
)

var errQuantityRange = errors.New("quantities must have at most 1000 characters, and an exponent between -1000 and 1000")

// CanonicalQuantity returns the shortest text of a quantity, and refuses one that is out of those bounds.
func CanonicalQuantity(text string) (string, error) {
	if len(text) > maxQuantityLength {
		return "", errQuantityRange
	}
	if i := strings.LastIndexAny(text, "eE"); i >= 0 {
		if e, err := strconv.ParseInt(text[i+1:], 10, 64); err == nil && (e > maxQuantityExponent || e < -maxQuantityExponent) {
			return "", errQuantityRange
		}
	}
	q, err := resource.ParseQuantity(text)
	if err != nil {
		return "", err
	}
	return q.String(), nil
}
