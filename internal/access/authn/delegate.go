package authn

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// A Lookup keeps the trust of an extension server in step with that of the server in front of it.
type Lookup struct {
	URL    string // of the server in front
	Client *http.Client
	Into   *Certificates
}

// Refresh reads the front's ConfigMap once. After an error the trust is as it was.
func (l *Lookup) Refresh(ctx context.Context) error {
	data, err := l.fetch(ctx)
	if err != nil {
		return fmt.Errorf("reading the ConfigMap kube-system/%s of the server in front: %w", configMapName, err)
	}
	clientCAs, p, err := readTrust(data)
	if err != nil {
		return fmt.Errorf("the ConfigMap kube-system/%s of the server in front: %w", configMapName, err)
	}
	t := Trust{ClientCAs: clientCAs}
	if len(p.CAs) > 0 {
		t.Proxies = []auth.Proxy{p}
	}
	l.Into.replace(&l.Into.delegated, t)
	return nil
}

// Part reads the trust at the start, and again every minute.
func (l *Lookup) Part() part.Part {
	return part.Part{Seeds: []func(context.Context) error{l.Refresh}, Controllers: []part.Controller{{
		Name: "authentication-lookup", Essential: true, Resource: control.NoResource,
		New: func(control.Env) control.Controller { return refresher{l} },
	}}}
}

type refresher struct{ *Lookup }

func (refresher) Reset(_ *store.Snapshot, q *control.Queue) {
	q.AddAt(storage.Key{}, time.Now().Add(time.Minute))
}

func (refresher) Observe(store.Change, *control.Queue) {}

func (r refresher) Plan(s *store.Snapshot, _ storage.Key, q *control.Queue) control.Action {
	r.Reset(s, q)
	return r.Refresh
}

func (l *Lookup) fetch(ctx context.Context) (map[string]any, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, l.URL+"/api/v1/namespaces/kube-system/configmaps/"+configMapName, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json")
	response, err := l.Client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	switch response.StatusCode {
	case http.StatusOK:
	case http.StatusNotFound:
		return nil, nil
	case http.StatusForbidden:
		return nil, fmt.Errorf("forbidden: bind the Role %s-reader in kube-system to this server's user", configMapName)
	default:
		return nil, fmt.Errorf("status %d", response.StatusCode)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, 4<<20))
	if err != nil {
		return nil, err
	}
	object, err := jsonx.DecodeObject(body)
	return jsonx.Map(object, "data"), err
}
