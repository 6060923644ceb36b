// Command versions serves a kind at two versions, and converts between them with a Go function instead of a webhook.
package main

import (
	"context"
	"embed"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/kind"
)

//go:embed backends.yaml
var manifests embed.FS

// convert splits v1's address into v2's host and port, or joins them again. The server sets apiVersion.
func convert(_ context.Context, c *kind.Conversion) error {
	for _, object := range c.Objects {
		spec, _ := object["spec"].(map[string]any)
		if c.To == "example.com/v1" {
			object["spec"] = map[string]any{"address": fmt.Sprintf("%v:%v", spec["host"], spec["port"])}
			continue
		}
		address, _ := spec["address"].(string)
		host, portText, err := net.SplitHostPort(address)
		if err != nil {
			return err
		}
		port, err := strconv.Atoi(portText)
		if err != nil {
			return err
		}
		object["spec"] = map[string]any{"host": host, "port": port}
	}
	return nil
}

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer) error {
	var config apiserver.Config
	config.Conversions = map[string]func(context.Context, *kind.Conversion) error{"backends.example.com": convert}
	server, err := apiserver.New(config)
	if err != nil {
		return err
	}
	defer func() { _ = server.Close() }()
	if err := server.Apply(ctx, manifests); err != nil {
		return err
	}
	client, err := dynamic.NewForConfig(server.RESTConfig())
	if err != nil {
		return err
	}
	v1 := client.Resource(schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: "backends"})
	v2 := client.Resource(schema.GroupVersionResource{Group: "example.com", Version: "v2", Resource: "backends"})
	show := func(at dynamic.ResourceInterface) error {
		backend, err := at.Get(ctx, "db", metav1.GetOptions{})
		if err == nil {
			_, err = fmt.Fprintln(out, backend.GetAPIVersion(), backend.Object["spec"])
		}
		return err
	}

	// An old client creates the object, and a new one reads it.
	if _, err := v1.Create(ctx, &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "example.com/v1", "kind": "Backend",
		"metadata": map[string]any{"name": "db"}, "spec": map[string]any{"address": "db.example.com:5432"},
	}}, metav1.CreateOptions{}); err != nil {
		return err
	}
	if err := show(v2); err != nil {
		return err
	}

	// The new client changes it, and the old one sees the change.
	if _, err := v2.Patch(ctx, "db", types.MergePatchType, []byte(`{"spec":{"port":6432}}`), metav1.PatchOptions{}); err != nil {
		return err
	}
	return show(v1)
}
