package apiservertest

import (
	"errors"
	"net/http"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coracle-k8s/coracle/apiserver"
)

// The tests of a package mostly load the same manifests. The first reads and applies them,
// and the others fork the result. A snapshot is plain values, so bubbles can share it.
var recent struct {
	reading   sync.Mutex
	manifests []*manifests // the latest first; guarded by reading

	mu       sync.Mutex
	fixtures []fixture // the latest first; guarded by mu
}

const maxRecent = 16

func withLatest[T any](list []T, latest T) []T {
	return append([]T{latest}, list[:min(len(list), maxRecent-1)]...)
}

// loadManifests returns the manifests at some paths. It reads them again only if a file has changed.
func loadManifests(paths []string) (*manifests, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	recent.reading.Lock()
	defer recent.reading.Unlock()
	for _, m := range recent.manifests {
		if m.dir == dir && slices.Equal(m.paths, paths) && m.digest == digestOf(m.Sources) {
			return m, nil
		}
	}
	m, err := readManifests(dir, paths)
	if err == nil {
		recent.manifests = withLatest(recent.manifests, m)
	}
	return m, err
}

type fixture struct {
	fixtureKey
	snapshot *apiserver.Snapshot
	leftOut  []string
}

type fixtureKey struct {
	manifests *manifests
	webhooks  bool
	nodes     int
	// year keeps a bubble, whose clock starts in 2000, from seeing objects that were made in its future.
	year int
}

// prepared returns the state of a new server with the default Config, and perhaps nodes, that has applied some manifests.
func prepared(config apiserver.Config, m *manifests, nodes int) (fixture, error) {
	made := fixture{fixtureKey: fixtureKey{m, hasServices(&config), nodes, time.Now().Year()}}
	recent.mu.Lock()
	known := recent.fixtures
	recent.mu.Unlock()
	if i := slices.IndexFunc(known, func(f fixture) bool { return f.fixtureKey == made.fixtureKey }); i >= 0 {
		return known[i], nil
	}

	var converted atomic.Bool // a result that this test's webhooks had a part in cannot be shared
	if webhooks := config.ServiceHandlers[anyService]; webhooks != nil {
		config.ServiceHandlers = map[string]http.Handler{anyService: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			converted.Store(true)
			webhooks.ServeHTTP(w, r)
		})}
	}
	config.Controllers = []string{"-*"} // the test's own server runs those that it wants
	server, err := apiserver.New(config)
	if err != nil {
		return made, err
	}
	made.leftOut, err = m.apply(server, &config)
	made.snapshot = server.Snapshot()
	if err = errors.Join(err, server.Close()); err != nil || converted.Load() {
		return made, err
	}
	recent.mu.Lock()
	defer recent.mu.Unlock()
	recent.fixtures = withLatest(recent.fixtures, made)
	return made, nil
}
