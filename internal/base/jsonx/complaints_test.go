package jsonx

import (
	"slices"
	"testing"
)

func TestInOrder(t *testing.T) {
	for _, tc := range []struct {
		name, text    string
		unknown, want []string
	}{
		{"findings follow the text", `{"z": 1, "a": 1, "a": 2, "b": [{}, {"y": 1}]}`, []string{"b[1].y", "z"},
			[]string{`unknown field "z"`, `duplicate field "a"`, `unknown field "b[1].y"`}},
		{"nothing is repeated at or below an unknown field", `{"z":{"a":1,"a":2},"z":1}`, []string{"z"}, []string{`unknown field "z"`}},
		{"keys are unescaped", `{"\u007a":1,"a":1}`, []string{"a", "z"}, []string{`unknown field "z"`, `unknown field "a"`}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			_, complaints, err := DecodeStrict([]byte(tc.text))
			for i, path := range complaints {
				complaints[i] = DuplicateField(path)
			}
			if got, rest := InOrder([]byte(tc.text), complaints, tc.unknown); err != nil || rest != nil || !slices.Equal(got, tc.want) {
				t.Errorf("InOrder(%s) = %q, %q (%v), want %q", tc.text, got, rest, err, tc.want)
			}
		})
	}
}
