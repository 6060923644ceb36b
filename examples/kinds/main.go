// Command kinds serves a kind that is written in Go, with no CustomResourceDefinition:
// its shape is a schema, and its defaults and rules are functions.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/client-go/dynamic"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/schema"
)

func backups() kind.Kind {
	return kind.Kind{
		Group: "example.com", Name: "Backup", Plural: "backups", Namespaced: true,
		Versions: []kind.Version{{
			Name:    "v1",
			Schema:  backupSchema,
			Columns: []kind.Column{{Name: "Every", Path: ".spec.every"}},
			Fields:  []kind.Field{{Name: "spec.volume"}},
		}},
		Default:  defaultBackup,
		Validate: validateBackup,
	}
}

func backupSchema() *schema.Schema {
	return &schema.Schema{Type: "object", Properties: map[string]*schema.Schema{
		"spec": {Type: "object", Properties: map[string]*schema.Schema{
			"volume": {Type: "string", Description: "The volume to save. The default is the backup's own name."},
			"every":  {Type: "string", Description: "The time between two runs.", Default: "24h"},
		}},
	}}
}

// defaultBackup takes one field's default from another field, which a schema cannot.
func defaultBackup(_ context.Context, r *kind.Request) {
	if spec, ok := r.Object["spec"].(map[string]any); ok && spec["volume"] == nil {
		spec["volume"], _, _ = unstructured.NestedString(r.Object, "metadata", "name")
	}
}

func validateBackup(_ context.Context, r *kind.Request) field.ErrorList {
	every, _, _ := unstructured.NestedString(r.Object, "spec", "every")
	if d, err := time.ParseDuration(every); err != nil || d < time.Hour {
		return field.ErrorList{field.Invalid(field.NewPath("spec", "every"), every, "must be a duration of at least 1h")}
	}
	return nil
}

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer) (err error) {
	srv, err := apiserver.New(apiserver.Config{Kinds: []kind.Kind{backups()}})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, srv.Close()) }()
	client, err := dynamic.NewForConfig(srv.RESTConfig())
	if err != nil {
		return err
	}
	resource := client.Resource(runtimeschema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: "backups"})
	create := func(name string, spec map[string]any) (*unstructured.Unstructured, error) {
		return resource.Namespace("default").Create(ctx, &unstructured.Unstructured{Object: map[string]any{
			"apiVersion": "example.com/v1", "kind": "Backup", "metadata": map[string]any{"name": name}, "spec": spec,
		}}, metav1.CreateOptions{})
	}

	photos, err := create("photos", map[string]any{})
	if err != nil {
		return err
	}
	_, refusal := create("mail", map[string]any{"every": "5m"})
	_, err = fmt.Fprintf(out, "created: %v\nrefused: %v\n", photos.Object["spec"], refusal)
	return err
}
