package admissionconfig

import (
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/coracle-k8s/coracle/internal/base/callout"
	"github.com/coracle-k8s/coracle/internal/base/configfile"
)

// Users are those of a kubeconfig, each named after the webhooks that it is for. The zero value has none.
type Users struct {
	byName  map[string]*user
	current *user // of the current context, if any
}

type user struct {
	callout.Credentials
	tokenFile string // read at each call, so that the token can be rotated
}

// Credentials is a [callout.CredentialsFunc]. It looks for the target and then for wildcards such as
// "*.example.com:443"; for the same without the port, if that is 443; for "*"; and for the current context.
func (u Users) Credentials(target string) (callout.Credentials, error) {
	found := u.find(target)
	if host, usual := strings.CutSuffix(target, ":443"); found == nil && usual {
		found = u.find(host)
	}
	for _, found := range []*user{found, u.byName["*"], u.current} {
		if found != nil {
			return found.credentials()
		}
	}
	return callout.Credentials{}, nil
}

func (u Users) find(name string) *user {
	found := u.byName[name]
	for more := true; found == nil && more; {
		if _, name, more = strings.Cut(name, "."); more {
			found = u.byName["*."+name]
		}
	}
	return found
}

func (u *user) credentials() (callout.Credentials, error) {
	c := u.Credentials
	if u.tokenFile == "" {
		return c, nil
	}
	token, err := configfile.ReadText(u.tokenFile)
	if err == nil {
		c.Authorization, err = bearer(string(token))
	}
	if err != nil {
		return callout.Credentials{}, fmt.Errorf("the token file: %w", err)
	}
	return c, nil
}

func bearer(token string) (string, error) {
	if token = strings.TrimSpace(token); token == "" || strings.ContainsFunc(token, unicode.IsControl) {
		return "", errors.New("a token must be one line of text")
	}
	return "Bearer " + token, nil
}

// readKubeconfig reads the file as a configuration, and not with clientcmd. That would pass over a
// misspelt field in silence, and a webhook would be called without its credentials.
func readKubeconfig(root configfile.Node) Users {
	root.Field("kind").OneOf("Config")
	root.Only("apiVersion", "kind", "users", "contexts", "current-context", "clusters", "preferences", "extensions")
	users := Users{byName: map[string]*user{}}
	for _, item := range root.Field("users").Items() {
		name := item.Only("name", "user").Field("name").Required()
		if users.byName[name] != nil {
			item.Field("name").Failf("the user %q is listed twice", name)
		}
		users.byName[name] = readUser(item.Field("user"))
	}
	for _, item := range root.Field("contexts").Items() {
		if name := item.Field("name").Text(); name != "" && name == root.Field("current-context").Text() {
			users.current = users.byName[item.Field("context").Field("user").Text()]
		}
	}
	return users
}

func readUser(n configfile.Node) *user {
	n.Only("client-certificate", "client-certificate-data", "client-key", "client-key-data", "token", "tokenFile", "username", "password", "extensions")
	u := &user{tokenFile: n.Field("tokenFile").Path()}
	if certificate, key := pemOf(n, "client-certificate"), pemOf(n, "client-key"); certificate != nil || key != nil {
		pair, err := tls.X509KeyPair(certificate, key)
		if err != nil {
			n.Failf("client-certificate and client-key are not a pair: %v", err)
		}
		u.Certificate = &pair
	}
	if _, err := u.credentials(); err != nil {
		n.Field("tokenFile").Failf("%v", err)
	}
	if token := n.Field("token"); token.Text() != "" {
		var err error
		if u.Authorization, err = bearer(token.Text()); err != nil {
			token.Failf("%v", err)
		}
	}
	if name, password := n.Field("username").Text(), n.Field("password").Text(); name != "" || password != "" {
		if u.Authorization != "" || u.tokenFile != "" {
			n.Failf("has both a token and a password")
		}
		u.Authorization = "Basic " + base64.StdEncoding.EncodeToString([]byte(name+":"+password))
	}
	return u
}

// pemOf returns what a user has in place under key-data, or else in the file named under key, or else nil.
func pemOf(user configfile.Node, key string) []byte {
	inline := user.Field(key + "-data")
	if inline.Text() == "" {
		return user.Field(key).Contents()
	}
	data, err := base64.StdEncoding.DecodeString(inline.Text())
	if err != nil {
		inline.Failf("is not base64: %v", err)
	}
	return data
}
