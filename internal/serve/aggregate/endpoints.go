package aggregate

import (
	"fmt"
	"math/rand/v2"
	"net"
	"slices"
	"strconv"

	"github.com/coracle-k8s/coracle/internal/base/callout"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

const (
	servicesResource = "services"
	slicesResource   = "endpointslices.discovery.k8s.io"
	serviceNameLabel = "kubernetes.io/service-name"
)

// An unreachable error has the reason that the condition Available is to give.
type unreachable struct{ reason, message string }

func (u *unreachable) Error() string { return u.message }

func unreachablef(reason, format string, args ...any) error {
	return &unreachable{reason, fmt.Sprintf(format, args...)}
}

// concerns reports whether an entry, which may be nil, is a Service or one of its EndpointSlices.
func concerns(e *store.Entry, target callout.Service) bool {
	if e == nil || e.Key.Namespace != target.Namespace {
		return false
	}
	if e.Key.Resource == servicesResource {
		return e.Key.Name == target.Name
	}
	return e.Labels().Get(serviceNameLabel) == target.Name
}

func storedService(s *store.Snapshot, target callout.Service) *store.Entry {
	return s.Get(storage.Key{Resource: servicesResource, Namespace: target.Namespace, Name: target.Name})
}

type objectKey struct{}

// decoded returns an entry's object, which is shared, or nil.
func decoded(e *store.Entry) map[string]any {
	if e == nil {
		return nil
	}
	object, _ := store.Memo(e, objectKey{}, func() (map[string]any, error) { return jsonx.DecodeObject(e.Data) })
	return object
}

// PickEndpoint returns the "host:port" of one of a Service's ready endpoints,
// or "" for a Service that is absent or of the type ExternalName.
func PickEndpoint(s *store.Snapshot, target callout.Service) (string, error) {
	spec := jsonx.Map(decoded(storedService(s, target)), "spec")
	if spec == nil || spec["type"] == "ExternalName" {
		return "", nil
	}
	ports := jsonx.Maps(spec, "ports")
	i := slices.IndexFunc(ports, func(p map[string]any) bool { return p["port"] == int64(target.Port) && p["protocol"] == "TCP" })
	if i < 0 {
		return "", unreachablef("ServicePortError", "service/%s in %q is not listening on port %d", target.Name, target.Namespace, target.Port)
	}
	portName, found := jsonx.String(ports[i], "name"), false
	var addresses []string
	for e := range s.Range(slicesResource, target.Namespace, storage.Key{}) {
		if concerns(e, target) {
			found, addresses = true, append(addresses, readyAddresses(decoded(e), portName)...)
		}
	}
	switch {
	case !found:
		return "", unreachablef("EndpointsNotFound", "cannot find endpointslices for service/%s in %q", target.Name, target.Namespace)
	case len(addresses) == 0:
		return "", unreachablef("MissingEndpoints", "endpointslices for service/%s in %q have no addresses with port name %q", target.Name, target.Namespace, portName)
	}
	return addresses[rand.IntN(len(addresses))], nil
}

func readyAddresses(slice map[string]any, portName string) (addresses []string) {
	for _, port := range jsonx.Maps(slice, "ports") {
		number, ok := jsonx.Int(port, "port")
		if !ok || jsonx.String(port, "name") != portName {
			continue
		}
		for _, endpoint := range jsonx.Maps(slice, "endpoints") {
			if hosts := jsonx.Strings(endpoint, "addresses"); len(hosts) > 0 && jsonx.Get(endpoint, "conditions", "ready") != false {
				addresses = append(addresses, net.JoinHostPort(hosts[0], strconv.FormatInt(number, 10)))
			}
		}
	}
	return addresses
}
