package services

import (
	"cmp"
	"context"
	"net/netip"
	"slices"
	"strconv"
	"time"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/source"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

const (
	rangeResource   = "servicecidrs.networking.k8s.io"
	rangeController = "service-cidr-controller"
	rangeFinalizer  = "networking.k8s.io/service-cidr-finalizer"
	// rangeGrace is how long a deleted ServiceCIDR stays at least, for the Services that were being given its addresses.
	rangeGrace = 10 * time.Second
)

// RangeController brings the controller that marks each ServiceCIDR as ready, and holds its deletion while it is in use.
func RangeController(*part.Env) part.Part {
	return part.Part{Controllers: []part.Controller{{
		Name: rangeController, Resource: rangeResource, New: func(env control.Env) control.Controller { return &rangeKeeper{Env: env} },
	}}}
}

type rangeKeeper struct {
	control.Env
	// deleted are the ServiceCIDRs that the finalizer holds. Addresses are followed only while there are any.
	deleted map[storage.Key]bool
}

func (c *rangeKeeper) Reset(s *store.Snapshot, q *control.Queue) {
	c.deleted = map[storage.Key]bool{}
	q.AddAll(s, rangeResource)
}

func (c *rangeKeeper) Observe(change store.Change, q *control.Queue) {
	if key := control.KeyOf(change); key.Resource == rangeResource {
		q.Add(key)
	}
	for key := range c.deleted {
		q.Add(key)
	}
}

func (c *rangeKeeper) Plan(s *store.Snapshot, key storage.Key, q *control.Queue) control.Action {
	e := s.Get(key)
	held := e != nil && slices.Contains(e.Finalizers(), rangeFinalizer)
	if held && e.Terminating() {
		c.deleted[key] = true
		q.Follow(addressResource)
		return c.release(s, e, q)
	}
	delete(c.deleted, key)
	if len(c.deleted) == 0 {
		q.Unfollow()
	}
	switch {
	case e == nil || e.Terminating():
		return nil
	case !held:
		return c.Edit(e, func(object kind.Object) {
			jsonx.Set(object, append(jsonx.List(object, "metadata", "finalizers"), rangeFinalizer), "metadata", "finalizers")
		})
	}
	return c.setReady(e, "True", "", "Kubernetes Service CIDR is ready")
}

func (c *rangeKeeper) release(s *store.Snapshot, e *store.Entry, q *control.Queue) control.Action {
	if rangeInUse(s, e) {
		return c.setReady(e, "False", "Terminating",
			"There are still IPAddresses referencing the ServiceCIDR, please remove them or create a new ServiceCIDR")
	}
	if end := deletedAt(e).Add(rangeGrace); c.Source.Now().Before(end) {
		c.PlanAt(q, e.Key, end)
		return nil
	}
	return c.DropFinalizer(e, rangeFinalizer)
}

// setReady returns nil if the condition Ready is as given.
func (c *rangeKeeper) setReady(e *store.Entry, status, reason, message string) control.Action {
	object, _ := jsonx.DecodeObject(e.Data) // what cannot be read has no condition
	if ready := rule.Of(object).At("status", "conditions").Find("type", "Ready"); ready.At("status").Is(status) && ready.At("message").Is(message) {
		return nil
	}
	return func(ctx context.Context) error {
		ref := control.RefTo(e.Key)
		ref.Subresource = "status"
		return c.Client.Apply(ctx, ref, rangeController, kind.Object{
			"apiVersion": "networking.k8s.io/v1", "kind": "ServiceCIDR",
			"metadata": kind.Object{"name": e.Key.Name, "resourceVersion": strconv.FormatInt(e.Revision, 10)},
			"status": kind.Object{"conditions": []any{kind.Object{
				"type": "Ready", "status": status, "reason": reason, "message": message, "lastTransitionTime": source.Timestamp(c.Source.Now()),
			}}},
		})
	}
}

// rangeInUse reports whether a deleted ServiceCIDR holds an address that no other will hold once it has gone.
// Of two deleted ones only the later counts for the earlier, so that they cannot both go by relying on each other.
func rangeInUse(s *store.Snapshot, deleted *store.Entry) bool {
	own := prefixesIn(specField(deleted, "cidrs"))
	var others []netip.Prefix
	for e := range s.Range(rangeResource, "", storage.Key{}) {
		if !e.Terminating() || cmp.Or(deletedAt(e).Compare(deletedAt(deleted)), cmp.Compare(e.Key.Name, deleted.Key.Name)) > 0 {
			others = append(others, prefixesIn(specField(e, "cidrs"))...)
		}
	}
	for address := range s.Range(addressResource, "", storage.Key{}) {
		ip, _ := rule.ParseIP(address.Key.Name)
		holds := func(r netip.Prefix) bool { return usable(r, ip) }
		if isManaged(address) && slices.ContainsFunc(own, holds) && !slices.ContainsFunc(others, holds) {
			return true
		}
	}
	return false
}

func deletedAt(e *store.Entry) time.Time {
	object, _ := jsonx.DecodeObject(e.Data) // what cannot be read was deleted long ago
	at, _ := time.Parse(time.RFC3339, jsonx.String(object, "metadata", "deletionTimestamp"))
	return at
}
