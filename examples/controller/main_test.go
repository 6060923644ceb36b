package main

import (
	"os"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/go-logr/logr"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/coracle-k8s/coracle/apiserver/apiservertest"
)

func TestMain(m *testing.M) {
	apiservertest.DisarmErrorBackoff()
	ctrl.SetLogger(logr.Discard())
	os.Exit(m.Run())
}

func TestRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		if err := run(t.Context(), &out); err != nil {
			t.Fatal(err)
		}
		want := `refused: admission webhook "vpreview.example.com" denied the request: the image "shop:latest" needs a fixed tag
ADDED    host=shop.default.preview.example finalizers=[] deployment="" expired=false
MODIFIED host=shop.default.preview.example finalizers=[example.com/route] deployment="" expired=false
MODIFIED host=shop.default.preview.example finalizers=[example.com/route] deployment="shop" expired=false
MODIFIED host=shop.default.preview.example finalizers=[example.com/route] deployment="shop" expired=true
DELETED  host=shop.default.preview.example finalizers=[example.com/route] deployment="shop" expired=true
`
		if out.String() != want {
			t.Errorf("the example printed\n%swant\n%s", &out, want)
		}
	})
}
