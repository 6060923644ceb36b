package authn

import (
	"net/http"
	"slices"
	"strings"
)

const (
	protocolHeader = "Sec-Websocket-Protocol"
	tokenProtocol  = "base64url.bearer.authorization.k8s.io."
)

// Strip returns a copy of a request's headers without its credentials, and without whatever
// it says about who it is. A handler could leak the former, and might believe the latter.
func (c *Certificates) Strip(h http.Header) http.Header {
	kept, trusted := make(http.Header, len(h)), c.trust.Load()
	for name, values := range h {
		switch {
		case name == "Authorization", name == "Proxy-Authorization", hasPrefix(name, "Impersonate-"), hasPrefix(name, "X-Remote-"):
		case trusted != nil && slices.ContainsFunc(trusted.proxies, func(p proxy) bool { return p.reads(name) }):
		case name == protocolHeader:
			if protocols := withoutToken(values); protocols != "" {
				kept.Set(name, protocols)
			}
		default:
			kept[name] = slices.Clip(values)
		}
	}
	return kept
}

// reads reports whether a header is one in which the proxy describes a user.
func (p *proxy) reads(header string) bool {
	is := func(name string) bool { return strings.EqualFold(header, name) }
	return slices.ContainsFunc(p.UserHeaders, is) || slices.ContainsFunc(p.UIDHeaders, is) || slices.ContainsFunc(p.GroupHeaders, is) ||
		slices.ContainsFunc(p.ExtraHeaderPrefixes, func(prefix string) bool { return hasPrefix(header, prefix) })
}

// hasPrefix ignores case.
func hasPrefix(header, prefix string) bool {
	return len(header) >= len(prefix) && strings.EqualFold(header[:len(prefix)], prefix)
}

// withoutToken returns a WebSocket's protocols, except the one in which a browser sends its bearer token.
func withoutToken(values []string) string {
	var kept []string
	for protocol := range strings.SplitSeq(strings.Join(values, ","), ",") {
		if protocol = strings.TrimSpace(protocol); protocol != "" && !strings.HasPrefix(protocol, tokenProtocol) {
			kept = append(kept, protocol)
		}
	}
	return strings.Join(kept, ", ")
}
