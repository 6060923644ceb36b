package audit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/json"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/manifest"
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
	APIVersion        string         `json:"apiVersion"`
	Kind              string         `json:"kind"`
	Metadata          map[string]any `json:"metadata"`
	Rules             []rule         `json:"rules"`
	OmitStages        []string       `json:"omitStages"`
	OmitManagedFields bool           `json:"omitManagedFields"`
}

type rule struct {
	Level             string      `json:"level"`
	Users             []string    `json:"users"`
	UserGroups        []string    `json:"userGroups"`
	Verbs             []string    `json:"verbs"`
	Resources         []resources `json:"resources"`
	Namespaces        []string    `json:"namespaces"`
	NonResourceURLs   []string    `json:"nonResourceURLs"`
	OmitStages        []string    `json:"omitStages"`
	OmitManagedFields *bool       `json:"omitManagedFields"`
}

type resources struct {
	Group         string   `json:"group"`
	Resources     []string `json:"resources"`
	ResourceNames []string `json:"resourceNames"`
}

// ParsePolicy reads a policy in YAML or JSON. Errors name the file and the line.
func ParsePolicy(file string, data []byte) (*Policy, error) {
	documents, err := manifest.Parse(file, data)
	if err != nil {
		return nil, err
	}
	if len(documents) != 1 {
		return nil, fmt.Errorf("%s: there must be one Policy, and there are %d documents", file, len(documents))
	}
	d, p := &documents[0], &Policy{}
	path, problem := "", ""
	switch unknown, err := json.UnmarshalStrict(jsonx.Append(nil, d.Object), p); {
	case err != nil:
		problem = err.Error()
	case len(unknown) > 0:
		problem = unknown[0].Error()
		if field, ok := errors.AsType[json.FieldError](unknown[0]); ok {
			path = field.FieldPath()
		}
	default:
		path, problem = p.check()
	}
	if problem != "" {
		line, _ := d.Position(path)
		return nil, fmt.Errorf("%s:%d: %s", file, line, problem)
	}
	return p, nil
}

// check returns the first thing that is wrong, and where.
func (p *Policy) check() (path, problem string) {
	switch {
	case p.APIVersion != "audit.k8s.io/v1" || p.Kind != "Policy":
		return "kind", fmt.Sprintf("this is a %s of %q, not a Policy of audit.k8s.io/v1", p.Kind, p.APIVersion)
	case len(p.Rules) == 0:
		return "rules", "the policy has no rules"
	case checkStages(p.OmitStages) != "":
		return "omitStages", checkStages(p.OmitStages)
	}
	for i := range p.Rules {
		if field, problem := p.Rules[i].check(); problem != "" {
			return fmt.Sprintf("rules[%d].%s", i, field), problem
		}
	}
	return "", ""
}

func checkStages(stages []string) string {
	for _, stage := range stages {
		if !slices.Contains([]string{stageReceived, stageStarted, stageComplete, stagePanic}, stage) {
			return fmt.Sprintf("%q is not RequestReceived, ResponseStarted, ResponseComplete or Panic", stage)
		}
	}
	return ""
}

func (r *rule) check() (field, problem string) {
	badURL := func(url string) bool {
		return url != "*" && (!strings.HasPrefix(url, "/") || strings.Contains(url[:len(url)-1], "*"))
	}
	switch {
	case !slices.Contains([]string{levelNone, levelMetadata, levelRequest, levelRequestResponse}, r.Level):
		return "level", fmt.Sprintf("the level %q is not None, Metadata, Request or RequestResponse", r.Level)
	case len(r.NonResourceURLs) > 0 && len(r.Resources)+len(r.Namespaces) > 0:
		return "nonResourceURLs", "a rule cannot be about both resources and other URLs"
	case slices.ContainsFunc(r.NonResourceURLs, badURL):
		return "nonResourceURLs", "a URL must begin with /, and may have * only at its end"
	case slices.ContainsFunc(r.Resources, func(g resources) bool { return len(g.ResourceNames) > 0 && len(g.Resources) == 0 }):
		return "resources", "resourceNames need resources"
	}
	return "omitStages", checkStages(r.OmitStages)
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
