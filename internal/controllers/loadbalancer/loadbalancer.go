// Package loadbalancer gives each Service of the type LoadBalancer an address, as a cloud would.
// The addresses are from the ranges for documentation, so nothing answers at them.
package loadbalancer

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"math"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// manager owns the addresses that the controller has written. It leaves those of any other alone.
const manager = "cloud-controller-manager"

// Part brings the controller.
func Part() part.Part {
	return part.Part{Controllers: []part.Controller{{Name: "service", Resource: workload.Services, New: func(env control.Env) control.Controller {
		identity := workload.Account("service-controller")
		identity.Manager = manager
		return &controller{Actor: workload.NewActor(env, identity)}
	}}}}
}

type controller struct {
	workload.Actor
	// holders has the Services that show each address. The first in the log has the right to it, so all replicas agree.
	holders map[string][]storage.Key
	// promised has the addresses that are being written, and promises has them by Service.
	promised map[string]bool
	promises map[storage.Key][]string
	// waiting are the Services for which no address was free.
	waiting map[storage.Key]bool
}

func (c *controller) Reset(s *store.Snapshot, q *control.Queue) {
	c.holders, c.promised, c.promises, c.waiting = map[string][]storage.Key{}, map[string]bool{}, map[storage.Key][]string{}, map[storage.Key]bool{}
	byRevision := func(a, b *store.Entry) int { return cmp.Compare(a.Revision, b.Revision) }
	for _, e := range slices.SortedFunc(s.Range(workload.Services, "", storage.Key{}), byRevision) {
		c.Observe(store.Change{After: e}, q)
	}
}

// balanced returns a Service, which may be nil, if it has the type LoadBalancer. It decodes no other.
func balanced(e *store.Entry) *corev1.Service {
	if e == nil || workload.Field(e, "spec")["type"] != string(corev1.ServiceTypeLoadBalancer) {
		return nil
	}
	return workload.Read[corev1.Service](e)
}

func addressesOf(service *corev1.Service) (ips []string) {
	if service != nil {
		for _, ingress := range service.Status.LoadBalancer.Ingress {
			ips = append(ips, ingress.IP)
		}
	}
	return ips
}

func (c *controller) Observe(change store.Change, q *control.Queue) {
	key, had, has := control.KeyOf(change), addressesOf(balanced(change.Before)), addressesOf(balanced(change.After))
	q.Add(key)
	for _, ip := range had {
		if !slices.Contains(has, ip) {
			c.holders[ip] = slices.DeleteFunc(c.holders[ip], func(holder storage.Key) bool { return holder == key })
			if len(c.holders[ip]) == 0 {
				delete(c.holders, ip)
				c.wakeWaiting(q)
			}
		}
	}
	for _, ip := range has {
		if ip != "" && !slices.Contains(c.holders[ip], key) {
			c.holders[ip] = append(c.holders[ip], key)
		}
	}
}

func (c *controller) wakeWaiting(q *control.Queue) {
	for key := range c.waiting {
		q.Add(key)
	}
	clear(c.waiting)
}

func (c *controller) Plan(s *store.Snapshot, key storage.Key, q *control.Queue) control.Action {
	for _, ip := range c.promises[key] {
		delete(c.promised, ip)
		if c.holders[ip] == nil {
			c.wakeWaiting(q)
		}
	}
	delete(c.promises, key)
	delete(c.waiting, key)
	e := s.Get(key)
	service := balanced(e)
	has := addressesOf(service)
	if service == nil || service.Spec.LoadBalancerClass != nil || e.Terminating() || len(has) > 0 && !wroteStatus(e) {
		return nil
	}
	var ips []string
	var ingress []any
	for _, family := range service.Spec.IPFamilies {
		ip := c.choose(key, family, has)
		if ip == "" {
			c.waiting[key] = true
			return c.Recording(e, workload.Event{
				Warning: true, Reason: "SyncLoadBalancerFailed", Message: "Error syncing load balancer: all " + string(family) + " addresses for load balancers are in use",
			})
		}
		ips, ingress = append(ips, ip), append(ingress, kind.Object{"ip": ip})
	}
	if slices.Equal(ips, has) {
		return nil
	}
	c.promises[key] = ips
	for _, ip := range ips {
		c.promised[ip] = true
	}
	return c.EditSubresource(e, "status", func(object kind.Object) { jsonx.Set(object, ingress, "status", "loadBalancer", "ingress") })
}

// wroteStatus reports whether a Service's addresses are the controller's.
func wroteStatus(e *store.Entry) bool {
	return slices.ContainsFunc(jsonx.Maps(workload.Field(e, "metadata"), "managedFields"), func(entry kind.Object) bool {
		return entry["manager"] == manager && jsonx.Get(entry, "fieldsV1", "f:status", "f:loadBalancer", "f:ingress") != nil
	})
}

// choose returns the address in a family that a Service may keep, or else a free one, or else "".
// The search starts from the Service's name, so that a name tends to get the same address each time.
func (c *controller) choose(key storage.Key, family corev1.IPFamily, has []string) string {
	for _, ip := range has {
		if ip != "" && strings.Contains(ip, ":") == (family == corev1.IPv6Protocol) && c.holders[ip][0] == key {
			return ip
		}
	}
	sum := fnv.New32a()
	sum.Write([]byte(key.Namespace + "/" + key.Name))
	size := poolSize(family)
	for i := range size {
		if ip := address(family, (sum.Sum32()%size+i)%size); c.holders[ip] == nil && !c.promised[ip] {
			return ip
		}
	}
	return ""
}

// hosts is how many addresses one of the three IPv4 networks has.
const hosts = 254

func poolSize(family corev1.IPFamily) uint32 {
	if family == corev1.IPv6Protocol {
		return math.MaxUint16
	}
	return 3 * hosts
}

// address returns one of a family's addresses, counted from 0.
func address(family corev1.IPFamily, n uint32) string {
	if family == corev1.IPv6Protocol {
		return fmt.Sprintf("2001:db8::%x", n+1)
	}
	return fmt.Sprintf("%s.%d", [...]string{"192.0.2", "198.51.100", "203.0.113"}[n/hosts], n%hosts+1)
}
