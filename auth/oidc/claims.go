package oidc

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"

	"github.com/coracle-k8s/coracle/auth"
)

func (a *authenticator) user(token *oidc.IDToken) (*auth.User, error) {
	var claims map[string]any
	if err := token.Claims(&claims); err != nil {
		return nil, err
	}
	if err := checkNotBefore(token); err != nil {
		return nil, err
	}
	for name, want := range a.RequiredClaims {
		if claims[name] != want {
			return nil, fmt.Errorf("the required claim %q is missing or has another value", name)
		}
	}
	name, _ := claims[a.UsernameClaim].(string)
	if name == "" {
		return nil, fmt.Errorf("the claim %q does not hold a name", a.UsernameClaim)
	}
	if verified, said := claims["email_verified"]; a.UsernameClaim == "email" && said && verified != true {
		return nil, errors.New("email not verified")
	}
	groups, err := a.groups(claims)
	u := &auth.User{Name: a.UsernamePrefix + name, Groups: groups}
	if id, _ := claims["jti"].(string); id != "" {
		u.Extra = map[string][]string{"authentication.kubernetes.io/credential-id": {"JTI=" + id}}
	}
	return u, err
}

// checkNotBefore allows the provider's clock to be a minute ahead, as the reference does. go-oidc would allow five.
func checkNotBefore(token *oidc.IDToken) error {
	var claims struct {
		NotBefore json.Number `json:"nbf"`
	}
	if err := token.Claims(&claims); err != nil {
		return err
	}
	seconds, _ := claims.NotBefore.Float64() // zero if there is none
	if seconds > float64(time.Now().Add(time.Minute).Unix()) {
		return errors.New("the token is not valid yet")
	}
	return nil
}

func (a *authenticator) groups(claims map[string]any) (groups []string, err error) {
	value := claims[a.GroupsClaim]
	if a.GroupsClaim == "" || value == nil {
		return nil, nil
	}
	list, ok := value.([]any)
	if !ok {
		list = []any{value}
	}
	for _, item := range list {
		group, ok := item.(string)
		if !ok && item != nil { // the reference reads null as an empty name
			return nil, fmt.Errorf("the claim %q is neither a string nor a list of strings", a.GroupsClaim)
		}
		groups = append(groups, a.GroupsPrefix+group)
	}
	return groups, nil
}
