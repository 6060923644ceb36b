package readme

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"k8s.io/client-go/discovery"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/storage/bolt"
)

func run(ctx context.Context, file string) error {
	db, err := bolt.Open(file)
	if err != nil {
		return err
	}
	server, err := apiserver.New(apiserver.Config{Storage: db})
	if err != nil {
		return err
	}
	defer server.Close()
	if err := server.Apply(ctx, os.DirFS("config/crd")); err != nil {
		return err
	}
	api := discovery.NewDiscoveryClientForConfigOrDie(server.RESTConfig()) // or any other client
	kinds, err := api.ServerResourcesForGroupVersion("example.com/v1")
	fmt.Println(kinds)
	return err
}

func TestEmbedding(t *testing.T) {
	if err := run(t.Context(), filepath.Join(t.TempDir(), "state.db")); err != nil {
		t.Error(err)
	}
}
