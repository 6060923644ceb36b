package aggregate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
	"github.com/coracle-k8s/coracle/storage"
)

// emptyTimeout bounds one attempt to empty a namespace in one extension server.
const emptyTimeout = 30 * time.Second

// EmptyNamespace deletes what the extension servers hold in a namespace, so that a later namespace of
// that name does not inherit it. It returns an error for each server that may still hold something.
func (l *Layer) EmptyNamespace(ctx context.Context, namespace string) (failures []error) {
	for e := range l.Store.Snapshot().Range(resource, "", storage.Key{}) {
		if s := serviceOf(e); s != nil && s.remote {
			if err := l.emptyIn(ctx, s, namespace); err != nil {
				failures = append(failures, fmt.Errorf("the extension server of %s/%s: %w", s.group, s.version, err))
			}
		}
	}
	return failures
}

func (l *Layer) emptyIn(ctx context.Context, s *service, namespace string) error {
	if s.verdict.status == "False" {
		return errors.New("it is not available")
	}
	ctx, cancel := context.WithTimeout(ctx, emptyTimeout)
	defer cancel()
	transport, base, err := l.Callouts.Transport(ctx, s.endpoint, l.Certificate)
	if err != nil {
		return err
	}
	version := base.JoinPath("apis", s.group, s.version)
	var offered metav1.APIResourceList
	if err := fetchJSON(ctx, transport, version, &offered); err != nil {
		return err
	}
	var errs []error
	for _, r := range offered.APIResources {
		if r.Namespaced && !strings.Contains(r.Name, "/") && slices.Contains(r.Verbs, "list") && slices.Contains(r.Verbs, "delete") {
			errs = append(errs, emptyCollection(ctx, transport, version.JoinPath("namespaces", namespace, r.Name), r.Verbs))
		}
	}
	return errors.Join(errs...)
}

// emptyCollection deletes a collection's objects, and returns nil once a list shows none.
func emptyCollection(ctx context.Context, transport http.RoundTripper, collection *url.URL, verbs []string) error {
	page := *collection
	page.RawQuery = "limit=1"
	deleted := ""
	for {
		var list metav1.PartialObjectMetadataList
		if err := fetchJSON(ctx, transport, &page, &list); err != nil || len(list.Items) == 0 {
			return err
		}
		name := list.Items[0].Name
		if name == deleted || name == "" || len(objectmeta.PathSegment(name, false)) > 0 {
			return fmt.Errorf("%s still has %q", collection.Path, name)
		}
		target := collection
		if !slices.Contains(verbs, "deletecollection") {
			target = collection.JoinPath(name)
		}
		if _, err := send(ctx, transport, http.MethodDelete, target); err != nil {
			return err
		}
		deleted = name
	}
}

func fetchJSON[T metav1.APIResourceList | metav1.PartialObjectMetadataList](ctx context.Context, transport http.RoundTripper, u *url.URL, into *T) error {
	body, err := send(ctx, transport, http.MethodGet, u)
	if err != nil {
		return err
	}
	return json.Unmarshal(body, into)
}
