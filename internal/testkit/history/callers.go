package history

import (
	"net/http"
	"runtime"
	"slices"
	"strings"

	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/rest"
)

// A caller is the sort of code that makes a request. A server cannot tell a controller that feeds itself from a test that
// updates one object in a loop and watches it: both may be one user, with the same requests. The client's stack can.
type caller string

const (
	// fromTest is the test's own goroutine, and any client that does not tell.
	fromTest caller = ""
	// fromController is a worker of controller-runtime or client-go, an informer's handler, or a program that the test runs.
	fromController caller = "controller"
	// fromGoroutine is any other goroutine. It may work for the test, or be a controller that is written by hand.
	fromGoroutine caller = "goroutine"
	// fromServer is a part of the server.
	fromServer caller = "server"
)

const callerHeader = "Coracle-Caller"

// TellCallers makes the clients of a configuration tell the Log what sort of code makes each write, and in a bubble each request.
func (l *Log) TellCallers(config *rest.Config) *rest.Config {
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return teller{next, l.virtual} })
	return config
}

type teller struct {
	next     http.RoundTripper
	readsToo bool
}

func (t teller) RoundTrip(r *http.Request) (*http.Response, error) {
	if t.readsToo || r.Method != http.MethodGet {
		if from := currentCaller(); from != fromTest {
			r = utilnet.CloneRequest(r)
			r.Header.Set(callerHeader, string(from))
		}
	}
	return t.next.RoundTrip(r)
}

// WrappedRoundTripper lets client-go reach the transport, to close its connections.
func (t teller) WrappedRoundTripper() http.RoundTripper { return t.next }

// takeCaller reads the header, and hides it from the handlers that follow.
func takeCaller(r *http.Request) caller {
	from := caller(r.Header.Get(callerHeader))
	if from != fromTest {
		r.Header = r.Header.Clone()
		r.Header.Del(callerHeader)
	}
	return from
}

// currentCaller looks at the functions with which the goroutine began.
func currentCaller() caller {
	const outermost = 10
	var stack [128]uintptr
	depth := runtime.Callers(0, stack[:])
	if depth == len(stack) {
		return fromTest // its beginning is out of sight
	}
	for _, pc := range slices.Backward(stack[max(0, depth-outermost):depth]) {
		switch name := runtime.FuncForPC(pc - 1).Name(); {
		case strings.HasPrefix(name, "testing."):
			return fromTest
		case strings.HasPrefix(name, "sigs.k8s.io/controller-runtime/pkg/internal/controller."),
			strings.HasPrefix(name, "k8s.io/client-go/tools/cache."),
			strings.HasPrefix(name, "k8s.io/apimachinery/pkg/util/wait.BackoffUntil"):
			return fromController
		}
	}
	return fromGoroutine
}
