package celenv

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/checker"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/interpreter"

	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/schema"
)

type variables map[string]any

func (v variables) Variable(name string) (any, bool) {
	value, ok := v[name]
	return value, ok
}

func sampleType() *Type {
	text, number := &schema.Schema{Type: "string", MaxLength: new(int64(30))}, &schema.Schema{Type: "integer"}
	listOf := func(n int64, items *schema.Schema) *schema.Schema {
		return &schema.Schema{Type: "array", MaxItems: &n, Items: items}
	}
	objectOf := func(p map[string]*schema.Schema) *schema.Schema { return &schema.Schema{Type: "object", Properties: p} }
	return NewTypes(release.All()[0]).Of(objectOf(map[string]*schema.Schema{
		"n": number, "s": text, "absent": text, "texts": listOf(7, text), "numbers": listOf(11, number),
		"m":    {Type: "object", MaxProperties: new(int64(5)), AdditionalProperties: text},
		"rows": listOf(3, objectOf(map[string]*schema.Schema{"s": text, "texts": listOf(13, text), "absent": text})),
	}), false)
}

func sampleValue() map[string]any {
	return map[string]any{
		"n": int64(2), "s": "a rather long piece of text", "texts": []any{"a", "long enough to count"},
		"numbers": []any{int64(0), int64(1), int64(2)}, "m": map[string]any{"a": "é and twelve more"},
		"rows": []any{map[string]any{"s": "b", "texts": []any{"b", "c"}}, map[string]any{"s": "a", "texts": []any{}}},
	}
}

// generate returns a random expression of a type: B is bool, I int, S string, L a list
// of strings and O an optional string. The first two forms of each are leaves.
func generate(r *rand.Rand, typ byte, depth int) string {
	forms := map[byte][]string{
		'B': {"has(self.absent)", "has(self.m.a)", "<B> && <B>", "<B> || <B>", "!<B>", "<S> == <S>", "<I> != <I>", "<L> == <L>", "<S> < <S>",
			"<S> in <L>", "<S> in ['a', 'b']", "<S> in self.m", "<S>.startsWith(<S>)", "<S>.contains(<S>)", "<S>.matches('^a.*t$')",
			"<L>.all(x, x == <S> || <B>)", "<L>.exists(x, x.endsWith('t'))", "self.m.all(k, v, k != v)", "<L>.exists_one(x, <B>)", "<O>.hasValue()",
			"self.rows.all(r, r.texts.all(x, x != r.s))", "self.rows.all(r, r.texts.exists(x, r.?absent.orValue(x) == r.s))", "<B> ? <B> : <B>"},
		'I': {"self.n", "int('1')", "<I> + <I>", "size(<L>)", "<S>.size()", "self.numbers[self.n]", "self.numbers[self.n - 1]", "<B> ? <I> : <I>", "size(bytes(<S>))"},
		'S': {"self.s", "'a'", "<S> + <S>", "self.m['a']", "self.rows[0].s", "[<S>, <S>][1]", "{'k': <S>}.k", "<B> ? <S> : <S>",
			"<O>.orValue(<S>)", "string(<I>)", "(<B> ? self.rows[0] : self.rows[1]).s", "'%s and so forth'.format([<S>])", "strings.quote(<S>)"},
		'L': {"self.texts", "['a', 'c']", "[<S>]", "<L> + <L>", "<L>.map(x, x + <S>)", "<L>.filter(x, <B>)", "self.rows.map(r, r.s)", "[?<O>]",
			"<L>.transformList(i, x, x)", "<B> ? <L> : <L>"},
		'O': {"self.?absent", "self.?s", "self.m[?<S>]", "self.?rows[0].absent", "<O>.or(<O>)", "<O>.optMap(x, x + <S>)", "<L>.first()", "optional.of(<S>)"},
	}[typ]
	if depth == 0 {
		forms = forms[:2]
	}
	return holes.ReplaceAllStringFunc(forms[r.IntN(len(forms))], func(hole string) string { return "(" + generate(r, hole[1], depth-1) + ")" })
}

var holes = regexp.MustCompile(`<[A-Z]>`)

// schemaSizes gives cel-go's estimator the bounds of a schema, and prices no call.
type schemaSizes struct{ self *Type }

func (s schemaSizes) EstimateSize(n checker.AstNode) *checker.SizeEstimate {
	var path []string
	for _, step := range n.Path() {
		path = append(path, strings.NewReplacer("@items", itemsStep, "@values", valuesStep).Replace(step))
	}
	if len(path) == 0 || s.self.at(path[1:]) == nil {
		return nil
	}
	return &checker.SizeEstimate{Max: s.self.at(path[1:]).maxSize}
}

