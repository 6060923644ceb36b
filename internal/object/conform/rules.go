package conform

import (
	"sync"

	"github.com/coracle-k8s/coracle/cel"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/schema"
)

// A Rulebook has a schema's rules for each release that asks for them.
type Rulebook struct {
	root     *schema.Schema
	compiled sync.Map // of *cel.Rules, by release
}

// In returns the rules as a release has them, or nil if there are none.
func (b *Rulebook) In(r release.Release) *cel.Rules {
	rules, ok := b.compiled.Load(r.Minor)
	if !ok {
		rules, _ = b.compiled.LoadOrStore(r.Minor, cel.Release(r).Compile(b.root))
	}
	return rules.(*cel.Rules)
}
