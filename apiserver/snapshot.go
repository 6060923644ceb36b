package apiserver

import "github.com/coracle-k8s/coracle/internal/store"

// A Snapshot is a server's objects at one moment. It never changes and holds
// nothing that runs, so any number of servers, in any synctest bubble, may start from it.
type Snapshot struct {
	state *store.Snapshot
}

// Snapshot returns the server's objects for [Config.Snapshot]. Neither taking
// it nor starting from it copies them.
func (s *Server) Snapshot() *Snapshot { return &Snapshot{s.store.Snapshot()} }

// ExpireHistory forgets the past changes of the given resources, such as "pods" or
// "deployments.apps", or of all. Clients that resume from before now get 410, and list again.
func (s *Server) ExpireHistory(resources ...string) {
	if len(resources) == 0 {
		s.store.Expire("")
	}
	for _, name := range resources {
		if resource := s.engine.Registry.FindStored(s.store.Snapshot(), name); resource != nil {
			s.store.Expire(resource.Stored)
		}
	}
}
