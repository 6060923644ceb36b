package codectest

import (
	"testing"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

func TestEveryKindInProtobuf(t *testing.T) {
	srv := servertest.Start(t, apiserver.Config{
		Kinds: workloads.Kinds(workloads.Options{}), Controllers: []string{"-*"}, DisablePlugins: []string{"ServiceAccount"},
	})
	RoundTrip(t, srv.RESTConfig())
}
