package authn

import (
	"context"
	"crypto/sha256"
	"crypto/x509"
	"encoding/asn1"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coracle-k8s/coracle/auth"
)

// Trust is whose client certificates a server believes. It must not change once in use.
type Trust struct {
	ClientCAs []*x509.Certificate
	Proxies   []auth.Proxy
}

// Certificates authenticates by client certificate: a user's own, or a proxy's that names the user.
type Certificates struct {
	trust atomic.Pointer[verifier]

	mu             sync.Mutex
	own, delegated Trust // guarded by mu
}

type verifier struct {
	users   func() *x509.CertPool // nil without client CAs
	proxies []proxy
}

// A peer is the result of verifying a connection's certificate. It holds until a time, or until the trust changes.
type peer struct {
	verifier *verifier
	leaf     *x509.Certificate
	until    time.Time

	proxies []*proxy
	user    *auth.User
	err     error // why user is nil
}

type peerKey struct{}

// WithConnection returns the context for a new connection, in which its certificate is verified once.
func WithConnection(ctx context.Context) context.Context {
	return context.WithValue(ctx, peerKey{}, new(atomic.Pointer[peer]))
}

// Trust returns what the server believes of its own.
func (c *Certificates) Trust() Trust {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.own
}

// SetTrust replaces what the server believes of its own, on open connections too.
func (c *Certificates) SetTrust(t Trust) { c.replace(&c.own, t) }

// replace sets one of the two trusts, and believes their sum.
func (c *Certificates) replace(which *Trust, with Trust) {
	c.mu.Lock()
	defer c.mu.Unlock()
	*which = with
	t := Trust{ClientCAs: slices.Concat(c.delegated.ClientCAs, c.own.ClientCAs), Proxies: slices.Concat(c.own.Proxies, c.delegated.Proxies)}
	v := &verifier{}
	if len(t.ClientCAs) > 0 {
		v.users = pool(t.ClientCAs)
	}
	for _, p := range t.Proxies {
		v.proxies = append(v.proxies, newProxy(p))
	}
	c.trust.Store(v)
}

func pool(certificates []*x509.Certificate) func() *x509.CertPool {
	return sync.OnceValue(func() *x509.CertPool {
		p := x509.NewCertPool()
		for _, c := range certificates {
			p.AddCert(c)
		}
		return p
	})
}

// Authenticate implements [auth.Authenticator].
func (c *Certificates) Authenticate(r *http.Request) (*auth.User, error) {
	v := c.trust.Load()
	if r.TLS == nil || len(r.TLS.PeerCertificates) == 0 || v == nil {
		return nil, nil
	}
	p := v.peer(r)
	for _, proxy := range p.proxies {
		if u := proxy.user(r.Header); u != nil {
			return u, nil
		}
	}
	return p.user, p.err
}

func (v *verifier) peer(r *http.Request) *peer {
	chain, now := r.TLS.PeerCertificates, time.Now()
	known, _ := r.Context().Value(peerKey{}).(*atomic.Pointer[peer])
	if known == nil {
		return v.verify(chain, now)
	}
	p := known.Load()
	if p == nil || p.verifier != v || p.leaf != chain[0] || now.After(p.until) {
		p = v.verify(chain, now)
		known.Store(p)
	}
	return p
}

func (v *verifier) verify(chain []*x509.Certificate, now time.Time) *peer {
	// A refusal is remembered briefly: the certificate may only not be valid yet.
	p := &peer{verifier: v, leaf: chain[0], until: now.Add(time.Second)}
	var ends []time.Time
	signedBy := func(roots *x509.CertPool) error {
		paths, err := p.leaf.Verify(x509.VerifyOptions{
			Roots: roots, Intermediates: pool(chain[1:])(), CurrentTime: now,
			KeyUsages: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
		})
		if err != nil {
			return fmt.Errorf("verifying the certificate of %q: %w", p.leaf.Subject.CommonName, err)
		}
		for _, c := range paths[0] {
			ends = append(ends, c.NotAfter)
		}
		return nil
	}
	for i := range v.proxies {
		proxy := &v.proxies[i]
		if len(proxy.Names) > 0 && !slices.Contains(proxy.Names, p.leaf.Subject.CommonName) {
			p.err = fmt.Errorf("%q is not among the proxy's allowed names", p.leaf.Subject.CommonName)
		} else if p.err = signedBy(proxy.roots()); p.err == nil {
			p.proxies = append(p.proxies, proxy)
		}
	}
	if v.users != nil {
		if p.err = signedBy(v.users()); p.err == nil {
			p.user, p.err = certificateUser(p.leaf)
		}
	}
	if len(ends) > 0 {
		p.until = slices.MinFunc(ends, time.Time.Compare)
	}
	return p
}

func certificateUser(c *x509.Certificate) (*auth.User, error) {
	if c.Subject.CommonName == "" {
		return nil, errors.New("the certificate has no common name")
	}
	u := authenticated(auth.User{
		Name: c.Subject.CommonName, Groups: c.Subject.Organization,
		Extra: map[string][]string{CredentialID: {fmt.Sprintf("X509SHA256=%x", sha256.Sum256(c.Raw))}},
	})
	for _, name := range c.Subject.Names {
		if name.Type.Equal(asn1.ObjectIdentifier{1, 3, 6, 1, 4, 1, 57683, 2}) { // Kubernetes' attribute for a UID
			uid, _ := name.Value.(string)
			if uid == "" || u.UID != "" {
				return nil, errors.New("the certificate has an empty UID, or several")
			}
			u.UID = uid
		}
	}
	return &u, nil
}
