package bolt_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/coracle-k8s/coracle/storage/bolt"
)

func Example() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	db, err := bolt.Open(filepath.Join(dir, "state.db"))
	if err != nil {
		log.Fatal(err)
	}
	// Give db to a server as apiserver.Config.Storage, which then closes it.
	fmt.Println(db.Close(), os.RemoveAll(dir))
	// Output: <nil> <nil>
}
