package cel

import (
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/object/celenv"
)

// A Release is a release of Kubernetes, which decides the functions that rules may call and what they cost.
// [Check], [Compile] and [Estimate] are the methods of the one that a server answers as by default.
type Release release.Release

// ParseRelease returns the release with a name such as "1.36".
func ParseRelease(name string) (Release, error) {
	r, err := release.Parse(name)
	return Release(r), err
}

func (r Release) types() celenv.Types { return celenv.NewTypes(release.Release(r)) }
