package auth_test

import (
	"context"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coracle-k8s/coracle/auth"
)

// A slowService gives one reply to every review, after a second.
type slowService struct {
	typeFields string
	calls      atomic.Int32
}

func (s *slowService) RoundTrip(r *http.Request) (*http.Response, error) {
	s.calls.Add(1)
	select {
	case <-time.After(time.Second):
	case <-r.Context().Done():
		return nil, r.Context().Err()
	}
	reply := `{` + s.typeFields + `"status":{"allowed":true,"authenticated":true,"user":{"username":"alice","groups":["a",null]}}}`
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(reply))}, nil
}

func (s *slowService) webhook() auth.Webhook {
	return auth.Webhook{URL: "https://localhost", Client: &http.Client{Transport: s}}
}

func authenticates(ctx context.Context, a auth.Authenticator) bool {
	u, err := a.Authenticate((&http.Request{Header: http.Header{"Authorization": {"Bearer t"}}}).WithContext(ctx))
	return u != nil && err == nil
}

func TestAReplyOfAnotherKindLetsNoOneIn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for typeFields, want := range map[string][2]bool{
			``: {true, true},
			`"kind":"TokenReview","apiVersion":"authentication.k8s.io/v1",`:        {true, false},
			`"kind":"SubjectAccessReview","apiVersion":"authorization.k8s.io/v1",`: {false, true},
			`"kind":"TokenReview","apiVersion":"authentication.k8s.io/v1beta1",`:   {},
			`"kind":"Status","apiVersion":"v1",`:                                   {},
			`"kind":"Status",`:                                                     {},
		} {
			webhook := (&slowService{typeFields: typeFields}).webhook()
			d, _ := webhook.Authorizer().Authorize(t.Context(), &auth.Request{})
			if got := [2]bool{authenticates(t.Context(), webhook.Authenticator()), d.Verdict == auth.Allow}; got != want {
				t.Errorf("{%s}: authenticated and allowed are %v, want %v", typeFields, got, want)
			}
		}
	})
}

func TestParallelRequestsShareOneCall(t *testing.T) {
	for firstWaits, want := range map[time.Duration]int32{time.Minute: 1, time.Millisecond: 2} {
		synctest.Test(t, func(t *testing.T) {
			service := &slowService{}
			a := service.webhook().Authenticator()
			first, cancel := context.WithTimeout(t.Context(), firstWaits)
			defer cancel()
			var wg sync.WaitGroup
			wg.Go(func() { authenticates(first, a) })
			synctest.Wait()
			for range 20 {
				wg.Go(func() {
					if !authenticates(t.Context(), a) {
						t.Error("a request was refused")
					}
				})
			}
			wg.Wait()
			if got := service.calls.Load(); got != want {
				t.Errorf("if the first client waits for %v, there are %d calls, want %d", firstWaits, got, want)
			}
		})
	}
}
