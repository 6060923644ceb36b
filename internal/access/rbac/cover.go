package rbac

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
)

// A rule stands for the product of its lists, so a small role can name billions of permissions.
// The comparison gives up after maxSteps, and lists no more than maxMissing.
const (
	maxSteps   = 20_000_000
	maxMissing = 1000
)

var errTooComplex = errors.New("the rules are too many to compare with those that the user holds: this needs the verb escalate or bind")

// uncovered returns what the wanted rules allow and the held ones do not, with one group,
// resource and name, or one path and verb, to a rule.
func uncovered(held, wanted []rbacv1.PolicyRule) ([]rbacv1.PolicyRule, error) {
	c := coverage{}
	for i := range wanted {
		if want := &wanted[i]; !c.done() && len(c.narrow(held, func(r *rbacv1.PolicyRule) bool { return isWildcardFor(r, want) })) == 0 {
			c.resources(held, want)
			c.paths(held, want)
		}
	}
	if c.steps > maxSteps && len(c.missing) == 0 {
		return nil, errTooComplex
	}
	return c.missing, nil
}

// isWildcardFor reports whether a rule allows everything on resources, and that is all that is wanted.
func isWildcardFor(r, want *rbacv1.PolicyRule) bool {
	return len(want.NonResourceURLs)+len(r.ResourceNames) == 0 && has(r.Verbs, "*") && has(r.APIGroups, "*") && has(r.Resources, "*")
}

type coverage struct {
	missing []rbacv1.PolicyRule
	steps   int
}

func (c *coverage) done() bool { return c.steps > maxSteps || len(c.missing) >= maxMissing }

// narrow returns the rules that pass a test on one of their lists.
func (c *coverage) narrow(rules []rbacv1.PolicyRule, keep func(*rbacv1.PolicyRule) bool) (kept []rbacv1.PolicyRule) {
	c.steps++
	for i := range rules {
		r := &rules[i]
		c.steps += len(r.Verbs) + len(r.APIGroups) + len(r.Resources) + len(r.ResourceNames) + len(r.NonResourceURLs)
		if keep(r) {
			kept = append(kept, *r)
		}
	}
	return kept
}

func (c *coverage) resources(held []rbacv1.PolicyRule, want *rbacv1.PolicyRule) {
	for _, apiGroup := range want.APIGroups {
		if c.done() {
			return
		}
		inGroup := c.narrow(held, func(r *rbacv1.PolicyRule) bool { return has(r.APIGroups, apiGroup) })
		for _, resource := range want.Resources {
			if c.done() {
				return
			}
			parent, child, _ := strings.Cut(resource, "/")
			onResource := c.narrow(inGroup, func(r *rbacv1.PolicyRule) bool {
				return has(r.Resources, resource) || child != "" && hasResource(r.Resources, parent, child)
			})
			c.names(onResource, want, rbacv1.PolicyRule{APIGroups: []string{apiGroup}, Resources: []string{resource}})
		}
	}
}

func (c *coverage) names(held []rbacv1.PolicyRule, want *rbacv1.PolicyRule, part rbacv1.PolicyRule) {
	for i := 0; i < max(1, len(want.ResourceNames)) && !c.done(); i++ {
		if len(want.ResourceNames) > 0 {
			part.ResourceNames = want.ResourceNames[i : i+1]
		}
		onName := c.narrow(held, func(r *rbacv1.PolicyRule) bool {
			return len(r.ResourceNames) == 0 || len(part.ResourceNames) > 0 && slices.Contains(r.ResourceNames, part.ResourceNames[0])
		})
		if part.Verbs = c.missingVerbs(onName, want.Verbs); len(part.Verbs) > 0 {
			c.missing = append(c.missing, part)
		}
	}
}

func (c *coverage) paths(held []rbacv1.PolicyRule, want *rbacv1.PolicyRule) {
	for _, path := range want.NonResourceURLs {
		if c.done() {
			return
		}
		onPath := c.narrow(held, func(r *rbacv1.PolicyRule) bool { return hasPath(r.NonResourceURLs, path) })
		for _, verb := range c.missingVerbs(onPath, want.Verbs) {
			c.missing = append(c.missing, rbacv1.PolicyRule{NonResourceURLs: []string{path}, Verbs: []string{verb}})
		}
	}
}

func (c *coverage) missingVerbs(held []rbacv1.PolicyRule, verbs []string) (missing []string) {
	for _, verb := range verbs {
		if c.done() {
			break
		}
		if len(c.narrow(held, func(r *rbacv1.PolicyRule) bool { return has(r.Verbs, verb) })) == 0 {
			missing = append(missing, verb)
			c.steps += maxSteps / (10 * maxMissing) // bounds the message too
		}
	}
	return missing
}

// describe lists the result of uncovered as the reference does, a line for each resource or path.
func describe(missing []rbacv1.PolicyRule) string {
	var lines []string
	verbs := map[string][]string{}
	for _, r := range missing {
		if len(r.NonResourceURLs) > 0 {
			lines = append(lines, fmt.Sprintf("{NonResourceURLs:%.256q, Verbs:%.256q}", r.NonResourceURLs, r.Verbs))
			continue
		}
		subject := fmt.Sprintf("APIGroups:%.256q, Resources:%.256q", r.APIGroups, r.Resources)
		if len(r.ResourceNames) > 0 {
			subject += fmt.Sprintf(", ResourceNames:%.256q", r.ResourceNames)
		}
		verbs[subject] = append(verbs[subject], r.Verbs...)
	}
	for subject, list := range verbs {
		lines = append(lines, fmt.Sprintf("{%s, Verbs:%.256q}", subject, list))
	}
	slices.Sort(lines)
	return strings.Join(slices.Compact(lines), "\n")
}
