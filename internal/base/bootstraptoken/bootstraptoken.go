// Package bootstraptoken reads the Secrets that hold tokens such as abcdef.0123456789abcdef.
package bootstraptoken

import (
	"encoding/base64"
	"strings"
	"time"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// A token's Secret is in Namespace, and its name is Prefix and the token's id.
const (
	Namespace = "kube-system"
	Prefix    = "bootstrap-token-"
)

// Alphabet has the characters of a token.
const Alphabet = "abcdefghijklmnopqrstuvwxyz0123456789"

// A Token is the data of such a Secret.
type Token struct{ data map[string]any }

// In reports whether a stored Secret holds a token.
func In(stored []byte) (Token, bool) {
	secret, _ := jsonx.DecodeObject(stored) // what cannot be read has no type
	return Token{jsonx.Map(secret, "data")}, secret["type"] == "bootstrap.kubernetes.io/token"
}

// Value returns one of the Secret's values, or "".
func (t Token) Value(key string) string {
	data, _ := base64.StdEncoding.DecodeString(jsonx.String(t.data, key)) // checked when it was written
	return string(data)
}

// End returns the time at which a token expires, if it does. One whose time cannot be read has expired long ago.
func (t Token) End() (at time.Time, expires bool) {
	at, _ = time.Parse(time.RFC3339, t.Value("expiration"))
	return at, t.Value("expiration") != ""
}

// Usable reports whether a token, in a Secret of some name, is whole, is meant for a usage such as "signing", and has not expired.
func (t Token) Usable(secretName, usage string, now time.Time) bool {
	id := t.Value("token-id")
	end, expires := t.End()
	return len(id) == 6 && strings.Trim(id, Alphabet) == "" && secretName == Prefix+id && t.Value("token-secret") != "" &&
		t.Value("usage-bootstrap-"+usage) == "true" && (!expires || now.Before(end))
}
