package conform

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/schema"
)

func mustParse(t *testing.T, text string) *Entry {
	t.Helper()
	e, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestEqualTextsShareSchemaAndRules(t *testing.T) {
	const text = `{"type":"object","x-kubernetes-validations":[{"rule":"true"}]}`
	a, b := mustParse(t, text), mustParse(t, text)
	if a.Root != b.Root || Rules(a.Root).In(release.Default()) == nil || Rules(a.Root) != Rules(b.Root) {
		t.Error("two parses of one text do not share their schema and rules")
	}
}

func TestTheLeastRecentIsForgotten(t *testing.T) {
	padding := strings.Repeat("x", capacity/4)
	get := func(n int) *Entry { return mustParse(t, fmt.Sprintf(`{"title":"%d%s"}`, n, padding)) }
	used, unused := get(0), get(1)
	for n := 2; n < 5; n++ {
		get(n)
		if get(0) != used {
			t.Fatalf("the schema in use was forgotten for schema %d", n)
		}
	}
	if get(1) == unused {
		t.Error("the unused schema was kept")
	}
}

func TestARefusalHasThePathOfEachCall(t *testing.T) {
	e := mustParse(t, `{"type":"string"}`)
	for _, at := range []string{"first", "second"} {
		errs := e.Check(t.Context(), release.Default(), field.NewPath(at), func() []*schema.Schema { return nil })
		if len(errs) != 1 || errs[0].Field != at+".type" {
			t.Errorf("Check at %s = %v", at, errs)
		}
	}
}

func TestUnknownFormats(t *testing.T) {
	e := mustParse(t, `{"properties":{"a":{"type":"string","format":"z"},"b":{"items":{"type":"string","format":"y"}},
		"c":{"type":"string","format":"z"},"d":{"type":"string","format":"date"},"e":{"type":"integer","format":"x"}}}`)
	if got, want := e.Warnings(release.All()[0]), []string{`unrecognized format "y"`, `unrecognized format "z"`}; !slices.Equal(got, want) {
		t.Errorf("Warnings() = %v, want %v", got, want)
	}
}