func (schemaSizes) EstimateCallCost(string, string, *checker.AstNode, []checker.AstNode) *checker.CallEstimate {
	return nil
}

// The reference runs cel-go v0.26, so on CEL's own functions that version is a second opinion.
func TestCostsAreThoseOfCelGo(t *testing.T) {
	self := sampleType()
	scope := RuleScope(self, false)
	base, err := environments[kubernetes33]()
	if err != nil {
		t.Fatal(err)
	}
	env, err := base.cel.Extend(cel.CustomTypeProvider(provider{base.cel.CELTypeProvider(), scope}), cel.VariableDecls(scope.declarations()...),
		cel.CostEstimatorOptions(checker.PresenceTestHasCost(false)), cel.EagerlyValidateDeclarations(true))
	if err != nil {
		t.Fatal(err)
	}
	vars := variables{Self: self.NativeToValue(sampleValue())}
	r := rand.New(rand.NewPCG(1, 2))
	for range 400 {
		text := generate(r, 'B', 3)
		p, err := compile(text, scope, kubernetes33)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		got, cost, err := p.Eval(t.Context(), vars)
		want, wantCost, wantEstimate := askCelGo(t, env, text, self, vars)
		if got != want || cost != wantCost || p.Estimate != wantEstimate {
			t.Errorf("%s = %v, %v, cost %d, estimate %d; want %v, cost %d, estimate %d", text, got, err, cost, p.Estimate, want, wantCost, wantEstimate)
		}
	}
}

func askCelGo(t *testing.T, env *cel.Env, text string, self *Type, vars variables) (result ref.Val, cost, estimate uint64) {
	t.Helper()
	checked, issues := env.Compile(text)
	if issues.Err() != nil {
		t.Fatal(issues.Err())
	}
	worst, err := env.EstimateCost(checked, schemaSizes{self})
	if err != nil {
		t.Fatal(err)
	}
	program, err := env.Program(checked, cel.EvalOptions(cel.OptOptimize, cel.OptTrackCost), cel.CostTrackerOptions(interpreter.PresenceTestHasCost(false)))
	if err != nil {
		t.Fatal(err)
	}
	result, details, err := program.Eval(map[string]any(vars))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return result, *details.ActualCost(), worst.Max
}

func TestRunawaysStop(t *testing.T) {
	scope := NewScope(Fields{"x": types.DynType}, nil)
	vars := variables{"x": map[string]any{"text": strings.Repeat("a", 1<<20), "list": make([]any, 300_000)}}
	for _, text := range []string{
		"x.list.all(a, x.list.all(b, true))",
		"x.list.all(a, x.list.all(b, true)) || true",
		"x.text.replace('a', x.text) == ''",
		"[0, 1, 2, 3, 4, 5].map(i, string(x.text)).join(x.text) == ''",
		fmt.Sprintf("'%%s'.format([[%s0].map(i, x.text)]) == ''", strings.Repeat("0, ", 40)),
		"lists.range(1000000000000).size() > 0",
	} {
		p, err := Compile(text, scope, release.All()[0], Stored)
		if err != nil {
			t.Fatal(err)
		}
		if _, _, err := p.Eval(t.Context(), vars); !errors.Is(err, ErrCostLimit) {
			t.Errorf("%s: got %v, want the cost limit", text, err)
		}
	}
}

func TestCancellation(t *testing.T) {
	p, err := Compile("x.all(a, true)", NewScope(Fields{"x": types.DynType}, nil), release.All()[0], New)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := p.Eval(ctx, variables{"x": make([]any, 1000)}); !errors.Is(err, ErrInterrupted) {
		t.Errorf("got %v, want an interruption", err)
	}
}

func FuzzCompile(f *testing.F) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 10 {
		f.Add(generate(r, 'B', 2))
	}
	f.Add("google.protobuf.Int64Value{value: self.n} in dyn([1])")
	self := sampleType()
	f.Fuzz(func(t *testing.T, text string) {
		p, err := compile(text, RuleScope(self, false), kubernetes35)
		if err == nil {
			_, _, err = p.Eval(t.Context(), variables{Self: self.NativeToValue(sampleValue())})
		}
		if err != nil && strings.Contains(err.Error(), "runtime error") && !strings.Contains(text, "runtime error") {
			t.Errorf("%s: %v", text, err)
		}
	})
}

func TestExponentialExpressionsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"optional.of(1)" + strings.Repeat(".optMap(x, x)", 60): "is too large",
		"[1]" + strings.Repeat(".map(x, {x: x})", 60):          "computed keys",
	} {
		if _, err := Compile(text, NewScope(nil, nil), release.All()[0], New); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
