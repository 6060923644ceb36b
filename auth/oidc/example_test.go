package oidc_test

import (
	"fmt"
	"log"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/auth/oidc"
)

// The server starts without contacting the provider.
func Example() {
	provider, err := oidc.New(oidc.Config{
		IssuerURL: "https://login.example.com", ClientID: "coracle",
		UsernameClaim: "email", GroupsClaim: "groups", GroupsPrefix: "oidc:",
	})
	if err != nil {
		log.Fatal(err)
	}
	server, err := apiserver.New(apiserver.Config{Access: apiserver.Access{FallbackAuthenticators: []auth.Authenticator{provider}}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(server.Close())
	// Output: <nil>
}
