package controllers_test

import (
	"maps"
	"testing"
	"testing/synctest"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/controllers"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

const rootCA = "/api/v1/namespaces/default/configmaps/kube-root-ca.crt"

func publishing(bundle string, parts ...kind.Part) apiserver.Config {
	config := apiserver.Config{Parts: parts}
	config.ServiceAccounts.RootCA = []byte(bundle)
	return config
}

func wantBundle(t *testing.T, s *servertest.Server, path, want string) {
	t.Helper()
	synctest.Wait()
	object := s.Want(200, "GET", path, "").Object()
	if !maps.Equal(jsonx.Map(object, "data"), kind.Object{"ca.crt": want}) || jsonx.Map(object, "metadata", "annotations") == nil {
		t.Errorf("got %v, want the bundle %q and a description", object, want)
	}
}

func TestTheRootCAIsRestored(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := servertest.Start(t, publishing("ours", controllers.RootCA()), "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}")
		wantBundle(t, s, "/api/v1/namespaces/shop/configmaps/kube-root-ca.crt", "ours")
		for _, patch := range []string{"{data: {ca.crt: other}}", "{data: {more: x}}", "{data: null}", "{metadata: {annotations: null}}"} {
			s.Want(200, "PATCH", rootCA, patch)
			wantBundle(t, s, rootCA, "ours")
		}
		s.Want(200, "DELETE", rootCA, "")
		wantBundle(t, s, rootCA, "ours")

		s.Want(200, "DELETE", "/api/v1/namespaces/shop", "")
		synctest.Wait()
		s.Want(404, "GET", "/api/v1/namespaces/shop", "")
	})
}

func TestAnotherPublishersBundleStaysUntilTheNextStart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := servertest.Start(t, publishing("first", controllers.RootCA()))
		wantBundle(t, s, rootCA, "first")
		s.Want(200, "PATCH", rootCA+"?fieldManager=kube-controller-manager", "{data: {ca.crt: theirs}}")
		wantBundle(t, s, rootCA, "theirs")

		next := publishing("second", controllers.RootCA())
		next.Snapshot = s.Snapshot()
		wantBundle(t, servertest.Start(t, next), rootCA, "second")
	})
}

func TestAControllerOnRequestRunsIfNamedOrBroughtAgain(t *testing.T) {
	onRequest := part.OnRequest(controllers.RootCA())
	for _, tc := range []struct {
		parts    []kind.Part
		selected []string
		want     int
	}{
		{[]kind.Part{onRequest}, []string{"*"}, 404},
		{[]kind.Part{onRequest}, []string{"*", "root-ca-cert-publisher"}, 200},
		{[]kind.Part{onRequest, controllers.RootCA()}, nil, 200},
		{[]kind.Part{onRequest, controllers.RootCA()}, []string{"-root-ca-cert-publisher"}, 404},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := servertest.Start(t, apiserver.Config{Parts: tc.parts, Controllers: tc.selected})
			synctest.Wait()
			s.Want(tc.want, "GET", rootCA, "")
		})
	}
}
