package apiserver_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"github.com/coracle-k8s/coracle/apiserver"
)

// A server in memory is given a manifest, and read with client-go.
func Example() {
	server, err := apiserver.New(apiserver.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = server.Close() }()

	ctx := context.Background()
	manifests := fstest.MapFS{"greeting.yaml": {Data: []byte(`
apiVersion: v1
kind: ConfigMap
metadata: {name: greeting}
data: {text: ahoy}
`)}}
	if err := server.Apply(ctx, manifests); err != nil {
		log.Fatal(err)
	}

	configMaps := dynamic.NewForConfigOrDie(server.RESTConfig()).Resource(schema.GroupVersionResource{Version: "v1", Resource: "configmaps"})
	greeting, err := configMaps.Namespace("default").Get(ctx, "greeting", metav1.GetOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(greeting.Object["data"])
	// Output: map[text:ahoy]
}
