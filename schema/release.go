package schema

import "github.com/coracle-k8s/coracle/internal/base/release"

// A Release is a release of Kubernetes, which decides some verdicts and messages. The methods
// of a [Schema] are those of the release that a server answers as by default.
type Release release.Release

// ParseRelease returns the release with a name such as "1.36".
func ParseRelease(name string) (Release, error) {
	r, err := release.Parse(name)
	return Release(r), err
}

func byDefault() Release { return Release(release.Default()) }

// strict reports whether numbers must fit their type and format, and formats their type.
func (r Release) strict() bool { return release.Release(r).Since(35) }
