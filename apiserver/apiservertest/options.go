package apiservertest

import (
	"errors"
	"net/http"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/cluster"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
	"github.com/coracle-k8s/coracle/internal/testkit/explore"
)

// An Option changes what [Start] starts.
type Option struct{ apply func(*settings) }

// anyService is the key, among ServiceHandlers, of the one that answers for all.
const anyService = "*"

type settings struct {
	paths       []string
	snapshot    *apiserver.Snapshot
	webhooks    http.Handler
	controllers []string
	nodes       int
	emulated    string
	configure   []func(*apiserver.Config)
	plan        Plan
	run         *explore.Run
	err         error

	allowHotLoops bool
	suite         *RBACSuite
}

func settingsOf(options []Option) (s settings) {
	for _, o := range options {
		if o.apply != nil {
			o.apply(&s)
		}
	}
	return s
}

// Manifests applies files and folders of YAML or JSON: CRDs and namespaces first, and then
// the rest. Namespaces that the objects name are made if they are missing.
//
// A folder with a kustomization.yaml is built as "kustomize build" would, but nothing is fetched and no
// program is run. Kubebuilder's config/ stands for config/default. Webhook configurations that
// are built need [Webhooks]. Objects of kinds that the server lacks, such as cert-manager's, are left out.
func Manifests(paths ...string) Option {
	return Option{func(s *settings) { s.paths = append(s.paths, paths...) }}
}

// From starts the server with the objects of a snapshot, in a time that does not grow with their number.
// Other options are not part of a snapshot: give [Nodes] again, and [Webhooks] if its objects name any.
func From(snapshot *apiserver.Snapshot) Option {
	return Option{func(s *settings) {
		s.snapshot = snapshot
		if snapshot == nil {
			s.err = errors.New("the snapshot given to From is nil")
		}
	}}
}

// Webhooks has a handler answer for every service that an admission or a conversion
// webhook names, under the path in its manifest. It needs no port and no certificate.
func Webhooks(handler http.Handler) Option {
	return Option{func(s *settings) {
		s.webhooks = handler
		if handler == nil {
			s.err = errors.New("the handler given to Webhooks is nil")
		}
	}}
}

// Nodes makes the server a simulated cluster with the nodes node-1 to node-n: Deployments get Pods,
// Pods become Ready and Jobs end, although no container runs. Zero leaves the cluster off. See [Env.Script].
func Nodes(n int) Option { return Option{func(s *settings) { s.nodes = n }} }

// WithoutControllers switches off the named controllers, such as "garbagecollector"
// and "namespace". With no name it switches off all, which is how envtest behaves.
func WithoutControllers(names ...string) Option {
	return Option{func(s *settings) {
		if len(names) == 0 {
			s.controllers = append(s.controllers, "-*")
		}
		for _, name := range names {
			s.controllers = append(s.controllers, "-"+name)
		}
	}}
}

// AllowHotLoops lets a controller rewrite the same objects thousands of times in a row, without a pause and
// without a write of the test between them. Otherwise that fails the test. [Env.Settle] fails on it either way.
func AllowHotLoops() Option { return Option{func(s *settings) { s.allowHotLoops = true }} }

// Configure changes the server's Config, after all other options have.
func Configure(change func(c *apiserver.Config)) Option {
	return Option{func(s *settings) { s.configure = append(s.configure, change) }}
}

func (s *settings) config(scripts *cluster.Scripts) apiserver.Config {
	c := apiserver.Config{
		Kinds: workloads.Kinds(workloads.Options{}), Snapshot: s.snapshot, EmulatedVersion: s.emulated,
		Controllers: s.controllers, DisablePlugins: []string{"ServiceAccount"},
	}
	if s.nodes != 0 {
		c.Parts = []kind.Part{cluster.Part(cluster.Options{Nodes: s.nodes, Scripts: scripts})}
	}
	if s.webhooks != nil {
		c.ServiceHandlers = map[string]http.Handler{anyService: s.webhooks}
	}
	for _, change := range s.configure {
		change(&c)
	}
	return c
}
