package apiserver

import (
	"fmt"
	"time"

	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/base/source"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// A Snapshot is a server's objects at one moment. It never changes and holds
// nothing that runs, so any number of servers, in any synctest bubble, may start from it.
type Snapshot struct {
	state   *store.Snapshot
	taken   time.Time
	release release.Release
}

// Time is when the snapshot was taken. The times that a server writes into objects after starting from it are no earlier.
func (s *Snapshot) Time() time.Time { return s.taken }

// newSource returns the system's, with a clock that is put forward if a snapshot comes from its future.
func newSource(from *Snapshot) *source.Source {
	src := source.System()
	if from != nil && time.Until(from.taken) > 0 {
		ahead := time.Until(from.taken)
		src.Now = func() time.Time { return time.Now().Add(ahead) }
	}
	return src
}

// Snapshot returns the server's objects for [Config.Snapshot]. Neither taking
// it nor starting from it copies them.
func (s *Server) Snapshot() *Snapshot {
	return &Snapshot{s.store.Snapshot(), s.engine.Source.Now().Round(0), s.engine.Release}
}

// ExpireHistory forgets the past changes of the given resources, such as "pods" or
// "deployments.apps", or of all. Clients that resume from before now get 410, and list again.
// A name that is not served is an error, and then nothing is forgotten.
func (s *Server) ExpireHistory(resources ...string) error {
	stored := make([]string, max(1, len(resources))) // the empty name stands for all
	for i, name := range resources {
		resource := s.engine.Registry.FindStored(s.store.Snapshot(), name)
		if resource == nil {
			return fmt.Errorf("apiserver: no resource is named %q: write its plural and its group, as in deployments.apps", name)
		}
		stored[i] = resource.Stored
	}
	for _, name := range stored {
		s.store.Expire(name)
	}
	return nil
}
