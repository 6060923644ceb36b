package authn

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"strings"
	"sync"

	"github.com/coracle-k8s/coracle/auth"
)

// issuedPrefix begins each issued token, so that other tokens need not be hashed and looked up.
const issuedPrefix = "coracle-"

// Issued holds the random tokens that a server gives to its own process. The zero value has none.
type Issued struct {
	users  sync.Map // a token's digest → *auth.User, so that the time of a lookup says nothing of a token
	tokens sync.Map // a user, printed → the token, so that each user gets only one
}

// Issue returns a token that stands for the user.
func (i *Issued) Issue(u auth.User) string {
	key := fmt.Sprintf("%q", u)
	if token, ok := i.tokens.Load(key); ok {
		return token.(string)
	}
	token := issuedPrefix + rand.Text()
	u.Groups = append([]string(nil), u.Groups...)
	u = authenticated(u)
	i.users.Store(digest(token), &u)
	i.tokens.Store(key, token)
	return token
}

func (i *Issued) find(token string) *auth.User {
	if !strings.HasPrefix(token, issuedPrefix) {
		return nil
	}
	found, _ := i.users.Load(digest(token))
	u, _ := found.(*auth.User)
	return u
}

func digest(token string) [sha256.Size]byte {
	var buffer [64]byte
	return sha256.Sum256(append(buffer[:0], token...))
}
