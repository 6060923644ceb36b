package codectest

import (
	"testing"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
)

func TestEveryKindInProtobuf(t *testing.T) {
	srv, err := apiserver.New(apiserver.Config{
		Kinds: workloads.Kinds(workloads.Options{}), Controllers: []string{"-*"}, DisablePlugins: []string{"ServiceAccount"},
	})
	check(t, "start", err)
	defer func() { check(t, "close", srv.Close()) }()
	RoundTrip(t, srv.RESTConfig())
}
