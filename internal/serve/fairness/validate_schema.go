package fairness

import (
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/storage"
)

func validateSchema(o, _ rule.Value) {
	name, spec := o.At("metadata", "name").Str(), o.At("spec")
	switch precedence := spec.At("matchingPrecedence"); {
	case precedence.Int() <= 0:
		precedence.Invalid("must be a positive value")
	case precedence.Int() > 10000:
		precedence.Invalid("must not be greater than 10000")
	case precedence.Int() == 1 && name != exempt:
		precedence.Invalid("only the schema named 'exempt' may have matchingPrecedence 1")
	}
	if method := spec.At("distinguisherMethod"); method.Set() && !method.At("type").Is("ByNamespace", "ByUser") {
		method.At("type").With(method.As(`Type=""`).V).Unsupported("ByNamespace", "ByUser")
	}
	if level := spec.At("priorityLevelConfiguration", "name"); level.NeedFor("must reference a priority level") {
		level.Match(rule.Subdomain)
	}
	for r := range spec.At("rules").Items() {
		validateRule(r)
	}
	if mandatory(name) && !spec.Equal(rule.Of(defaultSpec(storage.Key{Resource: flowSchemas, Name: name}))) {
		shown(spec, "schema").Invalidf("spec of '%s' must equal the fixed value", name)
	}
}

func validateRule(r rule.Value) {
	r.At("subjects").NeedFor("subjects must contain at least one value")
	for s := range r.At("subjects").Items() {
		validateSubject(s)
	}
	if !r.At("resourceRules").Given() && !r.At("nonResourceRules").Given() {
		r.Required("at least one of resourceRules and nonResourceRules has to be non-empty")
	}
	for resources := range r.At("resourceRules").Items() {
		validateResourceRule(resources)
	}
	for paths := range r.At("nonResourceRules").Items() {
		validateVerbs(paths.At("verbs"))
		urls := paths.At("nonResourceURLs")
		if urls.NeedFor("nonResourceURLs must contain at least one value") && !wildcard(urls, "non-resource URLs") {
			urls.Each(urlFormat)
		}
	}
}

func validateSubject(s rule.Value) {
	own := map[string]string{"ServiceAccount": "serviceAccount", "User": "user", "Group": "group"}[s.At("kind").Str()]
	if own == "" {
		s.At("kind").Text().Unsupported("Group", "ServiceAccount", "User")
		return
	}
	if member := s.At(own); member.Exists(own + " is required when subject kind is '" + s.At("kind").Str() + "'") {
		member.At("name").Need()
		if own == "serviceAccount" {
			validateAccount(member)
		}
	}
	for _, other := range []string{"serviceAccount", "user", "group"} {
		if other != own {
			s.At(other).Absent(other + " is forbidden when subject kind is not '" + strings.ToUpper(other[:1]) + other[1:] + "'")
		}
	}
}

func validateAccount(account rule.Value) {
	if name := account.At("name"); !name.Is("*") {
		name.NonEmpty(rule.Subdomain)
	}
	if namespace := account.At("namespace"); namespace.NeedFor("must specify namespace for service account") {
		namespace.Match(rule.Label)
	}
}

func validateResourceRule(r rule.Value) {
	validateVerbs(r.At("verbs"))
	r.At("apiGroups").NeedFor("resource rules must supply at least one api group")
	wildcard(r.At("apiGroups"), "api groups")
	r.At("resources").NeedFor("resource rules must supply at least one resource")
	wildcard(r.At("resources"), "resources")
	namespaces := r.At("namespaces")
	if !r.At("clusterScope").True() {
		namespaces.NeedFor("resource rules that are not cluster scoped must supply at least one namespace")
	}
	if wildcard(namespaces, "namespaces") {
		return
	}
	for namespace := range namespaces.Items() {
		for _, problem := range rule.Label(namespace.Str()) {
			namespace.Invalid("each member of this list must be '*' or a DNS-1123 label; " + problem)
		}
	}
}

func validateVerbs(verbs rule.Value) {
	if !verbs.NeedFor("verbs must contain at least one value") || wildcard(verbs, "verbs") {
		return
	}
	known := []string{"create", "delete", "deletecollection", "get", "list", "patch", "proxy", "update", "watch"}
	if slices.ContainsFunc(verbs.Strings(), func(verb string) bool { return !slices.Contains(known, verb) }) {
		verbs.Unsupported(known...)
	}
}

// wildcard reports whether a list has "*", and wants it to have nothing else then.
func wildcard(list rule.Value, noun string) bool {
	found := slices.Contains(list.Strings(), "*")
	if found && list.Len() > 1 {
		list.Invalid("if '*' is present, must not specify other " + noun)
	}
	return found
}

func urlFormat(url string) []string {
	switch {
	case url == "":
		return []string{"must not be empty"}
	case url[0] != '/':
		return []string{"must start with slash"}
	case strings.Contains(url, " "):
		return []string{"must not contain white-space"}
	case strings.Contains(url, "//"):
		return []string{"must not contain double slash"}
	case strings.Contains(strings.TrimSuffix(url, "/*"), "*"):
		return []string{"wildcard can only do suffix matching"}
	}
	return nil
}

// shown returns a spec as errors show it.
func shown(spec rule.Value, shape string) rule.Value {
	shapes := map[string]rule.Shape{
		"schema":    "PriorityLevelConfiguration MatchingPrecedence DistinguisherMethod Rules:rule",
		"rule":      "Subjects:subject ResourceRules:resources NonResourceRules:paths",
		"subject":   "Kind User Group ServiceAccount:account",
		"account":   "Namespace Name",
		"resources": "Verbs APIGroups Resources ClusterScope=false Namespaces",
		"paths":     "Verbs NonResourceURLs",
		"level":     "Type Limited:limited Exempt:exempt",
		"limited":   "NominalConcurrencyShares LimitResponse:response LendablePercent BorrowingLimitPercent",
		"response":  "Type Queuing:queuing",
		"queuing":   "Queues HandSize QueueLengthLimit",
		"exempt":    "NominalConcurrencyShares LendablePercent",
	}
	return spec.With(rule.Show(spec.V, shapes[shape], func(name string) rule.Shape { return shapes[name] }))
}
