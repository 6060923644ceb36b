package celenv

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/cel-go/common/types"

	"github.com/coracle-k8s/coracle/internal/base/release"
)

func TestCollectionsThatHoldThemselvesManyTimesAreNotRead(t *testing.T) {
	grown := func(start, step string) string {
		return "[dyn(" + start + ")]" + strings.Repeat(".map(x, dyn("+step+"))", 40)
	}
	text := "'" + strings.Repeat("a", 1000) + "'"
	nested, long := grown(text, "[x, x]"), grown("['']", "x + x")
	self := sampleType()
	vars := variables{Self: self.NativeToValue(sampleValue())}
	eval := func(expression string) (any, error) {
		p, err := Compile(expression, RuleScope(self, false), release.All()[0], Stored)
		if err != nil {
			t.Fatal(err)
		}
		result, _, err := p.Eval(t.Context(), vars)
		return result, err
	}
	for value, uses := range map[string][]string{
		nested: {"x == x", "x != x", "x in [x]", "x in dyn([x])", "[x, x].distinct() == []", "sets.contains([x], [x])",
			"[x].flatten(50).size() > 0", "optional.of(x) == optional.of(x)", "size(self.texts + [x]) > 0"},
		grown(text, "{'a': x, 'b': x}"):                 {"x == x"},
		grown(text, "[optional.of(x), optional.of(x)]"): {"x == x", "[x].indexOf(x) == 0"},
		long: {"true"}, grown(text, "x + x"): {"true"},
	} {
		for _, use := range uses {
			if _, err := eval(value + ".all(x, " + use + ")"); !errors.Is(err, ErrCostLimit) {
				t.Errorf("%s on ...%s: got %v, want the cost limit", use, value[len(value)-40:], err)
			}
		}
	}
	if got, err := eval("[self.rows].map(x, [x, x]).all(x, x == x && x in [x] && dyn(1) in dyn([1]))"); got != types.True {
		t.Errorf("small collections: got %v, %v, want true", got, err)
	}
}
