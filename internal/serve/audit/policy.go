package audit

import (
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/configfile"
)

// Levels, from the least that is logged to the most.
const (
	levelNone            = "None"
	levelMetadata        = "Metadata"
	levelRequest         = "Request"
	levelRequestResponse = "RequestResponse"
)

// Stages of a request.
const (
	stageReceived = "RequestReceived"
	stageStarted  = "ResponseStarted"
	stageComplete = "ResponseComplete"
	stagePanic    = "Panic"
)

// A Policy is a Policy of audit.k8s.io/v1: the first rule that matches a request decides.
type Policy struct {
	Rules             []rule
	OmitStages        []string
	OmitManagedFields bool
}

type rule struct {
	Level                                                 string
	Users, UserGroups, Verbs, Namespaces, NonResourceURLs []string
	Resources                                             []resources
	OmitStages                                            []string
	OmitManagedFields                                     *bool
}

type resources struct {
	Group                    string
	Resources, ResourceNames []string
}

// ParsePolicy reads a policy in YAML or JSON. Errors name the file and the line.
func ParsePolicy(file string, data []byte) (*Policy, error) {
	root, err := configfile.Parse(file, data)
	if err != nil {
		return nil, err
	}
	root.Field("kind").OneOf("Policy")
	root.Field("apiVersion").OneOf("audit.k8s.io/v1")
	root.Only("apiVersion", "kind", "metadata", "rules", "omitStages", "omitManagedFields")
	p := &Policy{OmitStages: readStages(root), OmitManagedFields: root.Field("omitManagedFields").Bool()}
	for _, item := range root.Field("rules").Items() {
		p.Rules = append(p.Rules, readRule(item))
	}
	if len(p.Rules) == 0 {
		root.Field("rules").Failf("the policy has no rules")
	}
	return p, root.Err()
}

func readStages(parent configfile.Node) (stages []string) {
	for _, item := range parent.Field("omitStages").Items() {
		stages = append(stages, item.OneOf(stageReceived, stageStarted, stageComplete, stagePanic))
	}
	return stages
}

func readRule(n configfile.Node) rule {
	n.Only("level", "users", "userGroups", "verbs", "resources", "namespaces", "nonResourceURLs", "omitStages", "omitManagedFields")
	urls := n.Field("nonResourceURLs")
	r := rule{
		Level: n.Field("level").OneOf(levelNone, levelMetadata, levelRequest, levelRequestResponse),
		Users: n.Field("users").Texts(), UserGroups: n.Field("userGroups").Texts(), Verbs: n.Field("verbs").Texts(),
		Namespaces: n.Field("namespaces").Texts(), NonResourceURLs: urls.Texts(), OmitStages: readStages(n),
	}
	if omit := n.Field("omitManagedFields"); omit.Present() {
		r.OmitManagedFields = new(omit.Bool())
	}
	for _, item := range n.Field("resources").Items() {
		item.Only("group", "resources", "resourceNames")
		g := resources{item.Field("group").Text(), item.Field("resources").Texts(), item.Field("resourceNames").Texts()}
		if len(g.ResourceNames) > 0 && len(g.Resources) == 0 {
			item.Failf("resourceNames need resources")
		}
		r.Resources = append(r.Resources, g)
	}
	if len(r.NonResourceURLs) > 0 && len(r.Resources)+len(r.Namespaces) > 0 {
		urls.Failf("a rule cannot be about both resources and other URLs")
	}
	for _, url := range r.NonResourceURLs {
		if url != "*" && (!strings.HasPrefix(url, "/") || strings.Contains(url[:len(url)-1], "*")) {
			urls.Failf("a URL must begin with /, and may have * only at its end")
		}
	}
	return r
}

// ruleFor returns nil if a request is not logged at a stage.
func (p *Policy) ruleFor(r *auth.Request, stage string) *rule {
	i := slices.IndexFunc(p.Rules, func(candidate rule) bool { return candidate.matches(r) })
	if i < 0 || p.Rules[i].Level == levelNone || slices.Contains(p.OmitStages, stage) || slices.Contains(p.Rules[i].OmitStages, stage) {
		return nil
	}
	return &p.Rules[i]
}

// allows reports whether a list is empty or has the value.
func allows(list []string, value string) bool { return len(list) == 0 || slices.Contains(list, value) }

func (r *rule) matches(request *auth.Request) bool {
	inGroup := len(r.UserGroups) == 0 || slices.ContainsFunc(request.User.Groups, func(g string) bool { return slices.Contains(r.UserGroups, g) })
	switch {
	case !inGroup || !allows(r.Users, request.User.Name) || !allows(r.Verbs, request.Verb):
		return false
	case len(r.Resources)+len(r.Namespaces) > 0:
		return request.Resource != "" && allows(r.Namespaces, request.Namespace) &&
			(len(r.Resources) == 0 || slices.ContainsFunc(r.Resources, func(g resources) bool { return g.match(request) }))
	case len(r.NonResourceURLs) > 0:
		return request.Resource == "" && slices.ContainsFunc(r.NonResourceURLs, func(url string) bool {
			prefix, wild := strings.CutSuffix(url, "*")
			return url == request.Path || wild && strings.HasPrefix(request.Path, prefix)
		})
	}
	return true
}

func (g resources) match(r *auth.Request) bool {
	return g.Group == r.Group && allows(g.ResourceNames, r.Name) && (len(g.Resources) == 0 || slices.ContainsFunc(g.Resources, func(pattern string) bool {
		name, sub, _ := strings.Cut(pattern, "/")
		return pattern == "*" || name == r.Resource && (sub == r.Subresource || sub == "*") || name == "*" && sub == r.Subresource
	}))
}
