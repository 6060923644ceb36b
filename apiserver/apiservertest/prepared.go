package apiservertest

import (
	"errors"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/base/lru"
)

// The tests of a package mostly load the same manifests. The first reads and applies them,
// and the others fork the result. A snapshot is plain values, so bubbles can share it.
var (
	reading         sync.Mutex // lets parallel tests share one reading of the same paths
	recentManifests = lru.New[string, *manifests](maxRecent)
	recentFixtures  = lru.New[fixtureKey, fixture](maxRecent)
)

const maxRecent = 16

// loadManifests returns the manifests at some paths. It reads them again only if a file has changed.
func loadManifests(paths []string) (*manifests, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	reading.Lock()
	defer reading.Unlock()
	key := strings.Join(append([]string{dir}, paths...), "\x00")
	if m, ok := recentManifests.Get(key); ok && m.digest == digestOf(m.Sources) {
		return m, nil
	}
	m, err := readManifests(paths)
	if err == nil {
		recentManifests.Set(key, m, 1)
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
	emulated  string
	webhooks  bool
	nodes     int
	// year keeps the fixtures of bubbles, whose clocks start in 2000, apart from the others.
	year int
}

// prepared returns the state of a new server with the default Config, and perhaps nodes, that has applied some manifests.
func prepared(config apiserver.Config, m *manifests, nodes int) (fixture, error) {
	made := fixture{fixtureKey: fixtureKey{m, config.EmulatedVersion, hasServices(&config), nodes, time.Now().Year()}}
	if known, ok := recentFixtures.Get(made.fixtureKey); ok && !known.snapshot.Time().After(time.Now()) {
		return known, nil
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
	recentFixtures.Set(made.fixtureKey, made, 1)
	return made, nil
}
