package admission_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"testing/fstest"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver"
)

// A function refuses every new ConfigMap that names no team.
func Example() {
	requireTeam := admission.ValidateFunc(func(_ context.Context, r *admission.Request) error {
		object := unstructured.Unstructured{Object: r.Object}
		if r.Operation == admission.Create && r.Resource.Resource == "configmaps" && object.GetLabels()["team"] == "" {
			return errors.New("the label team is missing")
		}
		return nil
	})
	server, err := apiserver.New(apiserver.Config{Admission: []admission.Plugin{requireTeam}})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = server.Close() }()

	for _, metadata := range []string{"{name: a, labels: {team: blue}}", "{name: b}"} {
		manifest := "{apiVersion: v1, kind: ConfigMap, metadata: " + metadata + "}"
		fmt.Println(server.Apply(context.Background(), fstest.MapFS{"map.yaml": {Data: []byte(manifest)}}))
	}
	// Output:
	// <nil>
	// apiserver: map.yaml:1: configmaps "b" is forbidden: the label team is missing
}
