package apiserver

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/coracle-k8s/coracle/internal/serve/health"
)

// probe returns the handler of healthz, livez or readyz.
func (s *Server) probe(name string) http.Handler {
	return lazily(func() http.Handler {
		checks := s.ownChecks(name)
		if name == "readyz" {
			for _, name := range slices.Sorted(maps.Keys(s.config.ReadyChecks)) {
				checks = append(checks, health.Check{Name: name, Run: s.config.ReadyChecks[name]})
			}
		}
		return health.Handler(name, checks...)
	})
}

func (s *Server) ownChecks(probe string) []health.Check {
	checks := []health.Check{
		{Name: "ping", Run: func(context.Context) error { return nil }},
		{Name: "etcd", Run: s.store.Health, Unlisted: probe == "livez"},
	}
	if probe == "readyz" {
		checks = append(checks, health.Check{Name: "etcd-readiness", Run: s.store.Health, Unlisted: true}, health.Check{Name: "shutdown", Run: s.checkRunning})
	}
	return append(checks, health.Started()...)
}

func (s *Server) checkRunning(context.Context) error {
	if s.stopping.Load() > 0 || s.draining.Err() != nil {
		return errors.New("process is shutting down")
	}
	return nil
}

// checkReadyChecks refuses a check of the Config that /readyz/NAME or ?exclude=NAME could not name.
func (s *Server) checkReadyChecks() error {
	for _, name := range slices.Sorted(maps.Keys(s.config.ReadyChecks)) {
		switch {
		case s.config.ReadyChecks[name] == nil || len(validation.IsDNS1123Subdomain(name)) > 0:
			return fmt.Errorf("in ReadyChecks, %q needs a function, and a name like dns-listener", name)
		case slices.ContainsFunc(s.ownChecks("readyz"), func(c health.Check) bool { return c.Name == name }):
			return fmt.Errorf("in ReadyChecks, %q is the name of one of the server's own checks", name)
		}
	}
	return nil
}
