package policy

import (
	"fmt"
	"sync"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/plugins/match"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// An index holds the policies that have bindings, by name, as of one state of the two resources.
type index struct {
	changed [2]int64
	bound   []bound
}

type bound struct {
	*policy
	bindings []*binding
}

type policy struct {
	name     string
	criteria match.Criteria
	// lenient lets a request pass if the policy cannot be evaluated.
	lenient bool
	// reinvoke asks a mutating policy again in a second round.
	reinvoke  bool
	paramKind *schema.GroupVersionKind
	checks    func() *checks // compiled when a request first matches
}

type binding struct {
	name, policy string
	criteria     match.Criteria
	actions      []string
	params       *paramRef
}

type paramRef struct {
	namespace, name string
	selector        labels.Selector // nil selects all
	required        bool
}

// current returns the index of a snapshot. Two requests may both build it; neither waits for the other.
func (p *plugin) current(s *store.Snapshot) (*index, error) {
	changed := [2]int64{s.Changed(p.storedPolicies()), s.Changed(p.storedBindings())}
	if x := p.index.Load(); x != nil && x.changed == changed {
		return x, nil
	}
	bindings := map[string][]*binding{}
	for e := range s.Range(p.storedBindings(), "", storage.Key{}) {
		b, err := remembered(e, p.release, readBinding)
		if err != nil {
			return nil, err
		}
		bindings[b.policy] = append(bindings[b.policy], b)
	}
	x := &index{changed: changed}
	for e := range s.Range(p.storedPolicies(), "", storage.Key{}) {
		if len(bindings[e.Key.Name]) == 0 {
			continue
		}
		definition, err := remembered(e, p.release, p.readPolicy)
		if err != nil {
			return nil, err
		}
		x.bound = append(x.bound, bound{definition, bindings[e.Key.Name]})
	}
	p.index.Store(x)
	return x, nil
}

type memoKey[T any] struct{ minor int }

// remembered reads an entry's spec once, so that a change to one policy does not compile the others again.
func remembered[T any](e *store.Entry, r release.Release, read func(name string, spec map[string]any) T) (T, error) {
	return store.Memo(e, memoKey[T]{r.Minor}, func() (none T, err error) {
		object, err := jsonx.DecodeObject(e.Data)
		if err != nil {
			return none, fmt.Errorf("reading %s %q: %w", e.Key.Resource, e.Key.Name, err)
		}
		return read(e.Key.Name, jsonx.Map(object, "spec")), nil
	})
}

func (p *plugin) readPolicy(name string, spec map[string]any) *policy {
	read := &policy{
		name: name, criteria: match.CriteriaOf(jsonx.Map(spec, "matchConstraints")), lenient: spec["failurePolicy"] == "Ignore",
		reinvoke: spec["reinvocationPolicy"] == "IfNeeded", checks: sync.OnceValue(func() *checks { return compile(p.release, spec) }),
	}
	if params := jsonx.Map(spec, "paramKind"); params != nil {
		read.paramKind = new(schema.FromAPIVersionAndKind(jsonx.String(params, "apiVersion"), jsonx.String(params, "kind")))
	}
	return read
}

func readBinding(name string, spec map[string]any) *binding {
	b := &binding{
		name: name, policy: jsonx.String(spec, "policyName"),
		criteria: match.CriteriaOf(jsonx.Map(spec, "matchResources")), actions: jsonx.Strings(spec, "validationActions"),
	}
	if len(b.criteria.Rules) == 0 { // it narrows its policy by nothing
		all := []string{"*"}
		b.criteria.Rules = []match.Rule{{Operations: all, Groups: all, Versions: all, Resources: []string{"*/*"}}}
	}
	if ref := jsonx.Map(spec, "paramRef"); ref != nil {
		b.params = &paramRef{
			namespace: jsonx.String(ref, "namespace"), name: jsonx.String(ref, "name"),
			selector: match.SelectorOf(jsonx.Map(ref, "selector")), required: ref["parameterNotFoundAction"] == "Deny",
		}
	}
	return b
}
