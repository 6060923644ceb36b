package cel

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// Rules that have just been compiled remember nothing, so they are the plain way.
func TestMemoChangesNoAnswer(t *testing.T) {
	root := mustParse(t, `{type: object, properties: {spec: {type: object, properties: {
		a: {type: integer, x-kubernetes-validations: [{rule: self != 2}, {rule: self >= oldSelf}, {rule: self != 1 || self > oldSelf}]},
		l: {type: array, items: {type: integer, x-kubernetes-validations: [`+strings.Repeat("{rule: 6 / self > 2}, ", memoRules)+`]}}}}}}`)
	r := rand.New(rand.NewPCG(7, 8))
	random := func() map[string]any {
		number := func() any { return []any{int64(0), int64(1), int64(2), int64(3), 1.0, 3.0}[r.IntN(6)] }
		return map[string]any{"spec": map[string]any{"a": number(), "l": []any{number()}[:r.IntN(2)]}}
	}
	warm := Compile(root)
	for range 1000 {
		object := random()
		old := []map[string]any{nil, object, object, random()}[r.IntN(4)]
		errs, warnings := warm.Validate(t.Context(), object, old)
		wantErrs, wantWarnings := Compile(root).Validate(t.Context(), object, old)
		if !slices.Equal(lines(errs), lines(wantErrs)) || !slices.Equal(warnings, wantWarnings) {
			t.Fatalf("%v after %v: got %v, %q; want %v, %q", object, old, errs, warnings, wantErrs, wantWarnings)
		}
	}
	if len(warm.root().properties[0].memo.costs) == 0 {
		t.Error("nothing was remembered")
	}
}
