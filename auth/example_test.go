package auth_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/auth"
)

// Anyone with a token may list ConfigMaps. All else is left to RBAC.
func Example() {
	tokens := auth.Tokens(map[string]auth.User{"a-long-random-token": {Name: "alice"}})
	readers := auth.AuthorizerFunc(func(_ context.Context, r *auth.Request) (auth.Decision, error) {
		if r.User.Name != "system:anonymous" && r.Verb == "list" && r.Group == "" && r.Resource == "configmaps" {
			return auth.Decision{Verdict: auth.Allow}, nil
		}
		return auth.Decision{}, nil
	})
	server, err := apiserver.New(apiserver.Config{Access: apiserver.Access{
		Authenticators: []auth.Authenticator{tokens},
		Authorizers:    []auth.Authorizer{readers},
	}})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = server.Close() }()

	for _, path := range []string{"/api/v1/configmaps", "/api/v1/secrets"} {
		request, reply := httptest.NewRequest("GET", path, nil), httptest.NewRecorder()
		request.Header.Set("Authorization", "Bearer a-long-random-token")
		server.ServeHTTP(reply, request)
		fmt.Println(path, reply.Code)
	}
	// Output:
	// /api/v1/configmaps 200
	// /api/v1/secrets 403
}
