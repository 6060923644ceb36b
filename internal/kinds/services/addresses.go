package services

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

const (
	serviceResource   = "services"
	endpointsResource = "endpoints"
	addressResource   = "ipaddresses.networking.k8s.io"

	managedBy, allocator = "ipaddress.kubernetes.io/managed-by", "ipallocator.k8s.io"

	addressText = `{"apiVersion":"networking.k8s.io/v1","kind":"IPAddress","metadata":{"creationTimestamp":"` + engine.TimeHole + `",` +
		`"labels":{"ipaddress.kubernetes.io/ip-family":"%s","` + managedBy + `":"` + allocator + `"},` +
		`"managedFields":[{"apiVersion":"networking.k8s.io/v1","fieldsType":"FieldsV1",` +
		`"fieldsV1":{"f:metadata":{"f:labels":{".":{},"f:ipaddress.kubernetes.io/ip-family":{},"f:` + managedBy + `":{}}},` +
		`"f:spec":{"f:parentRef":{".":{},"f:name":{},"f:namespace":{},"f:resource":{}}}},` + byServer +
		`"name":"%s","uid":"` + engine.UIDHole + `"},"spec":{"parentRef":{"name":%s,"namespace":%s,"resource":"services"}}}`

	// repairAfter leaves a Service's own write the time to see to its addresses.
	repairAfter = time.Second
)

func addressKey(ip string) storage.Key { return storage.Key{Resource: addressResource, Name: ip} }

// addressTemplate is the IPAddress that shows a cluster IP, which is in canonical form.
func addressTemplate(ip string, service storage.Key) engine.Template {
	return fmt.Appendf(nil, addressText, familyOf(netip.MustParseAddr(ip)), ip, jsonx.AppendString(nil, service.Name), jsonx.AppendString(nil, service.Namespace))
}

// isManaged reports whether an IPAddress is one of those that the server keeps.
func isManaged(address *store.Entry) bool { return address.Labels().Get(managedBy) == allocator }

// specField decodes one field of a stored object's spec.
func specField(e *store.Entry, field string) rule.Value {
	return rule.Of(kind.Object{field: jsonx.ValueAt(e.Data, "spec", field)}).At(field)
}

// canonical returns those of a Service's clusterIPs that are addresses, as IPAddress objects are named.
func canonical(clusterIPs rule.Value) (ips []string) {
	for _, text := range clusterIPs.Strings() {
		if ip, ok := rule.ParseIP(text); ok {
			ips = append(ips, ip.String())
		}
	}
	return ips
}

// addressesOf returns the cluster IPs of a stored Service, which may be nil.
func addressesOf(service *store.Entry) []string {
	if service == nil {
		return nil
	}
	return canonical(specField(service, "clusterIPs"))
}

// serviceOf returns the Service that an IPAddress names as its parent.
func serviceOf(address *store.Entry) storage.Key {
	parent := specField(address, "parentRef")
	return storage.Key{Resource: serviceResource, Namespace: parent.At("namespace").Str(), Name: parent.At("name").Str()}
}

// An addressBook keeps an IPAddress for each cluster IP. The Services are the truth, and these objects follow them: before
// a Service's write is answered, and through the controller after a crash, an upgrade or a client's deletion of one.
type addressBook struct{ control.Env }

func newAddressBook(e *engine.Engine) addressBook {
	return addressBook{control.NewEnv(e, "ipallocator", engine.Validated)}
}

// afterWrite brings a Service's IPAddress objects up to date, and until 1.34 deletes its Endpoints with it.
func afterWrite(ctx context.Context, r *kind.Request) {
	book := newAddressBook(engine.Behind(r.Client).Engine())
	endpoints := storage.Key{Resource: endpointsResource, Namespace: r.Namespace, Name: r.Name}
	if r.Object == nil && r.Release.Until(34) && book.Store.Snapshot().Get(endpoints) != nil {
		if err := book.Client.Delete(ctx, control.RefTo(endpoints), metav1.DeleteOptions{}); err != nil && !control.LostRace(err) {
			book.Logger.Warn("the Endpoints of a deleted Service remain", "namespace", r.Namespace, "name", r.Name, "error", err)
		}
	}
	before, after := canonical(specOf(r.OldObject).At("clusterIPs")), canonical(specOf(r.Object).At("clusterIPs"))
	if slices.Equal(before, after) {
		return
	}
	service := storage.Key{Resource: serviceResource, Namespace: r.Namespace, Name: r.Name}
	for _, ip := range slices.Concat(before, after) {
		if repair := book.plan(book.Store.Snapshot(), ip, service); repair != nil {
			_ = repair(ctx) // the controller tries again
		}
	}
}

// plan returns what it takes to make the IPAddress of an address right, given a Service that may have it.
func (b addressBook) plan(s *store.Snapshot, ip string, service storage.Key) control.Action {
	has := func(service storage.Key) bool { return slices.Contains(addressesOf(s.Get(service)), ip) }
	switch old := s.Get(addressKey(ip)); {
	case old != nil && (!isManaged(old) || has(serviceOf(old))), b.Registry.FindStored(s, addressResource) == nil:
	case has(service):
		return func(ctx context.Context) error {
			return b.Client.CreateFrom(ctx, addressKey(ip), addressTemplate(ip, service), old)
		}
	case old != nil:
		return func(ctx context.Context) error { return b.Client.Remove(ctx, old) }
	}
	return nil
}

func (b addressBook) Reset(s *store.Snapshot, q *control.Queue) {
	if b.Registry.FindStored(s, serviceResource) != nil {
		q.Follow(addressResource)
		q.AddAll(s, serviceResource)
		q.AddAll(s, addressResource)
	}
}

func (b addressBook) Observe(change store.Change, q *control.Queue) {
	key, due := control.KeyOf(change), time.Now().Add(repairAfter)
	if key.Resource == addressResource {
		q.AddAt(key, due)
		if change.Before != nil && isManaged(change.Before) {
			q.AddAt(serviceOf(change.Before), due)
		}
		return
	}
	if before := addressesOf(change.Before); !slices.Equal(before, addressesOf(change.After)) {
		q.AddAt(key, due)
		for _, ip := range before {
			q.AddAt(addressKey(ip), due)
		}
	}
}

func (b addressBook) Plan(s *store.Snapshot, key storage.Key, _ *control.Queue) control.Action {
	if key.Resource == addressResource {
		return b.plan(s, key.Name, storage.Key{})
	}
	var repairs []control.Action
	for _, ip := range addressesOf(s.Get(key)) {
		if repair := b.plan(s, ip, key); repair != nil {
			repairs = append(repairs, repair)
		}
	}
	if repairs == nil {
		return nil
	}
	return func(ctx context.Context) (err error) {
		for _, repair := range repairs {
			err = errors.Join(err, repair(ctx))
		}
		return err
	}
}
