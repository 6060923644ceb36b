package gc

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/source"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// A stray is a reference to a namespaced owner that is not in its dependent's namespace, and was not seen to be deleted.
type stray struct {
	store.Owner
	resource string // the owner's, as it is stored
}

func (c *collector) strays(s *store.Snapshot, dependent storage.Key) (found []stray) {
	for _, r := range c.references[dependent] {
		if c.owners[r.UID].deleted != nil {
			continue
		}
		version, _ := schema.ParseGroupVersion(r.APIVersion) // no kind is found for a malformed one
		resource := c.Registry.FindKind(s, version.Group, r.Kind)
		if resource != nil && resource.Namespaced && !isOwnerIn(s, dependent.Namespace, stray{r, resource.Stored}) {
			found = append(found, stray{r, resource.Stored})
		}
	}
	return found
}

func isOwnerIn(s *store.Snapshot, namespace string, r stray) bool {
	e := s.Get(storage.Key{Resource: r.resource, Namespace: namespace, Name: r.Name})
	return e != nil && e.UID() == r.UID
}

// reportingStrays returns an action that first records an Event if the entry names an owner in another namespace, since
// nothing else tells its author why it goes, or why it never does. Then is what else there is to do, and may be nil.
func (c *collector) reportingStrays(s *store.Snapshot, e *store.Entry, then control.Action) control.Action {
	strays := c.strays(s, e.Key)
	if len(strays) == 0 {
		return then
	}
	return func(ctx context.Context) error {
		if r, found := firstElsewhere(s, strays); found {
			err := c.recordStray(ctx, e, r)
			if err != nil && !control.LostRace(err) {
				c.Logger.Warn("an Event about a misplaced owner was not recorded", "namespace", e.Key.Namespace, "name", e.Key.Name, "error", err)
			}
		}
		if then == nil {
			return nil
		}
		return then(ctx)
	}
}

func firstElsewhere(s *store.Snapshot, strays []stray) (_ stray, found bool) {
	for namespace := range s.Range("namespaces", "", storage.Key{}) {
		for _, r := range strays {
			if isOwnerIn(s, namespace.Key.Name, r) {
				return r, true
			}
		}
	}
	return stray{}, false
}

// recordStray names the Event after the dependent and its owner, so that there is one however often they are looked at.
func (c *collector) recordStray(ctx context.Context, e *store.Entry, r stray) error {
	dependent, err := jsonx.DecodeObject(e.Data)
	if err != nil {
		return err
	}
	const component = "garbage-collector-controller"
	namespace, now := e.Key.Namespace, source.Timestamp(c.Source.Now())
	_, err = c.Client.Create(ctx, admission.Ref{Resource: "events", Namespace: cmp.Or(namespace, metav1.NamespaceDefault)}, kind.Object{
		"metadata":       kind.Object{"name": fmt.Sprintf("%s.%08x", e.Key.Name, crc32.ChecksumIEEE([]byte(e.UID()+r.UID)))},
		"involvedObject": kind.Object{"apiVersion": dependent["apiVersion"], "kind": dependent["kind"], "namespace": namespace, "name": e.Key.Name, "uid": e.UID()},
		"type":           "Warning", "reason": "OwnerRefInvalidNamespace",
		"message": fmt.Sprintf("ownerRef [%s/%s, namespace: %s, name: %s, uid: %s] does not exist in namespace %[3]q",
			r.APIVersion, r.Kind, namespace, r.Name, r.UID),
		"source": kind.Object{"component": component}, "reportingComponent": component,
		"count": int64(1), "firstTimestamp": now, "lastTimestamp": now,
	})
	return err
}
