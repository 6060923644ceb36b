// Package match decides which webhooks and policies a request concerns, and
// shows them the request at the version that they ask for. It also compiles and evaluates
// their CEL expressions about it: matchConditions, and the rest of a policy.
package match

import (
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// Group is the API group of webhook configurations and policies.
const Group = "admissionregistration.k8s.io"

// A Rule names operations on resources. "*" stands for any.
type Rule struct {
	Operations, Groups, Versions, Resources []string
	Names                                   []string // empty means any
	Scope                                   string
}

// RulesOf reads a list of rules.
func RulesOf(list []map[string]any) []Rule {
	rules := make([]Rule, len(list))
	for i, r := range list {
		rules[i] = Rule{
			Operations: jsonx.Strings(r, "operations"), Groups: jsonx.Strings(r, "apiGroups"), Versions: jsonx.Strings(r, "apiVersions"),
			Resources: jsonx.Strings(r, "resources"), Names: jsonx.Strings(r, "resourceNames"), Scope: jsonx.String(r, "scope"),
		}
	}
	return rules
}

func has(list []string, value string) bool {
	return slices.Contains(list, value) || slices.Contains(list, "*")
}

func (rule *Rule) matches(r *admission.Request, resource schema.GroupVersionResource) bool {
	if rule.Scope == "Namespaced" && r.Namespace == "" || rule.Scope == "Cluster" && r.Namespace != "" {
		return false
	}
	return has(rule.Operations, string(r.Operation)) && has(rule.Groups, resource.Group) && has(rule.Versions, resource.Version) &&
		(len(rule.Names) == 0 || slices.Contains(rule.Names, r.Name)) &&
		slices.ContainsFunc(rule.Resources, func(pattern string) bool {
			name, sub, _ := strings.Cut(pattern, "/")
			return (name == "*" || name == resource.Resource) && (sub == "*" || sub == r.Subresource)
		})
}

// Criteria say which requests a webhook, a policy or a binding is for.
type Criteria struct {
	Rules, Exclude []Rule
	// Exact leaves out requests through other versions and groups of a rule's resource.
	Exact              bool
	Namespaces, Labels labels.Selector // nil selects all
}

// CriteriaOf reads a defaulted webhook, or the matchConstraints or matchResources of a policy or binding.
func CriteriaOf(object map[string]any) Criteria {
	return Criteria{
		Rules:      RulesOf(append(jsonx.Maps(object, "rules"), jsonx.Maps(object, "resourceRules")...)),
		Exclude:    RulesOf(jsonx.Maps(object, "excludeResourceRules")),
		Exact:      jsonx.String(object, "matchPolicy") == "Exact",
		Namespaces: SelectorOf(jsonx.Map(object, "namespaceSelector")),
		Labels:     SelectorOf(jsonx.Map(object, "objectSelector")),
	}
}

// A Matcher matches one request, in one state of the server.
type Matcher struct {
	Request  *admission.Request
	Snapshot *store.Snapshot
	Registry *registry.Registry
}

// Exempt reports whether a request is about webhooks or policies themselves.
// None of them sees it, so that a broken one can always be removed.
func Exempt(r *admission.Request) bool { return r.Resource.Group == Group }

// Reviews are the resources by which one asks who somebody is, or what they may do.
func Reviews() []schema.GroupResource {
	const who, what = "authentication.k8s.io", "authorization.k8s.io"
	return []schema.GroupResource{
		{Group: who, Resource: "selfsubjectreviews"}, {Group: who, Resource: "tokenreviews"},
		{Group: what, Resource: "localsubjectaccessreviews"}, {Group: what, Resource: "selfsubjectaccessreviews"},
		{Group: what, Resource: "selfsubjectrulesreviews"}, {Group: what, Resource: "subjectaccessreviews"},
	}
}

// IsReview reports whether a request is for one of the [Reviews].
func IsReview(r *admission.Request) bool {
	return slices.Contains(Reviews(), r.Resource.GroupResource())
}

// Match returns the resource as which the request meets the criteria, if it does.
// Without any Rules it does not: a binding without them should be given one of all "*".
func (m *Matcher) Match(c *Criteria) (as schema.GroupVersionResource, ok bool, err error) {
	if as, ok = m.byRules(c.Rules, c.Exact); !ok || !m.byLabels(c.Labels) {
		return as, false, nil
	}
	if _, excluded := m.byRules(c.Exclude, c.Exact); excluded {
		return as, false, nil
	}
	ok, err = m.byNamespace(c.Namespaces)
	return as, ok, err
}

func (m *Matcher) byRules(rules []Rule, exact bool) (schema.GroupVersionResource, bool) {
	r := m.Request
	for i := range rules {
		if rules[i].matches(r, r.Resource) {
			return r.Resource, true
		}
	}
	resource := m.resource()
	if exact || resource == nil {
		return r.Resource, false
	}
	for i := range rules {
		for _, view := range resource.Equivalents() {
			other := view.Resource.GroupResource().WithVersion(view.Version.Name)
			if other != r.Resource && offers(view, r.Subresource) && rules[i].matches(r, other) {
				return other, true
			}
		}
	}
	return r.Resource, false
}

func offers(view *registry.View, subresource string) bool {
	v := view.Version
	return subresource == "" || subresource == "status" && v.Status || subresource == "scale" && v.Scale != nil || view.Subresource(subresource) != nil
}

func (m *Matcher) resource() *registry.Resource {
	return m.Registry.Find(m.Snapshot, m.Request.Resource.Group, m.Request.Resource.Resource)
}

func (m *Matcher) byLabels(selector labels.Selector) bool {
	selects := func(object map[string]any) bool {
		return object["metadata"] != nil && selector.Matches(labelsOf(object))
	}
	return selector == nil || selects(m.Request.Object) || selects(m.Request.OldObject)
}

func (m *Matcher) byNamespace(selector labels.Selector) (bool, error) {
	r := m.Request
	name := NamespaceOf(r)
	switch {
	case selector == nil, name == "" && !isNamespace(r):
		return true, nil
	case isNamespace(r) && r.Subresource == "" && r.Object != nil:
		return selector.Matches(labelsOf(r.Object)), nil
	}
	namespace := m.Snapshot.Get(storage.Key{Resource: "namespaces", Name: name})
	if namespace == nil {
		return false, apierrors.NewNotFound(schema.GroupResource{Resource: "namespaces"}, name)
	}
	return selector.Matches(namespace.Labels()), nil
}

func isNamespace(r *admission.Request) bool {
	return r.Resource.Group == "" && r.Resource.Resource == "namespaces"
}

// NamespaceOf is the namespace that webhooks and policies are told: for a Namespace, its own name.
func NamespaceOf(r *admission.Request) string {
	if isNamespace(r) {
		return r.Name
	}
	return r.Namespace
}

// SelectorOf reads a validated LabelSelector. It returns nil for one that selects all.
func SelectorOf(object map[string]any) labels.Selector {
	if len(object) == 0 {
		return nil
	}
	selector, err := rule.Of(object).Selector()
	if err != nil {
		return labels.Nothing()
	}
	return selector
}

func labelsOf(object map[string]any) labels.Set {
	return rule.Of(object).At("metadata", "labels").LabelSet()
}
