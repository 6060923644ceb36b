// Package cel compiles, prices and evaluates the CEL rules of a structural
// schema (x-kubernetes-validations) as kube-apiserver does. It needs no server.
//
// [Check] says whether a CustomResourceDefinition with these rules would be
// accepted, [Estimate] says what they cost, and [Compile] returns them ready to
// validate objects. All three share the compiled expressions of the process.
package cel

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/object/celenv"
	"github.com/coracle-k8s/coracle/schema"
)

// Rules are the rules of a resource's schema. They are safe for concurrent use,
// and a nil *Rules accepts everything.
type Rules struct {
	root func() *node
}

// Compile returns the rules of a resource's schema, or nil if it has none.
// Each is compiled at first use; one that does not compile refuses the values it applies to.
func Compile(root *schema.Schema) *Rules { return Release(release.Default()).Compile(root) }

// Compile is [Compile] for this release.
func (r Release) Compile(root *schema.Schema) *Rules {
	if !hasRules(root) {
		return nil
	}
	return &Rules{sync.OnceValue(func() *node { return r.newNode(root, true, r.types()) })}
}

func hasRules(s *schema.Schema) bool {
	if s == nil {
		return false
	}
	for _, p := range s.Properties {
		if hasRules(p) {
			return true
		}
	}
	return len(s.Rules) > 0 || hasRules(s.Items) || hasRules(s.AdditionalProperties)
}

// A node is a part of a schema with rules at or below it.
type node struct {
	schema *schema.Schema
	self   *celenv.Type // nil if the node has no rules of its own
	rules  []*rule

	name          string  // among its parent's properties
	properties    []*node // by name
	items, values *node

	count int   // of the rules at and below it
	memo  *memo // on a field of the root that has many
}

// newNode returns nil if there are no rules.
func (r Release) newNode(s *schema.Schema, root bool, types celenv.Types) *node {
	if s == nil {
		return nil
	}
	var properties []*node
	for name, p := range s.Properties {
		if child := r.newNode(p, false, types); child != nil {
			child.name = name
			if root && child.count >= memoRules {
				child.memo = &memo{}
			}
			properties = append(properties, child)
		}
	}
	items, values := r.newNode(s.Items, false, types), r.newNode(s.AdditionalProperties, false, types)
	if len(s.Rules) == 0 && properties == nil && items == nil && values == nil {
		return nil
	}
	slices.SortFunc(properties, func(a, b *node) int { return strings.Compare(a.name, b.name) })
	n := &node{schema: s, properties: properties, items: items, values: values}
	n.count = len(s.Rules)
	for _, child := range append([]*node{items, values}, properties...) {
		if child != nil {
			n.count += child.count
		}
	}
	if len(s.Rules) > 0 {
		n.self = types.Of(s, root)
	}
	for _, declared := range s.Rules {
		n.rules = append(n.rules, r.newRule(declared, n.self))
	}
	return n
}

func sortedKeys(m map[string]any) []string {
	keys := slices.AppendSeq(make([]string, 0, len(m)), maps.Keys(m))
	slices.Sort(keys)
	return keys
}
