package cellib

import (
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/accountuser"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
)

// AuthorizationPrefix starts the names of the types of the authorizer library.
const AuthorizationPrefix = "kubernetes.authorization."

// The names of the types of the variables authorizer and authorizer.requestResource.
const (
	AuthorizerType    = AuthorizationPrefix + "Authorizer"
	ResourceCheckType = AuthorizationPrefix + "ResourceCheck"
)

// A Question is a request for authorization that an expression is putting together.
type Question struct {
	auth.Request
	Ask func(*auth.Request) (auth.Decision, error)
}

// Value returns the question as a value of [AuthorizerType] or [ResourceCheckType].
func (q Question) Value(typeName string) ref.Val { return questionClass(typeName).of(q) }

func questionClass(name string) *class[Question] {
	return &class[Question]{Type: types.NewObjectType(name)}
}

type answer struct {
	auth.Decision
	err error
}

func authorization() []cel.EnvOption {
	authorizer, resource := questionClass(AuthorizerType), questionClass(ResourceCheckType)
	path, group := questionClass(AuthorizationPrefix+"PathCheck"), questionClass(AuthorizationPrefix+"GroupCheck")
	decision := &class[answer]{Type: types.NewObjectType(AuthorizationPrefix + "Decision")}

	step := func(from *class[Question], name string, to *class[Question], required bool, set func(*Question, string)) cel.EnvOption {
		return from.methodOf(name, types.StringType, to.Type, func(q Question, s ref.Val) ref.Val {
			if required && strings.TrimSpace(text(s)) == "" {
				return types.NewErr("%s must not be empty", name)
			}
			set(&q, text(s))
			return to.of(q)
		})
	}
	check := func(q Question, verb ref.Val) ref.Val {
		q.Verb = text(verb)
		d, err := q.Ask(&q.Request)
		return decision.of(answer{d, err})
	}
	return []cel.EnvOption{
		step(authorizer, "path", path, true, func(q *Question, s string) { q.Path = s }),
		step(authorizer, "group", group, false, func(q *Question, s string) { q.Group, q.Version = s, "*" }),
		step(group, "resource", resource, true, func(q *Question, s string) { q.Resource = s }),
		step(resource, "subresource", resource, false, func(q *Question, s string) { q.Subresource = s }),
		step(resource, "namespace", resource, false, func(q *Question, s string) { q.Namespace = s }),
		step(resource, "name", resource, false, func(q *Question, s string) { q.Name = s }),
		step(resource, "fieldSelector", resource, false, func(q *Question, s string) { q.FieldSelector = s }),
		step(resource, "labelSelector", resource, false, func(q *Question, s string) { q.LabelSelector = s }),
		cel.Function("serviceAccount", cel.MemberOverload("authorizer_serviceAccount",
			[]*types.Type{authorizer.Type, types.StringType, types.StringType}, authorizer.Type, cel.FunctionBinding(asServiceAccount))),
		path.methodOf("check", types.StringType, decision.Type, check),
		resource.methodOf("check", types.StringType, decision.Type, check),
		decision.test("allowed", func(a answer) bool { return a.err == nil && a.Verdict == auth.Allow }),
		decision.text("reason", func(a answer) string { return a.Reason }),
		decision.test("errored", func(a answer) bool { return a.err != nil }),
		decision.text("error", func(a answer) string {
			if a.err == nil {
				return ""
			}
			return a.err.Error()
		}),
	}
}

func asServiceAccount(args ...ref.Val) ref.Val {
	q, namespace, name := held[Question](args[0]), text(args[1]), text(args[2])
	if len(objectmeta.Subdomain(name, false)) > 0 {
		return types.NewErr("Invalid service account name")
	}
	if len(objectmeta.DNSLabel(namespace, false)) > 0 {
		return types.NewErr("Invalid service account namespace")
	}
	q.User = auth.User{Name: accountuser.Name(namespace, name), Groups: accountuser.Groups(namespace)}
	return q.Value(AuthorizerType)
}
