package apiservertest

import (
	"errors"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coracle-k8s/coracle/apiserver"
)

// The tests of a package mostly load the same manifests. The first applies them,
// and the others fork the result. A snapshot is plain values, so bubbles can share it.
var recent struct {
	sync.Mutex
	fixtures []fixture // the latest first
}

const maxFixtures = 16

type fixture struct {
	digest digest
	// year keeps a bubble, whose clock starts in 2000, from seeing objects that were made in its future.
	year     int
	snapshot *apiserver.Snapshot
	leftOut  []string
}

// prepared returns the state of a new server with the default Config that has applied a tree.
func prepared(config apiserver.Config, manifests *tree) (fixture, error) {
	made := fixture{digest: manifests.digest(), year: time.Now().Year()}
	recent.Lock()
	known := recent.fixtures
	recent.Unlock()
	if i := slices.IndexFunc(known, func(f fixture) bool { return f.digest == made.digest && f.year == made.year }); i >= 0 {
		return known[i], nil
	}

	var converted atomic.Bool // if so, the result is this test's own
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
	made.leftOut, err = manifests.apply(server)
	made.snapshot = server.Snapshot()
	if err = errors.Join(err, server.Close()); err != nil || converted.Load() {
		return made, err
	}
	recent.Lock()
	defer recent.Unlock()
	recent.fixtures = append([]fixture{made}, recent.fixtures[:min(len(recent.fixtures), maxFixtures-1)]...)
	return made, nil
}
