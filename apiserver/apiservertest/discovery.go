package apiservertest

import (
	"errors"
	"slices"

	apidiscovery "k8s.io/api/apidiscovery/v2"
)

// A servedResource is a resource or a subresource in one version.
type servedResource struct {
	group, resource, subresource string
	kind                         string // empty for a subresource
	namespaced                   bool
	verbs                        []string
}

// isNamed takes a plural with or without its group.
func (r *servedResource) isNamed(name string) bool {
	return name == r.resource || name == r.resource+"."+r.group
}

// discover lists what the server serves. The list is not complete if an extension server has not answered.
func (e *Env) discover() (resources []servedResource, complete bool, err error) {
	var core, others apidiscovery.APIGroupDiscoveryList
	if err := errors.Join(e.get("/api", &core), e.get("/apis", &others)); err != nil {
		return nil, false, err
	}
	complete = true
	for _, group := range slices.Concat(core.Items, others.Items) {
		for _, version := range group.Versions {
			complete = complete && version.Freshness != apidiscovery.DiscoveryFreshnessStale
			for _, r := range version.Resources {
				served := servedResource{group: group.Name, resource: r.Resource, namespaced: r.Scope == apidiscovery.ScopeNamespace, verbs: r.Verbs}
				if r.ResponseKind != nil {
					served.kind = r.ResponseKind.Kind
				}
				resources = append(resources, served)
				for _, sub := range r.Subresources {
					served.subresource, served.kind, served.verbs = sub.Subresource, "", sub.Verbs
					resources = append(resources, served)
				}
			}
		}
	}
	return resources, complete, nil
}
