// Command embed defines a kind, admits it with a Go function, stores it in a file and watches it.
package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/storage/bolt"
)

//go:embed widgets.yaml
var manifests embed.FS

func requireTeamLabel(_ context.Context, r *admission.Request) error {
	object := unstructured.Unstructured{Object: r.Object}
	if r.Kind.Kind == "Widget" && r.Operation != admission.Delete && object.GetLabels()["team"] == "" {
		return errors.New("a widget needs the label team")
	}
	return nil
}

func main() {
	dir, err := os.MkdirTemp("", "embed-")
	if err == nil {
		err = errors.Join(run(context.Background(), filepath.Join(dir, "state.db"), os.Stdout), os.RemoveAll(dir))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, file string, out io.Writer) error {
	db, err := bolt.Open(file)
	if err != nil {
		return err
	}
	server, err := apiserver.New(apiserver.Config{
		Storage:   db,
		Admission: []admission.Plugin{admission.ValidateFunc(requireTeamLabel)},
	})
	if err != nil {
		return err
	}
	defer server.Close()
	if err := server.Apply(ctx, manifests); err != nil {
		return err
	}

	client, err := dynamic.NewForConfig(server.RESTConfig())
	if err != nil {
		return err
	}
	widgets := client.Resource(schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: "widgets"}).Namespace("default")
	watch, err := widgets.Watch(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	defer watch.Stop()

	widget := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "example.com/v1", "kind": "Widget"}}
	widget.SetName("first")
	_, err = widgets.Create(ctx, widget, metav1.CreateOptions{})
	fmt.Fprintln(out, "without the label:", err)

	widget.SetLabels(map[string]string{"team": "blue"})
	if _, err := widgets.Create(ctx, widget, metav1.CreateOptions{}); err != nil {
		return err
	}
	event := <-watch.ResultChan()
	seen, ok := event.Object.(*unstructured.Unstructured)
	if !ok {
		return fmt.Errorf("the watch ended: %v", event.Object)
	}
	fmt.Fprintln(out, "the watch saw:", event.Type, seen.GetName(), seen.Object["spec"])
	return nil
}
