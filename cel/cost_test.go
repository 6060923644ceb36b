package cel

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/coracle-k8s/coracle/schema"
)

// costlySchema returns a schema with one rule, in up to two lists or maps, with some of its bounds set.
func costlySchema(r *rand.Rand) string {
	bound := func(keyword string) string {
		if r.IntN(2) == 0 {
			return ""
		}
		return fmt.Sprintf("%s: %d, ", keyword, 1+r.IntN(1<<r.IntN(20)))
	}
	rules := []string{
		"self.list.all(x, x.contains(self.text))", "self.list.all(x, self.list.exists_one(y, x == y))",
		"self.map.all(k, self.map[k].matches('^[a-z]+$'))", "self.text.split(',').all(x, x in self.list)",
		"self.list.join(self.text).lowerAscii() != ''", "sets.contains(self.list, self.list) && self.list.isSorted()",
	}
	text := func() string { return "{" + bound("maxLength") + "type: string}" }
	s := fmt.Sprintf(`{type: object, x-kubernetes-validations: [{rule: %q}], properties: {text: %s,
		list: {type: array, %sitems: %s}, map: {type: object, %sadditionalProperties: %s}}}`,
		rules[r.IntN(len(rules))], text(), bound("maxItems"), text(), bound("maxProperties"), text())
	for range r.IntN(3) {
		if r.IntN(2) == 0 {
			s = "{type: array, " + bound("maxItems") + "items: " + s + "}"
		} else {
			s = "{type: object, " + bound("maxProperties") + "additionalProperties: " + s + "}"
		}
	}
	return "{type: object, properties: {spec: " + s + "}}"
}

func TestSuggestedBoundIsTheLargestThatFits(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	accepted := func(text string, bounds []Bound, n int64) bool {
		root, fields := mustParse(t, text), map[*schema.Schema]string{}
		nameFields(root, nil, fields)
		for s, name := range fields {
			for _, b := range bounds {
				if keyword, limit := boundOf(s); b.Field == name && b.Keyword == keyword {
					*limit = &n
				}
			}
		}
		return len(Check(t.Context(), root, nil)) == 0
	}
	tried := 0
	for range 40 {
		text := costlySchema(r)
		cost := Estimate(mustParse(t, text))[0]
		if fits := accepted(text, nil, 0); cost.Err != nil || fits != (cost.Estimate <= RuleBudget) || fits != (len(cost.Remedies) == 0) {
			t.Fatalf("%s\nis accepted: %v, but its cost is %+v", text, fits, cost)
		}
		for _, remedy := range cost.Remedies {
			tried++
			if !accepted(text, remedy.Bounds, remedy.Max) || accepted(text, remedy.Bounds, remedy.Max+1) {
				t.Errorf("%s\n%+v is not the largest bound that fits", text, remedy)
			}
		}
	}
	if tried < 30 {
		t.Errorf("only %d remedies were tried", tried)
	}
}
