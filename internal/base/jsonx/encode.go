package jsonx

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Append encodes v with sorted keys, in the bytes that encoding/json would give, but that a nil
// map or slice is empty, not null, and that zero has no sign. It does not panic on other Go
// types, which a plugin may have put in: they go through encoding/json, or become null.
func Append(dst []byte, v any) []byte {
	switch v := v.(type) {
	case string:
		return AppendString(dst, v)
	case map[string]any:
		return appendMap(dst, v, false)
	case []any:
		dst = append(dst, '[')
		for i, item := range v {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = Append(dst, item)
		}
		return append(dst, ']')
	case int64:
		return strconv.AppendInt(dst, v, 10)
	case bool:
		return strconv.AppendBool(dst, v)
	case float64:
		return appendFloat(dst, v)
	case nil:
		return append(dst, "null"...)
	case Raw:
		return append(dst, v...)
	}
	value, _ := convert(v)
	return Append(dst, value)
}

// AppendObject writes an API object's canonical form: apiVersion, kind and metadata first, and all else sorted.
func AppendObject(dst []byte, object map[string]any) []byte {
	return appendMap(dst, object, true)
}

func appendMap(dst []byte, object map[string]any, headerFirst bool) []byte {
	members := make([]member, 0, 12)
	if len(object) > cap(members) {
		members = make([]member, 0, len(object))
	}
	for key, value := range object {
		members = append(members, member{key, value})
	}
	if headerFirst {
		slices.SortFunc(members, byHeaderThenKey)
	} else if len(members) > 1 {
		slices.SortFunc(members, byKey)
	}
	dst = append(dst, '{')
	for i, m := range members {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = append(AppendString(dst, m.key), ':')
		dst = Append(dst, m.value)
	}
	return append(dst, '}')
}

func byKey(a, b member) int { return strings.Compare(a.key, b.key) }

func byHeaderThenKey(a, b member) int {
	switch inA, inB := IsHeader(a.key), IsHeader(b.key); {
	case inA == inB:
		return byKey(a, b)
	case inA:
		return -1
	}
	return 1
}

// IsHeader reports whether key is one of the three that every API object has.
func IsHeader(key string) bool { return key == "apiVersion" || key == "kind" || key == "metadata" }

func appendFloat(dst []byte, f float64) []byte {
	switch size := math.Abs(f); {
	case size == 0:
		return append(dst, '0') // -0 would be read back as 0, and then look like a change
	case math.IsNaN(f) || math.IsInf(f, 0):
		return append(dst, "null"...)
	case size >= 1e-6 && size < 1e21:
		return strconv.AppendFloat(dst, f, 'f', -1, 64)
	}
	dst = strconv.AppendFloat(dst, f, 'e', -1, 64)
	if n := len(dst); string(dst[n-4:n-1]) == "e-0" {
		dst = append(dst[:n-2], dst[n-1])
	}
	return dst
}

// verbatim has a 1 at each ASCII byte that stands for itself in a string literal.
const verbatim = "0000000000000000" + "0000000000000000" + "1101110111111111" + "1111111111110101" +
	"1111111111111111" + "1111111111110111" + "1111111111111111" + "1111111111111111"

// AppendString appends s as a JSON string. Bytes that are not UTF-8 become U+FFFD.
func AppendString(dst []byte, s string) []byte {
	dst = append(dst, '"')
	start := 0
	for i := 0; i < len(s); {
		if c := s[i]; c < utf8.RuneSelf && verbatim[c] == '1' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		if size == 1 || r == '\u2028' || r == '\u2029' {
			dst = appendEscape(append(dst, s[start:i]...), r)
			start = i + size
		}
		i += size
	}
	return append(append(dst, s[start:]...), '"')
}

func appendEscape(dst []byte, r rune) []byte {
	if r < utf8.RuneSelf {
		if i := strings.IndexByte("\"\\\b\f\n\r\t", byte(r)); i >= 0 {
			return append(dst, '\\', `"\bfnrt`[i])
		}
	}
	const hex = "0123456789abcdef"
	return append(dst, '\\', 'u', hex[r>>12&15], hex[r>>8&15], hex[r>>4&15], hex[r&15])
}
