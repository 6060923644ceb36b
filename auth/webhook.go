package auth

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"sync"
	"time"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/coracle-k8s/coracle/internal/base/lru"
)

const (
	webhookTimeout  = 10 * time.Second
	webhookMaxReply = 1 << 20
	webhookAnswers  = 4096 // how many are remembered
)

// A Webhook is a remote service that answers TokenReviews or SubjectAccessReviews.
// A failed call lets no one in, and is not remembered. Equal reviews at one time share a call.
type Webhook struct {
	// URL is where reviews are posted.
	URL string
	// Client holds the trust in the service and the credentials for it. Nil means
	// http.DefaultClient. A call ends after ten seconds, and follows no redirect.
	Client *http.Client
	// Version is that of the reviews: "v1" (if empty) or "v1beta1".
	Version string
	// AllowedTTL and RefusedTTL say how long an answer is remembered. Zero means not at all.
	AllowedTTL, RefusedTTL time.Duration
}

// A reviewer posts reviews of one kind, and remembers the statuses S that come back.
type reviewer[S any] struct {
	Webhook
	apiVersion, kind string
	allowed          func(*S) bool
	answers          *lru.Cache[[sha256.Size]byte, *S]
	calls            sync.Map // a review's digest → the *call[S] that is under way
}

// A call is a review that has been posted. Its other fields may be read once done is closed.
type call[S any] struct {
	done     chan struct{}
	status   *S
	err      error
	finished bool // false if the request that made the call went away, which says nothing of the service
}

func newReviewer[S any](w Webhook, group, kind string, allowed func(*S) bool) *reviewer[S] {
	client := *cmp.Or(w.Client, http.DefaultClient)
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	w.Client = &client
	return &reviewer[S]{
		Webhook: w, apiVersion: group + "/" + cmp.Or(w.Version, "v1"), kind: kind, allowed: allowed,
		answers: lru.New[[sha256.Size]byte, *S](webhookAnswers),
	}
}

// review returns the status for a spec. It is shared, and must not be changed.
func (r *reviewer[S]) review(ctx context.Context, spec any) (*S, error) {
	body, err := json.Marshal(map[string]any{"apiVersion": r.apiVersion, "kind": r.kind, "metadata": struct{}{}, "spec": spec})
	if err != nil {
		return nil, err
	}
	key := sha256.Sum256(body)
	for {
		if status, ok := r.answers.Get(key); ok {
			return status, nil
		}
		found, shared := r.calls.LoadOrStore(key, &call[S]{done: make(chan struct{})})
		c := found.(*call[S])
		if !shared {
			defer close(c.done)
			defer r.calls.Delete(key)
			c.status, c.err = r.ask(ctx, key, body)
			c.finished = ctx.Err() == nil
			return c.status, c.err
		}
		select {
		case <-c.done:
			if c.finished {
				return c.status, c.err
			}
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// ask posts a review, and remembers the answer under key.
func (r *reviewer[S]) ask(ctx context.Context, key [sha256.Size]byte, body []byte) (*S, error) {
	status, err := r.post(ctx, body)
	if err != nil {
		return nil, fmt.Errorf("the %s webhook failed: %w", r.kind, err)
	}
	ttl := r.RefusedTTL
	if r.allowed(status) {
		ttl = r.AllowedTTL
	}
	r.answers.AddFor(key, status, ttl)
	return status, nil
}

// post keeps the reply and the URL out of its errors: either may hold a secret.
func (r *reviewer[S]) post(ctx context.Context, body []byte) (*S, error) {
	ctx, cancel := context.WithTimeout(ctx, webhookTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.URL, bytes.NewReader(body))
	if err != nil {
		return nil, errors.New("its URL is malformed")
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json")
	request.Header["Idempotency-Key"] = nil // net/http then tries again if an idle connection was dead
	response, err := r.Client.Do(request)
	if err != nil {
		if withURL, ok := errors.AsType[*url.Error](err); ok {
			err = withURL.Err
		}
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode/100 != 2 {
		return nil, fmt.Errorf("it answered with status %d", response.StatusCode)
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, webhookMaxReply))
	if err != nil {
		return nil, err
	}
	var reply struct {
		APIVersion string `json:"apiVersion"`
		Kind       string `json:"kind"`
		Status     S      `json:"status"`
	}
	if utiljson.Unmarshal(data, &reply) != nil {
		return nil, fmt.Errorf("its answer is not a %s in JSON of at most %d bytes", r.kind, webhookMaxReply)
	}
	if cmp.Or(reply.Kind, r.kind) != r.kind || cmp.Or(reply.APIVersion, r.apiVersion) != r.apiVersion {
		return nil, fmt.Errorf("its answer is not a %s of %s", r.kind, r.apiVersion)
	}
	return &reply.Status, nil
}

// CloseIdleConnections is called when the server closes.
func (r *reviewer[S]) CloseIdleConnections() { r.Client.CloseIdleConnections() }
