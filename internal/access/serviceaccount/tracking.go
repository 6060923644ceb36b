package serviceaccount

import (
	"context"
	"fmt"
	"time"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// The server notes on a token Secret the day of its last use, and in a ConfigMap the day since which it has
// done so. From the two, kube-controller-manager knows which tokens nobody uses.
const (
	lastUsedLabel = "kubernetes.io/legacy-token-last-used"
	trackingName  = "kube-apiserver-legacy-service-account-token-tracking"

	// trackingText is a template, so that a start decodes nothing for it.
	trackingText = `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"creationTimestamp":"` + engine.TimeHole + `",` +
		`"managedFields":[{"apiVersion":"v1","fieldsType":"FieldsV1","fieldsV1":{"f:data":{".":{},"f:since":{}}},` +
		`"manager":"kube-apiserver","operation":"Update","time":"` + engine.TimeHole + `"}],` +
		`"name":"` + trackingName + `","namespace":"kube-system","uid":"` + engine.UIDHole + `"},"data":{"since":"%s"}}`

	// trackingPause is the least time between two creations of the ConfigMap, as on the reference.
	trackingPause = 30 * time.Minute
)

func trackingKey() storage.Key {
	return storage.Key{Resource: "configmaps", Namespace: "kube-system", Name: trackingName}
}

// A tracker writes the label, and is the controller that keeps the ConfigMap.
type tracker struct {
	control.Env
	// created is when the ConfigMap was last created, or else when the controller started.
	created time.Time
}

func (c *tracker) day(offset int) string {
	return c.Source.Now().UTC().AddDate(0, 0, offset).Format(time.DateOnly)
}

// noteUse labels a Secret, once a day. A token is good even if that fails.
func (c *tracker) noteUse(ctx context.Context, key storage.Key) {
	secret := c.Store.Snapshot().Get(key)
	if secret == nil {
		return
	}
	if last := secret.Labels().Get(lastUsedLabel); last == c.day(0) || last == c.day(1) { // another replica's clock may be ahead
		return
	}
	err := c.Edit(secret, func(object kind.Object) { jsonx.Set(object, c.day(0), "metadata", "labels", lastUsedLabel) })(ctx)
	if err != nil && !control.LostRace(err) {
		c.Logger.Warn("the use of a token was not noted on its Secret", "namespace", key.Namespace, "name", key.Name, "error", err)
	}
}

// create writes the ConfigMap if it is missing.
func (c *tracker) create(ctx context.Context) error {
	if c.Store.Snapshot().Get(trackingKey()) != nil {
		return nil
	}
	if err := c.Client.CreateFrom(ctx, trackingKey(), fmt.Appendf(nil, trackingText, c.day(0)), nil); !control.LostRace(err) {
		return err
	}
	return nil
}

func (c *tracker) Reset(_ *store.Snapshot, q *control.Queue) {
	c.created = time.Now()
	q.AddAt(trackingKey(), c.created.Add(trackingPause)) // a change may have been missed
}

func (c *tracker) Observe(change store.Change, q *control.Queue) {
	if control.KeyOf(change) != trackingKey() {
		return
	}
	if change.Before == nil {
		c.created = time.Now()
	}
	q.Add(trackingKey())
}

func (c *tracker) Plan(s *store.Snapshot, key storage.Key, q *control.Queue) control.Action {
	stored := s.Get(key)
	if stored == nil {
		if due := c.created.Add(trackingPause); time.Now().Before(due) {
			q.AddAt(key, due)
			return nil
		}
		return c.create
	}
	if _, err := time.Parse(time.DateOnly, jsonx.String(decode(stored), "data", "since")); err == nil {
		return nil
	}
	return c.Edit(stored, func(object kind.Object) { jsonx.Set(object, c.day(0), "data", "since") })
}
