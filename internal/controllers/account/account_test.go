package account_test

import (
	"testing"
	"testing/synctest"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

func TestTheDefaultAccountComesBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, account := servertest.Start(t, apiserver.Config{}), "/api/v1/namespaces/shop/serviceaccounts/default"
		uid := func() string {
			synctest.Wait()
			return jsonx.String(s.Want(200, "GET", account, "").Object(), "metadata", "uid")
		}
		s.Want(201, "POST", "/api/v1/namespaces", "{metadata: {name: shop}}")
		first := uid()
		s.Want(200, "DELETE", account, "")
		if second := uid(); second == first {
			t.Errorf("both accounts have the UID %q", first)
		}
	})
}
