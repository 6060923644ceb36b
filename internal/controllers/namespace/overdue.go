package namespace

import (
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// dueTime returns when a terminating namespace's pods should be gone: the longest of their grace periods after its deletion.
// There is no such time unless all of them wait for their nodes alone.
func dueTime(namespace *store.Entry, pods []*store.Entry) (_ time.Time, ok bool) {
	const longest = int64(100 * 365 * 24 * time.Hour / time.Second) // so that a Duration can hold it
	var grace int64
	for _, pod := range pods {
		if !pod.Terminating() || len(pod.Finalizers()) > 0 {
			return time.Time{}, false
		}
		seconds, _ := jsonx.ValueAt(pod.Data, "metadata", "deletionGracePeriodSeconds").(int64)
		grace = max(grace, min(seconds, longest))
	}
	stamp, _ := jsonx.ValueAt(namespace.Data, "metadata", "deletionTimestamp").(string)
	deleted, err := time.Parse(time.RFC3339, stamp)
	return deleted.Add(time.Duration(grace) * time.Second), err == nil && len(pods) > 0
}

// stillThere is the reference's complaint about objects, such as this one, that have outstayed their grace periods.
func stillThere(key storage.Key) error {
	return fmt.Errorf("unexpected items still remain in namespace: %s for gvr: %v", key.Namespace, schema.ParseGroupResource(key.Resource).WithVersion("v1"))
}
