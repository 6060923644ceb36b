// Package core declares the kinds that every server has: Namespace, ConfigMap, Secret, ServiceAccount, Event and Lease.
package core

import "github.com/coracle-k8s/coracle/apiserver/kind"

// Kinds returns the declarations. It is cheap.
func Kinds() []kind.Kind {
	return []kind.Kind{namespaces(), configMaps(), secrets(), serviceAccounts(), coreEvents(), events(), leases()}
}
