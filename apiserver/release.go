package apiserver

import "github.com/coracle-k8s/coracle/internal/base/release"

// release returns the release of Kubernetes that the Config asks for.
func (c *Config) release() (release.Release, error) {
	if c.EmulatedVersion == "" && c.Snapshot != nil {
		return c.Snapshot.release, nil
	}
	return release.Parse(c.EmulatedVersion)
}

// acting returns the names without those of the admission plugins that do nothing in the server's release.
func (s *Server) acting(plugins []string) []string {
	return release.Select(s.engine.Release, plugins, func(name *string) release.Span { return release.OfPlugin(*name) })
}
