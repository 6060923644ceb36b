package authn

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/accountuser"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// Names that the reference gives a meaning.
const (
	Anonymous       = "system:anonymous"
	Authenticated   = "system:authenticated"
	Unauthenticated = "system:unauthenticated"
	Masters         = "system:masters"

	// CredentialID is the key of the extra value that tells one credential of a user from another.
	CredentialID = "authentication.kubernetes.io/credential-id"
)

// ServiceAccountGroups returns the groups of a namespace's service accounts.
func ServiceAccountGroups(namespace string) []string {
	return append(accountuser.Groups(namespace), Authenticated)
}

func splitServiceAccount(user string) (namespace, name string, ok bool) {
	rest, ok := strings.CutPrefix(user, accountuser.Prefix)
	namespace, name, _ = strings.Cut(rest, ":")
	return namespace, name, ok && len(validation.IsDNS1123Label(namespace)) == 0 && len(validation.IsDNS1123Subdomain(name)) == 0
}

// authenticated returns u in the group of all who have a credential. Its
// groups are clipped: requests share them, and must not append in place.
func authenticated(u auth.User) auth.User {
	if u.Name != Anonymous && !slices.Contains(u.Groups, Authenticated) && !slices.Contains(u.Groups, Unauthenticated) {
		u.Groups = append(slices.Clip(u.Groups), Authenticated)
	}
	u.Groups = slices.Clip(u.Groups)
	return u
}

// UserInfo returns a user as the API's objects hold one, with the name under "username".
func UserInfo(u *auth.User) map[string]any {
	info := map[string]any{}
	if u.Name != "" {
		info["username"] = u.Name
	}
	if u.UID != "" {
		info["uid"] = u.UID
	}
	if len(u.Groups) > 0 {
		info["groups"] = jsonx.FromStrings(u.Groups)
	}
	for key, values := range u.Extra {
		jsonx.Set(info, jsonx.FromStrings(values), "extra", key)
	}
	return info
}
