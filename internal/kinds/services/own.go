package services

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/storage"
)

// Part brings the objects that go with the server's own Service, and the controller of IPAddress objects.
func Part(env *part.Env, p Pools) part.Part {
	book := newAddressBook(env.Engine)
	return part.Part{
		Seeds: p.seeds(book.Env),
		Controllers: []part.Controller{{
			Name: book.Name, Essential: true, Resource: serviceResource, New: func(control.Env) control.Controller { return book },
		}},
	}
}

// apiService is the Service that stands for the server itself, at the first address.
func (p Pools) apiService() kind.Object {
	return kind.Object{
		"apiVersion": "v1", "kind": "Service",
		"metadata": kind.Object{"name": "kubernetes", "namespace": "default", "labels": kind.Object{"component": "apiserver", "provider": "kubernetes"}},
		"spec": kind.Object{
			"clusterIP":      p.Ranges[0].Addr().Next().String(),
			"ipFamilyPolicy": "SingleStack",
			"ports":          []any{kind.Object{"name": "https", "port": int64(443), "protocol": "TCP", "targetPort": int64(p.endpoint().Port())}},
		},
	}
}

func ownKey(resource string) storage.Key {
	return storage.Key{Resource: resource, Namespace: "default", Name: "kubernetes"}
}

func (p Pools) endpoint() netip.AddrPort {
	ip := p.Endpoint.Addr().Unmap().WithZone("")
	if !ip.IsValid() || ip.IsUnspecified() {
		ip = netip.IPv6Loopback()
		if p.Ranges[0].Addr().Is4() {
			ip = netip.AddrFrom4([4]byte{127, 0, 0, 1})
		}
	}
	return netip.AddrPortFrom(ip, cmp.Or(p.Endpoint.Port(), 6443))
}

// The objects below are made from text, so that a start loads no schema for them.
const (
	ownEndpoints = `{"apiVersion":"v1","kind":"Endpoints","metadata":{"creationTimestamp":"` + engine.TimeHole + `",` +
		`"labels":{"endpointslice.kubernetes.io/skip-mirror":"true"},"managedFields":[{"apiVersion":"v1","fieldsType":"FieldsV1",` +
		`"fieldsV1":{"f:metadata":{"f:labels":{".":{},"f:endpointslice.kubernetes.io/skip-mirror":{}}},"f:subsets":{}},` + byServer +
		`"name":"kubernetes","namespace":"default","uid":"` + engine.UIDHole + `"},` +
		`"subsets":[{"addresses":[{"ip":"%s"}],"ports":[{"name":"https","port":%d,"protocol":"TCP"}]}]}`

	ownSlice = `{"apiVersion":"discovery.k8s.io/v1","kind":"EndpointSlice","metadata":{"creationTimestamp":"` + engine.TimeHole + `",` +
		`"generation":1,"labels":{"kubernetes.io/service-name":"kubernetes"},"managedFields":[{"apiVersion":"discovery.k8s.io/v1","fieldsType":"FieldsV1",` +
		`"fieldsV1":{"f:addressType":{},"f:endpoints":{},"f:metadata":{"f:labels":{".":{},"f:kubernetes.io/service-name":{}}},"f:ports":{}},` + byServer +
		`"name":"kubernetes","namespace":"default","uid":"` + engine.UIDHole + `"},` +
		`"addressType":"%s","endpoints":[{"addresses":["%s"],"conditions":{"ready":true}}],"ports":[{"name":"https","port":%d,"protocol":"TCP"}]}`

	// byServer ends the managedFields of a template.
	byServer = `"manager":"kube-apiserver","operation":"Update","time":"` + engine.TimeHole + `"}],`
)

// seeds write the ServiceCIDR, and the IPAddress, the Endpoints and the EndpointSlice of the server's own Service.
func (p Pools) seeds(env control.Env) []func(context.Context) error {
	if p.check() != nil {
		return nil // the start then fails on the Service, with the cause
	}
	// write makes an object that is missing, and replaces one that the server made for another endpoint.
	write := func(key storage.Key, template engine.Template) func(context.Context) error {
		return func(ctx context.Context) error {
			s := env.Store.Snapshot()
			old := s.Get(key)
			if env.Registry.FindStored(s, serviceResource) == nil || env.Registry.FindStored(s, key.Resource) == nil ||
				old != nil && (template.Matches(old.Data) || !template.MatchesMetadata(old.Data)) {
				return nil
			}
			if err := env.Client.CreateFrom(ctx, key, template, old); !control.LostRace(err) {
				return err
			}
			return nil
		}
	}
	// The Service's AfterWrite would make its IPAddress too, but in a commit of its own.
	ip, service := p.Ranges[0].Addr().Next().String(), ownKey(serviceResource)
	seeds := []func(context.Context) error{func(ctx context.Context) error { return p.seedRange(ctx, env) }}
	if env.Store.Snapshot().Get(service) == nil {
		seeds = append(seeds, write(addressKey(ip), addressTemplate(ip, service)))
	}
	if at := p.endpoint(); !p.NoEndpoint {
		seeds = append(seeds,
			write(ownKey(endpointsResource), fmt.Appendf(nil, ownEndpoints, at.Addr(), at.Port())),
			write(ownKey("endpointslices.discovery.k8s.io"), fmt.Appendf(nil, ownSlice, familyOf(at.Addr()), at.Addr(), at.Port())))
	}
	return seeds
}
