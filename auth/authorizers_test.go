package auth_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

const (
	policyStart  = `{"apiVersion": "abac.authorization.kubernetes.io/v1beta1", "kind": "Policy", "spec": `
	rulesReviews = "/apis/authorization.k8s.io/v1/selfsubjectrulesreviews"
)

func policyFile(specs ...string) string {
	return policyStart + strings.Join(specs, "}\n"+policyStart) + "}\n"
}

func TestAnABACNameIsComposedUnlessItIsEscaped(t *testing.T) {
	for written, want := range map[string]string{"jose\u0301": "jos\u00e9", `jose\u0301`: "jose\u0301"} {
		policies := must(auth.ReadABACFile(writeFile(t, policyFile(`{"user": "`+written+`", "nonResourcePath": "*"}`))))
		for _, name := range []string{"jos\u00e9", "jose\u0301"} {
			d := must(policies.Authorize(t.Context(), &auth.Request{User: auth.User{Name: name}, Verb: "get", Path: "/version"}))
			if (d.Verdict == auth.Allow) != (name == want) {
				t.Errorf("a policy for %+q gives %+q the verdict %v", written, name, d.Verdict)
			}
		}
	}
}

func TestABAC(t *testing.T) {
	policies := must(auth.ReadABACFile(writeFile(t, policyFile(
		`{"user": "alice", "namespace": "default", "resource": "configmaps", "readonly": true}`,
		`{"user": "bob", "group": "ops", "namespace": "*", "resource": "*", "apiGroup": "*"}`,
		`{"user": "*", "nonResourcePath": "/api*", "readonly": true}`,
	))))
	s := serveAccess(t, apiserver.Access{Authorizers: []auth.Authorizer{policies}, DisableRBAC: true})
	alice := s.user("alice")
	alice.expect(200, "GET", core+"/configmaps", "")
	alice.expect(200, "GET", "/apis", "")
	alice.expect(403, "POST", core+"/configmaps", `{"metadata":{"name":"c"}}`)
	alice.expect(403, "GET", "/api/v1/configmaps", "")
	alice.expect(403, "GET", "/version", "")
	if reply := alice.expect(403, "GET", core+"/secrets", ""); !strings.HasSuffix(jsonx.String(reply, "message"), ": No policy matched.") {
		t.Errorf("the refusal is %v", reply)
	}
	s.client().expect(403, "GET", "/apis", "")
	s.user("bob").expect(403, "GET", core+"/secrets", "")
	s.user("bob", "ops").expect(200, "GET", core+"/secrets", "")
	reply := s.user("bob", "ops").expect(201, "POST", rulesReviews, `{"spec":{"namespace":"default"}}`)
	const want = "map[incomplete:false nonResourceRules:[map[nonResourceURLs:[/api*] verbs:[get list watch]]] resourceRules:[map[apiGroups:[*] resources:[*] verbs:[*]]]]"
	if got := fmt.Sprint(reply["status"]); got != want {
		t.Errorf("bob's rules are %s, want %s", got, want)
	}
}

func TestRBAC(t *testing.T) {
	s := serveAccess(t, apiserver.Access{})
	alice := s.user("alice")
	alice.expect(403, "GET", core+"/configmaps", "")
	s.grant("view", "alice")
	alice.expect(200, "GET", core+"/configmaps", "")
	alice.expect(403, "GET", core+"/secrets", "")

	s.admin.expect(201, "POST", rbacAPI+"/clusterroles", `{"metadata":{"name":"more","labels":{"rbac.authorization.k8s.io/aggregate-to-view":"true"}},
		"rules":[{"verbs":["list"],"apiGroups":[""],"resources":["secrets"]}]}`)
	alice.expect(200, "GET", core+"/secrets", "")
	s.admin.expect(200, "PATCH", rbacAPI+"/clusterroles/more", `{"rules":[{"verbs":["list"],"apiGroups":["rbac.authorization.k8s.io"],"resources":["roles"]}]}`)
	alice.expect(403, "GET", core+"/secrets", "")
	alice.expect(200, "GET", rbacAPI+"/roles", "")
	s.admin.expect(200, "DELETE", rbacAPI+"/clusterroles/more", "")
	alice.expect(403, "GET", rbacAPI+"/roles", "")
}

func TestRolesThatAggregateEachOtherLoseARevokedRule(t *testing.T) {
	s := serveAccess(t, apiserver.Access{})
	for _, name := range []string{"a", "b"} {
		s.admin.expect(201, "POST", rbacAPI+"/clusterroles", `{"metadata":{"name":"`+name+`","labels":{"ring":"1"}},
			"aggregationRule":{"clusterRoleSelectors":[{"matchLabels":{"ring":"1"}}]}}`)
	}
	s.grant("b", "alice")
	s.admin.expect(201, "POST", rbacAPI+"/clusterroles", `{"metadata":{"name":"c","labels":{"ring":"1"}},"rules":[{"verbs":["list"],"apiGroups":[""],"resources":["secrets"]}]}`)
	s.user("alice").expect(200, "GET", core+"/secrets", "")
	s.admin.expect(200, "PATCH", rbacAPI+"/clusterroles/c", `{"metadata":{"labels":null}}`)
	s.user("alice").expect(403, "GET", core+"/secrets", "")
}

