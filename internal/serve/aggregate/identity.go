package aggregate

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/auth"
)

// setIdentity tells an extension server who asks.
func setIdentity(h http.Header, user auth.User) {
	h.Set("X-Remote-User", user.Name)
	if user.UID != "" {
		h.Set("X-Remote-Uid", user.UID)
	}
	for _, group := range user.Groups {
		h.Add("X-Remote-Group", group)
	}
	for key, values := range user.Extra {
		for _, value := range values {
			h.Add("X-Remote-Extra-"+strings.ReplaceAll(url.QueryEscape(key), "+", "%20"), value)
		}
	}
}

// fitsHeaders reports whether a user would arrive as the same one. HTTP
// drops the spaces round a value, which would make " admin" into "admin".
func fitsHeaders(user auth.User) bool {
	unfit := func(s string) bool {
		return s != strings.TrimSpace(s) || strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r == 0x7f })
	}
	return !unfit(user.Name) && !unfit(user.UID) && !slices.ContainsFunc(user.Groups, unfit)
}

// stripIdentity removes the caller's credentials, and whatever it says about who it is.
func stripIdentity(h http.Header, proxy *auth.Proxy) {
	prefixes := []string{"Impersonate-", "X-Remote-"}
	names := []string{"Authorization"}
	if proxy != nil {
		prefixes = append(prefixes, proxy.ExtraHeaderPrefixes...)
		names = slices.Concat(names, proxy.UserHeaders, proxy.UIDHeaders, proxy.GroupHeaders)
	}
	for key := range h {
		begins := func(prefix string) bool {
			return len(key) >= len(prefix) && strings.EqualFold(key[:len(prefix)], prefix)
		}
		if slices.ContainsFunc(prefixes, begins) || slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(key, name) }) {
			delete(h, key)
		}
	}
	stripWebSocketToken(h)
}

// stripWebSocketToken removes a bearer token that a browser has sent as a subprotocol.
func stripWebSocketToken(h http.Header) {
	const name = "Sec-Websocket-Protocol"
	var kept []string
	for protocol := range strings.SplitSeq(strings.Join(h[name], ","), ",") {
		if protocol = strings.TrimSpace(protocol); protocol != "" && !strings.HasPrefix(protocol, "base64url.bearer.authorization.k8s.io.") {
			kept = append(kept, protocol)
		}
	}
	if delete(h, name); kept != nil {
		h.Set(name, strings.Join(kept, ", "))
	}
}
