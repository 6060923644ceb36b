// Package review asks a remote service for verdicts, such as on a token or on the images of a Pod, and remembers them.
package review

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
	"syscall"
	"time"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/coracle-k8s/coracle/internal/base/lru"
)

const (
	timeout    = 10 * time.Second
	maxReply   = 1 << 20
	maxAnswers = 4096 // how many are remembered
	maxCalls   = 5    // for one review
)

// A Service answers reviews of one kind.
type Service struct {
	URL string
	// Client is http.DefaultClient if it is nil. A call ends after ten seconds, and follows no redirect.
	Client           *http.Client
	APIVersion, Kind string
	// AllowedTTL and RefusedTTL say how long an answer is remembered. Zero means not at all.
	AllowedTTL, RefusedTTL time.Duration
	// Backoff is the pause before a call is repeated that found the service overloaded
	// or lost its connection. Each pause is half as long again. Zero repeats no call.
	Backoff time.Duration
}

// A Reviewer posts reviews of one kind, and remembers the statuses S that come back.
type Reviewer[S any] struct {
	Service
	allowed func(*S) bool
	answers *lru.Cache[[sha256.Size]byte, *S]
	calls   sync.Map // a review's digest → the *call[S] that is under way
}

// A call is a review that has been posted. Its other fields may be read once done is closed.
type call[S any] struct {
	done     chan struct{}
	status   *S
	err      error
	finished bool // false if the request that made the call went away, which says nothing of the service
}

// New returns a Reviewer. Allowed tells the statuses that let a request pass from those that refuse it.
func New[S any](w Service, allowed func(*S) bool) *Reviewer[S] {
	client := *cmp.Or(w.Client, http.DefaultClient)
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	w.Client = &client
	return &Reviewer[S]{
		Service: w, allowed: allowed, answers: lru.New[[sha256.Size]byte, *S](maxAnswers),
	}
}

// Review returns the status for a spec. It is shared, and must not be changed.
// A failed call is not remembered, and equal reviews at one time share a call.
func (r *Reviewer[S]) Review(ctx context.Context, spec any) (*S, error) {
	body, err := json.Marshal(map[string]any{"apiVersion": r.APIVersion, "kind": r.Kind, "metadata": struct{}{}, "spec": spec})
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
func (r *Reviewer[S]) ask(ctx context.Context, key [sha256.Size]byte, body []byte) (*S, error) {
	status, err := r.post(ctx, body)
	for calls, pause := 1, r.Backoff; calls < maxCalls && pause > 0 && mayPass(err); calls, pause = calls+1, pause+pause/2 {
		select {
		case <-time.After(pause):
			status, err = r.post(ctx, body)
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the %s webhook failed: %w", r.Kind, err)
	}
	ttl := r.RefusedTTL
	if r.allowed(status) {
		ttl = r.AllowedTTL
	}
	r.answers.AddFor(key, status, ttl)
	return status, nil
}

// A statusError is the HTTP status of an answer that is no review.
type statusError int

func (s statusError) Error() string { return fmt.Sprintf("it answered with status %d", int(s)) }

// mayPass reports whether a call failed for a cause that is often gone a moment later.
func mayPass(err error) bool {
	status, _ := errors.AsType[statusError](err)
	return status == http.StatusTooManyRequests || status == http.StatusInternalServerError || status == http.StatusGatewayTimeout ||
		errors.Is(err, syscall.ECONNRESET)
}

// post keeps the reply and the URL out of its errors: either may hold a secret.
func (r *Reviewer[S]) post(ctx context.Context, body []byte) (*S, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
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
		return nil, statusError(response.StatusCode)
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, maxReply))
	if err != nil {
		return nil, err
	}
	var reply struct {
		APIVersion string `json:"apiVersion"`
		Kind       string `json:"kind"`
		Status     S      `json:"status"`
	}
	if utiljson.Unmarshal(data, &reply) != nil {
		return nil, fmt.Errorf("its answer is not a %s in JSON of at most %d bytes", r.Kind, maxReply)
	}
	if cmp.Or(reply.Kind, r.Kind) != r.Kind || cmp.Or(reply.APIVersion, r.APIVersion) != r.APIVersion {
		return nil, fmt.Errorf("its answer is not a %s of %s", r.Kind, r.APIVersion)
	}
	return &reply.Status, nil
}

// CloseIdleConnections is called when the server closes.
func (r *Reviewer[S]) CloseIdleConnections() { r.Client.CloseIdleConnections() }
