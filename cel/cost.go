package cel

import (
	"cmp"
	"slices"
	"sort"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/object/celenv"
	"github.com/coracle-k8s/coracle/schema"
)

// A Cost is what one expression may cost, by the bounds of its schema.
type Cost struct {
	// Field is the value that the rule is on, such as "spec.ports[*]". It is empty for the root.
	Field string
	// Expression is a rule, or with Message set a messageExpression.
	Expression string
	Message    bool
	// Estimate is what counts against [RuleBudget] and [SchemaBudget]. It is
	// the greatest uint64 or thereabouts if it depends on a size that no schema can bound.
	Estimate uint64
	// Err says why the expression does not compile. It then has no Estimate.
	Err error
	// Remedies are set if the Estimate is over [RuleBudget]. Each alone would make it fit.
	Remedies []Remedy
}

// A Remedy is to set some bounds, mostly just one, to the same number.
type Remedy struct {
	Bounds []Bound
	// Max is the greatest number that fits.
	Max int64
}

// A Bound is a keyword that limits the size of a list, a map or a string.
type Bound struct {
	Field   string // such as "spec.ports[*].name"
	Keyword string // maxItems, maxProperties or maxLength
	Current *int64 // nil if the schema does not set it
}

// Estimate returns the costs of a schema's expressions, the greatest first.
func Estimate(root *schema.Schema) []Cost { return Release(release.Default()).Estimate(root) }

// Estimate is [Estimate] for this release.
func (r Release) Estimate(root *schema.Schema) []Cost {
	top := site{node: r.newNode(root, true, r.types())}
	if top.node == nil {
		return nil
	}
	fields := map[*schema.Schema]string{}
	nameFields(root, nil, fields)
	var costs []Cost
	var visit func(site)
	visit = func(s site) {
		for _, each := range s.rules {
			costs = append(costs, pricing{r, s, each.Rule, false, s.node == top.node, fields}.costs()...)
		}
		for _, child := range s.children() {
			visit(child)
		}
	}
	visit(top)
	slices.SortStableFunc(costs, func(a, b Cost) int { return cmp.Compare(b.Estimate, a.Estimate) })
	return costs
}

func nameFields(s *schema.Schema, path *field.Path, names map[*schema.Schema]string) {
	if s == nil {
		return
	}
	names[s] = ""
	if path != nil {
		names[s] = path.String()
	}
	for name, p := range s.Properties {
		nameFields(p, path.Child(name), names)
	}
	nameFields(s.Items, path.Key("*"), names)
	nameFields(s.AdditionalProperties, path.Key("*"), names)
}

// boundOf returns the keyword that limits a node's size, and its place in the node.
func boundOf(s *schema.Schema) (keyword string, limit **int64) {
	switch s.Type {
	case "array":
		return "maxItems", &s.MaxItems
	case "object":
		return "maxProperties", &s.MaxProperties
	default:
		return "maxLength", &s.MaxLength
	}
}

// A pricing prices one expression of a rule, under its schema's bounds or under others.
type pricing struct {
	release Release
	site    site
	rule    schema.Rule
	message bool
	root    bool
	fields  map[*schema.Schema]string
}

func (p pricing) costs() []Cost {
	costs := []Cost{p.cost(p.rule.Rule)}
	p.message = true
	if p.rule.MessageExpression != "" && costs[0].Err == nil {
		costs = append(costs, p.cost(p.rule.MessageExpression))
	}
	return costs
}

func (p pricing) cost(text string) Cost {
	c := Cost{Field: p.fields[p.site.schema], Expression: text, Message: p.message}
	var program *celenv.Program
	if program, c.Estimate, c.Err = p.price(p.site); c.Estimate > RuleBudget {
		c.Remedies = p.remedies(program)
	}
	return c
}

func (p pricing) price(s site) (*celenv.Program, uint64, error) {
	if !s.self.Visible() {
		return nil, 0, errNoType
	}
	compiled := p.release.newRule(p.rule, s.self).compile(celenv.New, celenv.New)
	switch {
	case p.message && compiled.message != nil:
		return compiled.message, compiled.message.Estimate, nil
	case p.message || compiled.test == nil:
		return nil, 0, cmp.Or(compiled.testErr, compiled.messageErr, errNoRule)
	}
	return compiled.test, celenv.Multiply(compiled.test.Estimate, s.occurrences()), nil
}

// remedies tries each node whose size is part of the price. If none is enough alone,
// it tries those without a bound together, and then all.
func (p pricing) remedies(program *celenv.Program) (found []Remedy) {
	var drivers []*schema.Schema
	if !p.message {
		for _, outer := range p.site.within {
			drivers = append(drivers, outer.schema)
		}
	}
	for _, t := range program.Sized(p.site.self) {
		if _, declared := p.fields[t.Schema]; declared {
			drivers = append(drivers, t.Schema)
		}
	}
	bounded := func(s *schema.Schema) bool { return p.bound(s).Current != nil }
	open := slices.DeleteFunc(slices.Clone(drivers), bounded)
	for _, s := range open {
		found = append(found, p.remedy(s)...)
	}
	if len(found) == 0 && len(open) > 1 {
		found = p.remedy(open...)
	}
	if len(found) > 0 {
		return found
	}
	for _, s := range drivers {
		if bounded(s) {
			found = append(found, p.remedy(s)...)
		}
	}
	if len(found) == 0 && len(drivers) > 1 {
		found = p.remedy(drivers...)
	}
	return found
}

func (p pricing) bound(s *schema.Schema) Bound {
	keyword, limit := boundOf(s)
	return Bound{p.fields[s], keyword, *limit}
}

// remedy finds the greatest bound that fits, if even 1 does, by bisection: cost never falls as a bound rises.
func (p pricing) remedy(nodes ...*schema.Schema) []Remedy {
	const ceiling = 1<<31 - 1
	tooDear := func(n int) bool {
		_, cost, err := p.price(p.withBound(nodes, int64(n)))
		return err != nil || cost > RuleBudget
	}
	if tooDear(1) {
		return nil
	}
	r := Remedy{Max: int64(sort.Search(ceiling, tooDear) - 1)}
	for _, s := range nodes {
		r.Bounds = append(r.Bounds, p.bound(s))
	}
	return []Remedy{r}
}

// withBound returns the site as it would be if the given nodes had the bound n.
func (p pricing) withBound(nodes []*schema.Schema, n int64) site {
	shallow := func(s *schema.Schema) *schema.Schema {
		c := &schema.Schema{ // all that prices depend on
			Type: s.Type, Format: s.Format, Enum: s.Enum, Default: s.Default, Required: s.Required,
			IntOrString: s.IntOrString, EmbeddedResource: s.EmbeddedResource,
			MaxItems: s.MaxItems, MaxProperties: s.MaxProperties, MaxLength: s.MaxLength,
		}
		if slices.Contains(nodes, s) {
			_, limit := boundOf(c)
			*limit = &n
		}
		return c
	}
	var deep func(*schema.Schema) *schema.Schema
	deep = func(s *schema.Schema) *schema.Schema {
		if s == nil {
			return nil
		}
		c := shallow(s)
		c.Items, c.AdditionalProperties, c.Properties = deep(s.Items), deep(s.AdditionalProperties), map[string]*schema.Schema{}
		for name, property := range s.Properties {
			c.Properties[name] = deep(property)
		}
		return c
	}
	changed := site{node: &node{self: p.release.types().Of(deep(p.site.schema), p.root)}}
	for _, outer := range p.site.within {
		changed.within = append(changed.within, site{node: &node{schema: shallow(outer.schema)}})
	}
	return changed
}
