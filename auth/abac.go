package auth

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"golang.org/x/text/unicode/norm"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

const abacVersion = "abac.authorization.kubernetes.io/v1beta1"

// ReadABACFile returns the ABAC authorizer of a file like that of kube-apiserver's
// --authorization-policy-file, which has a JSON policy on each line:
//
//	{"apiVersion": "abac.authorization.kubernetes.io/v1beta1", "kind": "Policy", "spec": {"user": "alice", "namespace": "*", "resource": "pods", "readonly": true}}
//
// An error names the line. An unknown field is an error, since a misspelt "readonly" would allow writes.
func ReadABACFile(path string) (Authorizer, error) {
	p, err := parseFile(path, parsePolicies)
	if err != nil {
		return nil, err
	}
	return p, nil
}

type policy struct {
	user, group                         string
	apiGroup, resource, namespace, path string
	readonly                            bool
}

type policies []policy

func parsePolicies(text []byte) (policies, error) {
	var all policies
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if line = bytes.TrimSpace(line); len(line) == 0 || line[0] == '#' {
			continue
		}
		p, err := parsePolicy(line)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		all = append(all, p)
	}
	return all, nil
}

func parsePolicy(line []byte) (policy, error) {
	// Names are compared byte by byte, so one that was saved with a separate accent would match nobody. An escape stays as it is.
	value, duplicates, err := jsonx.DecodeStrict(norm.NFC.Bytes(line))
	if err != nil {
		return policy{}, fmt.Errorf("want one whole JSON object on each line: %w", err)
	}
	if len(duplicates) > 0 {
		return policy{}, fmt.Errorf("duplicate field %q", duplicates[0])
	}
	object, _ := value.(map[string]any)
	spec := jsonx.Map(object, "spec")
	if object["apiVersion"] != abacVersion || object["kind"] != "Policy" || spec == nil {
		return policy{}, fmt.Errorf(`want {"apiVersion": %q, "kind": "Policy", "spec": {...}}`, abacVersion)
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if name != "apiVersion" && name != "kind" && name != "spec" {
			return policy{}, fmt.Errorf("unknown field %q", name)
		}
	}
	return parsePolicySpec(spec)
}

func parsePolicySpec(spec map[string]any) (p policy, err error) {
	texts := map[string]*string{
		"user": &p.user, "group": &p.group, "apiGroup": &p.apiGroup,
		"resource": &p.resource, "namespace": &p.namespace, "nonResourcePath": &p.path,
	}
	for _, name := range slices.Sorted(maps.Keys(spec)) {
		var ok bool
		switch value, text := spec[name], texts[name]; {
		case name == "readonly":
			if p.readonly, ok = value.(bool); !ok {
				return p, errors.New("spec.readonly must be true or false")
			}
		case text == nil:
			return p, fmt.Errorf("unknown field %q", "spec."+name)
		default:
			if *text, ok = value.(string); !ok {
				return p, fmt.Errorf("spec.%s must be a string", name)
			}
		}
	}
	if p.user == "" && p.group == "" {
		return p, errors.New("the policy has neither a user nor a group")
	}
	if p.user == "*" || p.group == "*" { // everyone, but not the anonymous
		p.user, p.group = "", "system:authenticated"
	}
	return p, nil
}

func (all policies) Authorize(_ context.Context, r *Request) (Decision, error) {
	for i := range all {
		if p := &all[i]; p.appliesTo(&r.User) && p.allows(r) {
			return Decision{Verdict: Allow}, nil
		}
	}
	return Decision{Reason: "No policy matched."}, nil
}

func (p *policy) appliesTo(u *User) bool {
	return (p.user == "" || p.user == u.Name) && (p.group == "" || slices.Contains(u.Groups, p.group))
}

func (p *policy) allows(r *Request) bool {
	if p.readonly && r.Verb != "get" && r.Verb != "list" && r.Verb != "watch" {
		return false
	}
	if r.Resource == "" {
		prefix, open := strings.CutSuffix(p.path, "*")
		return p.path != "" && p.path == r.Path || open && strings.HasPrefix(r.Path, prefix)
	}
	return matches(p.namespace, r.Namespace) && matches(p.resource, r.Resource) && matches(p.apiGroup, r.Group)
}

func matches(pattern, s string) bool { return pattern == "*" || pattern == s }

// RulesFor answers a SelfSubjectRulesReview.
func (all policies) RulesFor(_ context.Context, u *User, namespace string) ([]rbacv1.PolicyRule, error) {
	var rules []rbacv1.PolicyRule
	for _, p := range all {
		if !p.appliesTo(u) {
			continue
		}
		verbs := []string{"*"}
		if p.readonly {
			verbs = []string{"get", "list", "watch"}
		}
		if p.resource != "" && matches(p.namespace, namespace) {
			rules = append(rules, rbacv1.PolicyRule{Verbs: verbs, APIGroups: []string{p.apiGroup}, Resources: []string{p.resource}})
		}
		if p.path != "" {
			rules = append(rules, rbacv1.PolicyRule{Verbs: verbs, NonResourceURLs: []string{p.path}})
		}
	}
	return rules, nil
}
