package callout

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

const (
	// A reply may be this much longer than replyFactor times its request.
	replyAllowance = 16 << 20
	replyFactor    = 4
	// maxErrorText is how much of a failure's text is passed on to the client.
	maxErrorText = 2048
	maxRedirects = 10
	maxRetries   = 10
)

// A Call is one review to post.
type Call struct {
	Endpoint Endpoint
	// Timeout bounds the whole call, as the context does. The other side is told how much time there is.
	Timeout     time.Duration
	Credentials CredentialsFunc
	// Body is JSON. It must not change afterwards: a Handler that overran may still read it.
	Body []byte
}

// Post sends a review and returns the body of a successful reply. Errors have the reference's words.
// One for the reply's status code is an API error, which the caller should not pass on as its own.
// A 429 or a server error with Retry-After is tried again after that time, up to ten times.
func (c *Client) Post(ctx context.Context, call Call) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, call.Timeout)
	defer cancel()
	defer context.AfterFunc(c.closing, cancel)()

	credentials, err := call.credentials()
	if err != nil {
		return nil, err
	}
	transport, u, err := c.Transport(ctx, call.Endpoint, credentials.Certificate)
	if err != nil {
		return nil, err
	}
	deadline, _ := ctx.Deadline()
	left := (time.Until(deadline) + time.Second - 1).Truncate(time.Second) // rounded up, so that the other side does not give up first
	u.RawQuery = url.Values{"timeout": {left.String()}}.Encode()
	client := &http.Client{Transport: transport, CheckRedirect: stayOnHost}
	for retries := 0; ; retries++ {
		request, err := newRequest(ctx, u, call.Body, credentials.Authorization)
		if err != nil {
			return nil, err
		}
		response, err := client.Do(request)
		if err != nil {
			return nil, err
		}
		body, err := readReply(response, replyAllowance+replyFactor*int64(len(call.Body)))
		_ = response.Body.Close()
		pause, again := retryAfter(response)
		if !again || retries == maxRetries {
			return body, err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func newRequest(ctx context.Context, u *url.URL, body []byte, authorization string) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, u.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, */*")
	request.Header.Set("User-Agent", "kube-apiserver-admission")
	if authorization != "" {
		request.Header.Set("Authorization", authorization)
	}
	return request, nil
}

// retryAfter reports whether a reply asks for another try, and after how long. As for client-go, only seconds count.
func retryAfter(response *http.Response) (time.Duration, bool) {
	if response.StatusCode != http.StatusTooManyRequests && response.StatusCode < http.StatusInternalServerError {
		return 0, false
	}
	seconds, err := strconv.ParseInt(response.Header.Get("Retry-After"), 10, 32)
	return time.Duration(seconds) * time.Second, err == nil
}

func (call Call) credentials() (Credentials, error) {
	if call.Credentials == nil {
		return Credentials{}, nil
	}
	u, err := call.Endpoint.location()
	if err != nil {
		return Credentials{}, err
	}
	return call.Credentials(hostPort(u))
}

// stayOnHost keeps objects and credentials from going anywhere but where the configuration says.
func stayOnHost(next *http.Request, via []*http.Request) error {
	if first := via[0].URL; next.URL.Scheme != first.Scheme || hostPort(next.URL) != hostPort(first) {
		return errors.New("a redirect to another host is not followed")
	}
	if len(via) >= maxRedirects {
		return fmt.Errorf("stopped after %d redirects", maxRedirects)
	}
	return nil
}

func readReply(response *http.Response, limit int64) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(response.Body, limit+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("unexpected error when reading response body. Please retry. Original error: %w", err)
	case int64(len(body)) > limit:
		return nil, fmt.Errorf("the reply is longer than %d bytes", limit)
	case response.StatusCode < http.StatusOK || response.StatusCode > http.StatusPartialContent:
		return nil, failure(response, body)
	}
	return body, nil
}

// failure words a reply with a bad status code as client-go would.
func failure(response *http.Response, body []byte) error {
	var s metav1.Status
	if json.Unmarshal(body, &s) == nil && s.Kind == "Status" && s.Status == metav1.StatusFailure {
		return &apierrors.StatusError{ErrStatus: s}
	}
	text := "unknown"
	if media := response.Header.Get("Content-Type"); media == "" || strings.HasPrefix(media, "text/") {
		text = strings.TrimSpace(string(body[:min(len(body), maxErrorText)]))
	}
	return apierrors.NewGenericServerResponse(response.StatusCode, http.MethodPost, schema.GroupResource{}, "", text, 0, true)
}
