package kind_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/kind"
)

// A kind is declared in Go, with a rule of its own.
func Example() {
	boats := kind.Kind{
		Group: "example.com", Name: "Boat", Plural: "boats",
		Versions: []kind.Version{{Name: "v1", Columns: []kind.Column{{Name: "Oars", Type: "integer", Path: ".oars"}}}},
		Validate: func(_ context.Context, r *kind.Request) field.ErrorList {
			if oars, _ := r.Object["oars"].(int64); oars%2 != 0 {
				return field.ErrorList{field.Invalid(field.NewPath("oars"), oars, "must come in pairs")}
			}
			return nil
		},
	}
	server, err := apiserver.New(apiserver.Config{Kinds: []kind.Kind{boats}})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = server.Close() }()

	fmt.Println(server.Apply(context.Background(), fstest.MapFS{
		"boat.yaml": {Data: []byte("{apiVersion: example.com/v1, kind: Boat, metadata: {name: skiff}, oars: 3}")},
	}))
	// Output: apiserver: boat.yaml:1: Boat.example.com "skiff" is invalid: oars: Invalid value: 3: must come in pairs
}
