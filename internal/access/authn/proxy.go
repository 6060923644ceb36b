package authn

import (
	"crypto/x509"
	"net/http"
	"net/url"
	"strings"

	"github.com/coracle-k8s/coracle/auth"
)

type proxy struct {
	auth.Proxy
	roots func() *x509.CertPool
}

func newProxy(p auth.Proxy) proxy { return proxy{withDefaultHeaders(p), pool(p.CAs)} }

func withDefaultHeaders(p auth.Proxy) auth.Proxy {
	if p.UserHeaders == nil {
		p.UserHeaders = []string{"X-Remote-User"}
	}
	if p.GroupHeaders == nil {
		p.GroupHeaders = []string{"X-Remote-Group"}
	}
	if p.ExtraHeaderPrefixes == nil {
		p.ExtraHeaderPrefixes = []string{"X-Remote-Extra-"}
	}
	return p
}

// user returns the user whom the headers name, or nil.
func (p *proxy) user(h http.Header) *auth.User {
	name := firstHeader(h, p.UserHeaders)
	if name == "" {
		return nil
	}
	u := &auth.User{Name: name, UID: firstHeader(h, p.UIDHeaders), Extra: extraHeaders(h, p.ExtraHeaderPrefixes...)}
	for _, header := range p.GroupHeaders {
		for _, group := range h.Values(header) {
			if group != "" {
				u.Groups = append(u.Groups, group)
			}
		}
	}
	return u
}

func firstHeader(h http.Header, names []string) string {
	for _, name := range names {
		if value := h.Get(name); value != "" {
			return value
		}
	}
	return ""
}

// extraHeaders returns the values of the headers that have one of the prefixes,
// under the rest of their names, in lower case and unescaped.
func extraHeaders(h http.Header, prefixes ...string) (extra map[string][]string) {
	for _, prefix := range prefixes {
		for name, values := range h {
			if !hasPrefix(name, prefix) {
				continue
			}
			key := strings.ToLower(name[len(prefix):])
			if unescaped, err := url.PathUnescape(key); err == nil {
				key = unescaped
			}
			if extra == nil {
				extra = map[string][]string{}
			}
			extra[key] = append(extra[key], values...)
		}
	}
	return extra
}
