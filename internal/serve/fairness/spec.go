package fairness

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/accountuser"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// A levelSpec is the spec of a PriorityLevelConfiguration. It has either Limited or Exempt.
type levelSpec struct {
	Limited, Exempt struct {
		NominalConcurrencyShares, LendablePercent int64
		BorrowingLimitPercent                     *int64
		LimitResponse                             struct{ Queuing queuing }
	}
}

// queuing is zero for a level that refuses at once.
type queuing struct{ Queues, HandSize, QueueLengthLimit int }

// A schemaSpec is the spec of a FlowSchema.
type schemaSpec struct {
	PriorityLevelConfiguration struct{ Name string }
	MatchingPrecedence         int
	DistinguisherMethod        struct{ Type string }
	Rules                      []policyRule
}

type policyRule struct {
	Subjects         []subject
	ResourceRules    []resourceRule
	NonResourceRules []pathRule
}

type subject struct {
	Kind                        string
	User, Group, ServiceAccount struct{ Namespace, Name string }
}

type resourceRule struct {
	Verbs, APIGroups, Resources, Namespaces []string
	ClusterScope                            bool
}

type pathRule struct{ Verbs, NonResourceURLs []string }

type specKey struct{}

// specOf decodes the spec of a stored object, once.
func specOf[T any](e *store.Entry) (*T, error) {
	return store.Memo(e, specKey{}, func() (*T, error) { return decodeSpec[T](e.Data) })
}

func decodeSpec[T any](data []byte) (*T, error) {
	var object struct{ Spec T }
	return &object.Spec, json.Unmarshal(data, &object)
}

func (s *schemaSpec) distinguish(r *auth.Request) string {
	switch s.DistinguisherMethod.Type {
	case "ByUser":
		return r.User.Name
	case "ByNamespace":
		return r.Namespace
	}
	return ""
}

func (s *schemaSpec) matches(r *auth.Request) bool {
	return slices.ContainsFunc(s.Rules, func(p policyRule) bool {
		switch {
		case !slices.ContainsFunc(p.Subjects, func(s subject) bool { return s.matches(&r.User) }):
			return false
		case r.Resource == "":
			return slices.ContainsFunc(p.NonResourceRules, func(rule pathRule) bool { return rule.matches(r) })
		}
		return slices.ContainsFunc(p.ResourceRules, func(rule resourceRule) bool { return rule.matches(r) })
	})
}

func (s *subject) matches(u *auth.User) bool {
	switch s.Kind {
	case "User":
		return s.User.Name == "*" || s.User.Name == u.Name
	case "Group":
		return s.Group.Name == "*" || slices.Contains(u.Groups, s.Group.Name)
	}
	account, isAccount := strings.CutPrefix(u.Name, accountuser.Prefix)
	namespace, name, hasName := strings.Cut(account, ":")
	return isAccount && hasName && namespace == s.ServiceAccount.Namespace && (s.ServiceAccount.Name == "*" || s.ServiceAccount.Name == name)
}

func (rule *resourceRule) matches(r *auth.Request) bool {
	resource := r.Resource
	if r.Subresource != "" {
		resource += "/" + r.Subresource
	}
	inScope := r.Namespace == "" && rule.ClusterScope || r.Namespace != "" && covers(rule.Namespaces, r.Namespace)
	return inScope && covers(rule.Verbs, r.Verb) && covers(rule.APIGroups, r.Group) && covers(rule.Resources, resource)
}

// matches takes a URL for itself and all below it, whether or not it ends in "/*".
func (rule *pathRule) matches(r *auth.Request) bool {
	return covers(rule.Verbs, r.Verb) && slices.ContainsFunc(rule.NonResourceURLs, func(url string) bool {
		return url == "*" || url == r.Path || strings.HasPrefix(r.Path, strings.TrimSuffix(strings.TrimSuffix(url, "*"), "/")+"/")
	})
}

// covers reports whether a list has a value, or is the wildcard, which stands alone.
func covers(list []string, value string) bool {
	return len(list) == 1 && list[0] == "*" || slices.Contains(list, value)
}
