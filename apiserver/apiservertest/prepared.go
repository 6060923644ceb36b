package apiservertest

import (
	"errors"
	"slices"
	"sync"
	"testing"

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
	digest   digest
	snapshot *apiserver.Snapshot
}

// prepared returns the state of a new server with the default Config that has applied a tree.
func prepared(t testing.TB, config apiserver.Config, manifests *tree) (*apiserver.Snapshot, error) {
	d := manifests.digest()
	recent.Lock()
	known := recent.fixtures
	recent.Unlock()
	if i := slices.IndexFunc(known, func(f fixture) bool { return f.digest == d }); i >= 0 {
		return known[i].snapshot, nil
	}

	config.Controllers = []string{"-*"} // the test's own server runs those that it wants
	server, err := apiserver.New(config)
	if err != nil {
		return nil, err
	}
	err = manifests.apply(t, server)
	made := fixture{d, server.Snapshot()}
	if err = errors.Join(err, server.Close()); err != nil {
		return nil, err
	}
	recent.Lock()
	defer recent.Unlock()
	recent.fixtures = append([]fixture{made}, recent.fixtures[:min(len(recent.fixtures), maxFixtures-1)]...)
	return made.snapshot, nil
}