func TestAggregationCanBeSwitchedOff(t *testing.T) {
	s := serve(t, apiserver.Config{Controllers: []string{"-clusterrole-aggregation"}})
	s.grant("view", "alice")
	s.admin.expect(201, "POST", rbacAPI+"/clusterroles", `{"metadata":{"name":"more","labels":{"rbac.authorization.k8s.io/aggregate-to-view":"true"}},
		"rules":[{"verbs":["list"],"apiGroups":[""],"resources":["secrets"]}]}`)
	s.user("alice").expect(403, "GET", core+"/secrets", "")
}

func TestOrderOfAuthorizers(t *testing.T) {
	answer := func(v auth.Verdict, err error) []auth.Authorizer {
		return []auth.Authorizer{auth.AuthorizerFunc(func(context.Context, *auth.Request) (auth.Decision, error) {
			return auth.Decision{Verdict: v}, err
		})}
	}
	allow, deny, broken := []auth.Authorizer{auth.AlwaysAllow()}, answer(auth.Deny, nil), answer(auth.Allow, errors.New("broken"))
	for _, tc := range []struct {
		name           string
		access         apiserver.Access
		bound, unbound int // the codes for a user whom RBAC allows, and for another
	}{
		{"AlwaysAllow", apiserver.Access{Authorizers: allow}, 200, 200},
		{"AlwaysDeny leaves it to the next", apiserver.Access{Authorizers: []auth.Authorizer{auth.AlwaysDeny()}}, 200, 403},
		{"AlwaysDeny alone", apiserver.Access{Authorizers: []auth.Authorizer{auth.AlwaysDeny()}, DisableRBAC: true}, 403, 403},
		{"none at all", apiserver.Access{DisableRBAC: true}, 403, 403},
		{"a denial is final", apiserver.Access{Authorizers: deny, FallbackAuthorizers: allow}, 403, 403},
		{"a permission is final", apiserver.Access{FallbackAuthorizers: deny}, 200, 403},
		{"an error allows nothing", apiserver.Access{Authorizers: broken}, 200, 500},
	} {
		t.Run(tc.name, func(t *testing.T) {
			s := serveAccess(t, tc.access)
			s.grant("view", "alice")
			s.user("alice").expect(tc.bound, "GET", core+"/configmaps", "")
			s.user("bob").expect(tc.unbound, "GET", core+"/configmaps", "")
		})
	}
}

func TestAuthorizationWebhook(t *testing.T) {
	reviews := make(chan map[string]any, 100)
	webhook, peer, calls := reviewService(t, func(review map[string]any) (int, string) {
		reviews <- review
		if user := jsonx.String(review, "spec", "user"); user != "failing" {
			return 200, map[string]string{
				"allowed": `{"allowed":true}`, "denied": `{"denied":true,"reason":"not today"}`, "unknown": `{}`, "both": `{"allowed":true,"denied":true}`,
			}[user]
		}
		return 503, `{"allowed":true}`
	})
	webhook.Version = "v1beta1"
	s := serveAccess(t, apiserver.Access{Authorizers: []auth.Authorizer{webhook.Authorizer()}})
	for range 2 {
		s.user("allowed", "dev").expect(200, "GET", core+"/secrets?labelSelector=a!=b", "")
	}
	const want = `{"apiVersion":"authorization.k8s.io/v1beta1","kind":"SubjectAccessReview","metadata":{},"spec":{"group":["dev","system:authenticated"],` +
		`"resourceAttributes":{"labelSelector":{"requirements":[{"key":"a","operator":"NotIn","values":["b"]}]},` +
		`"namespace":"default","resource":"secrets","verb":"list","version":"v1"},"user":"allowed"}}`
	if got := string(jsonx.Append(nil, <-reviews)); got != want || calls.Load() != 1 {
		t.Errorf("%d calls, the first with\n%s, want one with\n%s", calls.Load(), got, want)
	}
	s.grant("cluster-admin", "denied")
	if reply := s.user("denied").expect(403, "GET", core+"/secrets", ""); !strings.HasSuffix(jsonx.String(reply, "message"), ": not today") {
		t.Errorf("the refusal is %v", reply)
	}
	s.user("unknown").expect(403, "GET", core+"/secrets", "")
	s.user("both").expect(500, "GET", core+"/secrets", "")
	s.user("failing").expect(500, "GET", core+"/secrets", "")
	if reply := s.user("unknown").expect(201, "POST", rulesReviews, `{"spec":{"namespace":"default"}}`); !jsonx.Bool(reply, "status", "incomplete") {
		t.Errorf("the rules review is %v, want it incomplete", reply)
	}
	peer.Close()
	s.user("allowed").expect(500, "GET", core+"/configmaps", "")
}
