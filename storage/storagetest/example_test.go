package storagetest_test

import (
	"fmt"
	"testing"

	"github.com/coracle-k8s/coracle/storage"
	"github.com/coracle-k8s/coracle/storage/storagetest"
)

func Example() {
	subject := storagetest.Subject{
		New: func(*testing.T) func() (storage.Backend, error) {
			return func() (storage.Backend, error) { return storage.NewMemory(), nil }
		},
	}
	// In a test: storagetest.Run(t, subject)
	fmt.Println("tested across Close:", subject.Durable)
	// Output: tested across Close: false
}
