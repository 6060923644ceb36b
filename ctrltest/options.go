package ctrltest

import (
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/coracle-k8s/coracle/apiserver/apiservertest"
)

// An Option changes what [Run] starts.
type Option struct{ apply func(*settings) }

type settings struct {
	name, user string
	namespace  string // of the lease
	configure  []func(*manager.Options)
}

// Name names the process in the history and in failures. The default is "operator".
func Name(name string) Option { return Option{func(s *settings) { s.name = name }} }

// Account runs the manager as a service account, which may do what RBAC allows. Without one it may do anything.
func Account(namespace, name string) Option {
	return Option{func(s *settings) { s.user, s.namespace = apiservertest.ServiceAccount(namespace, name), namespace }}
}

// Scheme gives the manager its scheme. The default is client-go's global one.
func Scheme(scheme *runtime.Scheme) Option {
	return Configure(func(o *manager.Options) { o.Scheme = scheme })
}

// LeaderElection has the controllers work only while the process holds the named Lease, in the namespace of its
// [Account] or else in "default". A process holds it under its [Name], so it leads again at once after a restart.
// If another process holds it, [Run] returns with the manager standing by.
func LeaderElection(lease string) Option {
	return Configure(func(o *manager.Options) { o.LeaderElection, o.LeaderElectionID = true, lease })
}

// Configure changes anything else in the manager's options, at each start.
func Configure(change func(o *manager.Options)) Option {
	return Option{func(s *settings) { s.configure = append(s.configure, change) }}
}
