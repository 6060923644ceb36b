package aggregate

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/callout"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/serve/discovery"
)

const (
	probeTimeout = 5 * time.Second
	// maxDocument bounds a discovery document or an OpenAPI index, in bytes.
	maxDocument = 4 << 20
)

// An offer is what an extension server has said of one version.
type offer struct {
	current     bool // false if it could not be asked
	resources   []any
	openAPIHash string // empty if it has no OpenAPI v3 document
}

// probe asks a server what it offers, remembers that, and says whether it is available.
func (l *Layer) probe(ctx context.Context, s *service) verdict {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	o, err := l.ask(ctx, s)
	b := l.backend(s.name)
	l.mu.Lock()
	if o.current != b.offer.current || o.openAPIHash != b.offer.openAPIHash || !jsonx.Equal(o.resources, b.offer.resources) {
		b.offer = o
		l.reports++
	}
	l.mu.Unlock()

	var known *unreachable
	switch {
	case err == nil:
		return verdict{"True", "Passed", "all checks passed"}
	case errors.As(err, &known):
		return verdict{"False", known.reason, known.message}
	}
	return verdict{"False", "FailedDiscoveryCheck", err.Error()}
}

func (l *Layer) ask(ctx context.Context, s *service) (o offer, err error) {
	transport, base, err := l.Callouts.Transport(ctx, s.endpoint, l.Certificate)
	if err != nil {
		_, badBundle := callout.ParseCABundle(s.endpoint.CABundle)
		if target := s.endpoint.Service; badBundle == nil && storedService(l.Store.Snapshot(), target) == nil {
			err = unreachablef("ServiceNotFound", "service/%s in %q is not present", target.Name, target.Namespace)
		}
		return o, err
	}
	path := "apis/" + s.group + "/" + s.version
	list, err := send(ctx, transport, http.MethodGet, base.JoinPath(path))
	if err != nil {
		return o, fmt.Errorf("failing or missing response from %s: %w", base.JoinPath(path), err)
	}
	if o.resources, err = discovery.Aggregate(list); err != nil {
		l.Logger.Warn("an extension server's discovery cannot be read", "apiservice", s.name, "error", err)
	}
	o.current = err == nil
	if index, err := send(ctx, transport, http.MethodGet, base.JoinPath("openapi/v3")); err == nil { // OpenAPI is optional
		o.openAPIHash = hashIn(index, path)
	}
	return o, nil
}

// hashIn returns the hash of a document's link in an OpenAPI index. The link is never followed: it could lead anywhere.
func hashIn(index []byte, path string) string {
	object, _ := jsonx.DecodeObject(index)
	link := jsonx.String(object, "paths", path, "serverRelativeURL")
	if link == "" {
		return ""
	}
	return fmt.Sprintf("%X", sha256.Sum256([]byte(link)))
}

// send makes a request of the server's own to an extension server, and returns the body of a successful reply.
func send(ctx context.Context, transport http.RoundTripper, method string, u *url.URL) ([]byte, error) {
	r, err := http.NewRequestWithContext(ctx, method, u.String(), nil)
	if err != nil {
		return nil, err
	}
	r.Header.Set("Accept", "application/json")
	setIdentity(r.Header, auth.User{Name: "system:kube-aggregator", Groups: []string{"system:masters"}})
	response, err := transport.RoundTrip(r)
	if err != nil {
		if timeout := ctx.Err(); timeout != nil {
			err = timeout // the same words each time, so that the condition rests
		}
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode/100 != 2 {
		return nil, fmt.Errorf("bad status from %s: %d", u, response.StatusCode)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxDocument+1))
	if len(body) > maxDocument {
		return nil, fmt.Errorf("the reply is longer than %d bytes", maxDocument)
	}
	return body, err
}
