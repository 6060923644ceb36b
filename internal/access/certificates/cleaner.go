package certificates

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	certutil "k8s.io/client-go/util/cert"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// How long a request is kept once it is issued, denied or failed, and while nobody has decided on it.
const settledLife, pendingLife = time.Hour, 24 * time.Hour

// A cleaner deletes old requests.
type cleaner struct {
	everyRequest
	control.Env
}

// Observe leaves a request an hour after each write, whatever times the client has put in it.
func (cleaner) Observe(change store.Change, q *control.Queue) {
	if change.After == nil {
		q.Cancel(change.Before.Key)
	} else {
		q.AddAt(change.After.Key, time.Now().Add(settledLife))
	}
}

func (c cleaner) Plan(s *store.Snapshot, key storage.Key, q *control.Queue) control.Action {
	e := s.Get(key)
	if e == nil || e.Terminating() {
		return nil
	}
	ends := endsOf(decode(e))
	if len(ends) == 0 {
		return nil
	}
	if end := slices.MinFunc(ends, time.Time.Compare); c.Source.Now().Before(end) {
		c.PlanAt(q, key, end)
		return nil
	}
	return c.Delete(e, metav1.DeletePropagationBackground)
}

// endsOf returns the times at each of which a request is to go. One that is approved and waits for its signer has none.
func endsOf(csr kind.Object) (ends []time.Time) {
	if created := timeAt(csr, "metadata", "creationTimestamp"); len(conditions(csr)) == 0 && !created.IsZero() {
		return []time.Time{created.Add(pendingLife)}
	}
	signed := has(csr, approved) && certificate(csr) != ""
	for _, c := range conditions(csr) {
		if c["type"] == denied || c["type"] == failed || c["type"] == approved && signed {
			ends = append(ends, timeAt(c, "lastUpdateTime").Add(settledLife))
		}
	}
	if chain, err := certutil.ParseCertsPEM(rule.Of(csr).At("status", "certificate").Bytes()); signed && err == nil {
		ends = append(ends, chain[0].NotAfter)
	}
	return ends
}
