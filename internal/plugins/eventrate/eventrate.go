// Package eventrate is the admission plugin that limits how fast Events are written.
package eventrate

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	utilerrors "k8s.io/apimachinery/pkg/util/errors"
	"k8s.io/client-go/util/flowcontrol"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/lru"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
)

// A Limit has the fields of plugins.EventLimit, which describes them.
type Limit struct {
	Type       string
	QPS, Burst int
	CacheSize  int
}

// Check returns what is wrong with a limit.
func (l Limit) Check() error {
	switch {
	case l.keyOf() == nil:
		return fmt.Errorf("the type %q is not Server, Namespace, User or SourceAndObject", l.Type)
	case l.QPS <= 0 || l.Burst <= 0 || l.CacheSize < 0:
		return errors.New("qps and burst must be above zero, and the size of the cache not below it")
	}
	return nil
}

// keyOf returns the function that names an Event's bucket, or nil for an unknown type.
func (l Limit) keyOf() func(r *admit.Request) string {
	switch l.Type {
	case "Server":
		return func(*admit.Request) string { return "" }
	case "Namespace":
		return func(r *admit.Request) string { return r.Namespace }
	case "User":
		return func(r *admit.Request) string { return r.User.Name }
	case "SourceAndObject":
		return sourceAndObject
	}
	return nil
}

func sourceAndObject(r *admit.Request) string {
	key := jsonx.String(r.Object, "source", "component") + jsonx.String(r.Object, "source", "host")
	for _, name := range []string{"kind", "namespace", "name", "uid", "apiVersion"} {
		key += jsonx.String(r.Object, "involvedObject", name)
	}
	return key
}

// A limiter keeps the buckets of one limit by the digests of their keys, which a client can make very long.
type limiter struct {
	Limit
	buckets *lru.Cache[[sha256.Size]byte, flowcontrol.PassiveRateLimiter]
}

func (l limiter) take(r *admit.Request) error {
	key := l.keyOf()(r)
	fresh := flowcontrol.NewTokenBucketPassiveRateLimiter(float32(l.QPS), l.Burst)
	if bucket := l.buckets.Add(sha256.Sum256([]byte(key)), fresh, 1); !bucket.TryAccept() {
		return fmt.Errorf("limit reached on type %s for key %s", l.Type, key)
	}
	return nil
}

// Plugin returns EventRateLimit, with full buckets. As on the reference, it does not limit the group events.k8s.io.
func Plugin(limits []Limit) admit.Plugin {
	var limiters []limiter
	for _, l := range limits {
		limiters = append(limiters, limiter{l, lru.New[[sha256.Size]byte, flowcontrol.PassiveRateLimiter](cmp.Or(l.CacheSize, 4096))})
	}
	check := func(_ context.Context, r *admit.Request) error {
		if r.Object == nil || r.DryRun {
			return nil
		}
		var errs []error
		for _, l := range limiters { // every limit is charged, even if another refuses
			errs = append(errs, l.take(r))
		}
		if err := utilerrors.NewAggregate(errs); err != nil {
			return apierrors.NewTooManyRequestsError(err.Error())
		}
		return nil
	}
	return admit.Plugin{Name: "EventRateLimit", Resources: []string{"events"}, Validate: check}
}
