package podsecurity

import (
	"maps"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// A subject is a pod being checked, and what has been found.
type subject struct {
	spec, annotations object
	containers        []object
	version           int
	found             violations
}

func newSubject(pod object, version int) *subject {
	spec := jsonx.Map(pod, "spec")
	return &subject{
		spec: spec, annotations: jsonx.Map(pod, "metadata", "annotations"), version: version,
		containers: slices.Concat(jsonx.Maps(spec, "initContainers"), jsonx.Maps(spec, "containers"), jsonx.Maps(spec, "ephemeralContainers")),
	}
}

// report records a violation, if there is anything to say of it.
func (p *subject) report(reason string, details ...string) {
	if details = slices.DeleteFunc(details, func(d string) bool { return d == "" }); len(details) > 0 {
		p.found = append(p.found, violation{reason, strings.Join(details, "; ")})
	}
}

// where returns the names of the containers of which something is true.
func (p *subject) where(wrong func(container object) bool) (names []string) {
	for _, c := range p.containers {
		if wrong(c) {
			names = append(names, jsonx.String(c, "name"))
		}
	}
	return names
}

// setters says whose securityContext is wrong, as in `pod and containers "a", "b"`, or is empty.
func (p *subject) setters(wrong func(context object) bool) string {
	var who []string
	if wrong(jsonx.Map(p.spec, "securityContext")) {
		who = append(who, "pod")
	}
	if names := p.where(func(c object) bool { return wrong(jsonx.Map(c, "securityContext")) }); names != nil {
		who = append(who, containers(names))
	}
	return strings.Join(who, " and ")
}

// unset is setters for a field that either the pod or each container must set.
func (p *subject) unset(path ...string) string {
	path = append([]string{"securityContext"}, path...)
	names := p.where(func(c object) bool { return jsonx.Get(c, path...) == nil && jsonx.Get(p.spec, path...) == nil })
	if names == nil {
		return ""
	}
	return "pod or " + containers(names)
}

// must is a sentence about who, and empty if who is.
func must(who, what string) string {
	if who == "" {
		return ""
	}
	return who + " " + what
}

func containers(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return plural(len(names), "container ", "containers ") + quoted(names)
}

func quoted(words []string) string { return `"` + strings.Join(words, `", "`) + `"` }

func plural(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// A set gathers the values that are wrong.
type set map[string]bool

// note adds a value if it is wrong, and returns whether it is.
func (s set) note(value string, wrong bool) bool {
	if wrong {
		s[value] = true
	}
	return wrong
}

func (s set) sorted() []string { return slices.Sorted(maps.Keys(s)) }

// anyOf calls wrong for every item, unlike slices.ContainsFunc, so that all are noted.
func anyOf[T any](items []T, wrong func(T) bool) (found bool) {
	for _, item := range items {
		found = wrong(item) || found
	}
	return found
}
