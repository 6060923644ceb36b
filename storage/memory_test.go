package storage_test

import (
	"context"
	"fmt"
	"log"
	"testing"

	"github.com/coracle-k8s/coracle/storage"
	"github.com/coracle-k8s/coracle/storage/storagetest"
)

func TestMemory(t *testing.T) {
	storagetest.Run(t, storagetest.Subject{New: func(*testing.T) func() (storage.Backend, error) {
		return func() (storage.Backend, error) { return storage.NewMemory(), nil }
	}})
}

type printer struct{}

func (printer) Reset(s storage.State) { fmt.Println(len(s.Objects), "objects at", s.Revision) }

func (printer) Apply(_ int64, changes []storage.Record) {
	for _, r := range changes {
		fmt.Println(r.Key.Name, "written at", r.Revision)
	}
}

// A program usually just gives a Backend to apiserver.New. This is what the server does with it.
func Example() {
	ctx, backend := context.Background(), storage.NewMemory()
	if err := backend.Follow(ctx, printer{}); err != nil {
		log.Fatal(err)
	}
	create := storage.Write{Key: storage.Key{Resource: "namespaces", Name: "team"}, Value: []byte(`{}`)}
	for range 2 {
		if _, err := backend.Commit(ctx, create); err != nil {
			fmt.Println(err)
		}
	}
	if err := backend.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 0 objects at 1
	// team written at 2
	// storage: the revision has changed
}
