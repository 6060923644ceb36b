package authn

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// repairAfter is how long an edit of the ConfigMap stands. The reference looks at it again once a minute.
const repairAfter = time.Minute

// Publish returns the part that keeps the trust in the ConfigMap extension-apiserver-authentication.
// A server that trusts no CA has no such ConfigMap.
func Publish(e *engine.Engine, c *Certificates) part.Part {
	if t := c.Trust(); len(t.ClientCAs) == 0 && len(t.Proxies) == 0 {
		return part.Part{}
	}
	p := newPublisher(e, c)
	return part.Part{
		Seeds:       []func(context.Context) error{p.write},
		Controllers: []part.Controller{{Name: p.Name, Essential: true, Resource: "configmaps", New: func(control.Env) control.Controller { return p }}},
	}
}

func configMapKey() storage.Key {
	return storage.Key{Resource: "configmaps", Namespace: "kube-system", Name: configMapName}
}

type publisher struct {
	control.Env
	certificates *Certificates
}

func newPublisher(e *engine.Engine, c *Certificates) publisher {
	return publisher{control.NewEnv(e, "authentication", engine.Validated), c}
}

// Republish adds the trust to the ConfigMap at once, after it has changed.
func Republish(ctx context.Context, e *engine.Engine, c *Certificates) error {
	return newPublisher(e, c).write(ctx)
}

func (p publisher) write(ctx context.Context) error {
	ref := control.RefTo(configMapKey())
	add := func(object map[string]any) error {
		addTrust(jsonx.Ensure(object, "data"), p.certificates.Trust())
		return nil
	}
	fresh := map[string]any{"metadata": map[string]any{"name": ref.Name}}
	_ = add(fresh)
	_, err := p.Client.Create(ctx, ref, fresh)
	if apierrors.IsAlreadyExists(err) {
		_, err = p.Client.Update(ctx, ref, add)
	}
	return err
}

// Reset looks at the ConfigMap later: the seed has just written it, unless changes were missed.
func (publisher) Reset(_ *store.Snapshot, q *control.Queue) {
	q.AddAt(configMapKey(), time.Now().Add(repairAfter))
}

func (publisher) Observe(change store.Change, q *control.Queue) {
	switch key := control.KeyOf(change); {
	case key != configMapKey():
	case change.After == nil:
		q.Add(key)
	default:
		q.AddAt(key, time.Now().Add(repairAfter))
	}
}

func (p publisher) Plan(*store.Snapshot, storage.Key, *control.Queue) control.Action { return p.write }
