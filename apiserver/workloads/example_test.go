package workloads_test

import (
	"context"
	"fmt"
	"log"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
)

func Example() {
	server, err := apiserver.New(apiserver.Config{Kinds: workloads.Kinds(workloads.Options{})})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = server.Close() }()

	services := dynamic.NewForConfigOrDie(server.RESTConfig()).
		Resource(schema.GroupVersionResource{Version: "v1", Resource: "services"}).Namespace("default")
	_, err = services.Create(context.Background(), &unstructured.Unstructured{Object: map[string]any{
		"metadata": map[string]any{"name": "shop"},
	}}, metav1.CreateOptions{})
	fmt.Println(err)
	// Output: Service "shop" is invalid: spec.ports: Required value
}
