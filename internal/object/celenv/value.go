package celenv

import (
	"encoding/base64"
	"time"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/coracle-k8s/coracle/internal/base/formats"
)

// NativeToValue wraps a JSON value of this type without copying it. A value
// that does not fit becomes an error, which an expression meets only if it reads it.
func (t *Type) NativeToValue(v any) ref.Val {
	switch v := v.(type) {
	case ref.Val:
		return v
	case nil:
		if t.Schema.Nullable {
			return types.NullValue
		}
		return types.NewErr("invalid data, got null for schema with nullable=false")
	case string:
		if value := t.fromString(v); value != nil {
			return value
		}
	case int64:
		switch t.kind {
		case intKind, intOrStringKind:
			return types.Int(v)
		case doubleKind:
			return types.Double(v)
		}
	case float64:
		if t.kind == doubleKind {
			return types.Double(v)
		}
	case bool:
		if t.kind == boolKind {
			return types.Bool(v)
		}
	case []any:
		if t.kind == listKind {
			return t.newList(v)
		}
	case map[string]any:
		if t.kind == mapKind || t.kind == objectKind {
			return &object{t, v}
		}
	}
	return t.misfit(v)
}

func (t *Type) misfit(v any) ref.Val {
	switch t.kind {
	case untypedKind:
		return types.DefaultTypeAdapter.NativeToValue(v)
	case intOrStringKind:
		return types.NewErr("invalid data, expected XIntOrString value to be either a string or integer")
	case mapKind, objectKind:
		return types.NewErr("invalid data, expected a map for the provided schema with type=object")
	case listKind:
		return types.NewErr("invalid data, expected an array for the provided schema with type=array")
	case boolKind:
		return types.NewErr("invalid data, expected bool, got %T", v)
	case intKind:
		return types.NewErr("invalid data, expected int, got %T", v)
	case doubleKind:
		return types.NewErr("invalid data, expected float, got %T", v)
	default:
		return types.NewErr("invalid data, expected string, got %T", v)
	}
}

// fromString returns nil if the type is not written as a string.
func (t *Type) fromString(s string) ref.Val {
	switch t.kind {
	case stringKind, intOrStringKind:
		return types.String(s)
	case bytesKind:
		b, err := base64.URLEncoding.DecodeString(s) // not the alphabet that validation asks for
		if err != nil {
			return types.NewErr("Invalid byte formatted string %s: %v", s, err)
		}
		return types.Bytes(b)
	case durationKind:
		d, ok := formats.ParseDuration(s)
		if !ok {
			return types.NewErr("Invalid duration %s: unable to parse %[1]s as duration", s)
		}
		return types.Duration{Duration: d}
	case dateKind:
		day, err := time.Parse(time.DateOnly, s)
		if err != nil {
			return types.NewErr("Invalid date formatted string %s: %v", s, err)
		}
		return types.Timestamp{Time: day}
	case dateTimeKind:
		instant, err := parseDateTime(s)
		if err != nil {
			return types.NewErr("Invalid date-time formatted string %s: %v", s, err)
		}
		return types.Timestamp{Time: instant}
	default:
		return nil
	}
}

// parseDateTime takes a time without a zone as UTC, and no text as the epoch.
func parseDateTime(s string) (time.Time, error) {
	if s == "" {
		return time.Unix(0, 0).UTC(), nil
	}
	if instant, err := time.Parse(time.RFC3339, s); err == nil {
		return instant, nil
	}
	return time.Parse("2006-01-02T15:04:05", s)
}

// timestampOf is CEL's conversion of a string, which later versions of cel-go make stricter than the reference's.
func timestampOf(v ref.Val) ref.Val {
	text, ok := v.(types.String)
	if !ok {
		return types.NewErr("no such overload: timestamp(%s)", v.Type().TypeName())
	}
	instant, err := time.Parse(time.RFC3339, string(text))
	if err != nil {
		return types.NewErr("type conversion error from 'string' to '%s'", types.TimestampType)
	}
	if year := instant.UTC().Year(); year < 1 || year > 9999 {
		return types.NewErr("timestamp overflow")
	}
	return types.Timestamp{Time: instant}
}
