package apiserver

import (
	"context"
	"strings"

	"k8s.io/client-go/rest"

	"github.com/coracle-k8s/coracle/admission"
)

// Client returns the server as its own plugins call it: without HTTP, and with nothing forbidden. Package typed
// builds on it. As with client-go, the manager of the fields that it writes has the name of the program.
func (s *Server) Client() admission.Client {
	program, _, _ := strings.Cut(rest.DefaultKubernetesUserAgent(), "/")
	return s.engine.ForProgram(program, s.enter)
}

// enter begins work that Close cancels and waits for. Unless it fails, leave must follow.
func (s *Server) enter(ctx context.Context) (_ context.Context, leave func(), _ error) {
	if !s.work.begin() {
		return nil, nil, errClosed
	}
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(s.ctx, cancel)
	return ctx, func() {
		stop()
		cancel()
		s.work.end()
	}, nil
}
