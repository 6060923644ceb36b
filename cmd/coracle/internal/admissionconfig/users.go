package admissionconfig

import (
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/coracle-k8s/coracle/internal/base/callout"
	"github.com/coracle-k8s/coracle/internal/base/configfile"
	"github.com/coracle-k8s/coracle/internal/base/kubeconfig"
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

// readKubeconfig checks the file's fields before it loads it. clientcmd would pass over
// a misspelt one in silence, and a webhook would be called without its credentials.
func readKubeconfig(root configfile.Node) Users {
	root.Field("kind").OneOf("Config")
	root.Only("apiVersion", "kind", "users", "contexts", "current-context", "clusters", "preferences", "extensions")
	places := map[string]configfile.Node{}
	for _, item := range root.Field("users").Items() {
		name := item.Only("name", "user").Field("name").Required()
		if _, listed := places[name]; listed {
			item.Field("name").Failf("the user %q is listed twice", name)
		}
		places[name] = checkUser(item.Field("user"))
	}
	file, err := kubeconfig.Load(root.File())
	if err != nil {
		root.Field("users").Failf("%v", err)
	}
	if root.Err() != nil {
		return Users{}
	}
	users := Users{byName: map[string]*user{}}
	for _, name := range slices.Sorted(maps.Keys(places)) {
		users.byName[name] = newUser(file.AuthInfos[name], places[name])
	}
	if current := file.Contexts[file.CurrentContext]; current != nil {
		users.current = users.byName[current.AuthInfo]
	}
	return users
}

func checkUser(n configfile.Node) configfile.Node {
	texts := []string{"client-certificate", "client-certificate-data", "client-key", "client-key-data", "token", "tokenFile", "username", "password"}
	for _, key := range texts {
		if _, err := base64.StdEncoding.DecodeString(n.Field(key).Text()); err != nil && strings.HasSuffix(key, "-data") {
			n.Field(key).Failf("is not base64: %v", err)
		}
	}
	return n.Only(append(texts, "extensions")...)
}

// newUser reports what is wrong with a user at its place in the file.
func newUser(info *api.AuthInfo, place configfile.Node) *user {
	u := &user{tokenFile: info.TokenFile}
	certificate, key := info.ClientCertificateData, info.ClientKeyData
	if len(certificate) == 0 {
		certificate = place.Field("client-certificate").Contents()
	}
	if len(key) == 0 {
		key = place.Field("client-key").Contents()
	}
	if certificate != nil || key != nil {
		pair, err := tls.X509KeyPair(certificate, key)
		if err != nil {
			place.Failf("client-certificate and client-key are not a pair: %v", err)
		}
		u.Certificate = &pair
	}
	if _, err := u.credentials(); err != nil {
		place.Field("tokenFile").Failf("%v", err)
	}
	if info.Token != "" {
		var err error
		if u.Authorization, err = bearer(info.Token); err != nil {
			place.Field("token").Failf("%v", err)
		}
	}
	if info.Username != "" || info.Password != "" {
		if u.Authorization != "" || u.tokenFile != "" {
			place.Failf("has both a token and a password")
		}
		u.Authorization = "Basic " + base64.StdEncoding.EncodeToString([]byte(info.Username+":"+info.Password))
	}
	return u
}
