package etcd_test

import (
	"crypto/tls"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/storage/etcd"
)

// The tests that need a real etcd are in the module test/.

func TestOpenRefusesBadEndpoints(t *testing.T) {
	for _, tc := range []struct {
		name, want string
		config     etcd.Config
	}{
		{"none", "no endpoint", etcd.Config{}},
		{"empty", "want a URL", etcd.Config{Endpoints: []string{""}}},
		{"no port", "want a URL", etcd.Config{Endpoints: []string{"https://localhost"}}},
		{"another scheme", "want a URL", etcd.Config{Endpoints: []string{"ftp://localhost:1"}}},
		{"certificates in vain", "use https", etcd.Config{Endpoints: []string{"http://localhost:1"}, TLS: &tls.Config{}}},
	} {
		if _, err := etcd.Open(tc.config); err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%s: Open = %v, want %q", tc.name, err, tc.want)
		}
	}
}

func Example() {
	// Open does not connect yet.
	db, err := etcd.Open(etcd.Config{Endpoints: []string{"http://127.0.0.1:2379"}, Prefix: "/staging"})
	if err != nil {
		log.Fatal(err)
	}
	// Give db to a server as apiserver.Config.Storage, which then closes it.
	fmt.Println(db.Close())
	// Output: <nil>
}
