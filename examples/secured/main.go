// Command secured runs a server with two users. RBAC says what each may do, a policy
// refuses some of what RBAC allows, and a webhook adds to what is let in.
package main

import (
	"context"
	"crypto/rand"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/auth"
)

//go:embed rules.yaml
var rules embed.FS

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer) (err error) {
	alice, bob := rand.Text(), rand.Text()
	srv, err := apiserver.New(apiserver.Config{
		Access: apiserver.Access{Authenticators: []auth.Authenticator{auth.Tokens(map[string]auth.User{
			alice: {Name: "alice", Groups: []string{"developers"}},
			bob:   {Name: "bob", Groups: []string{"auditors"}},
		})}},
		Outbound: apiserver.Outbound{ServiceHandlers: map[string]http.Handler{"shop/author": http.HandlerFunc(noteAuthor)}},
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, srv.Close()) }()
	if err := srv.Apply(ctx, rules); err != nil {
		return err
	}

	for _, step := range []struct {
		title, token string
		do           action
	}{
		{"alice creates", alice, create("colors", "background")},
		{"alice stores a password", alice, create("login", "password")},
		{"bob reads", bob, get("colors")},
		{"bob creates", bob, create("sizes", "width")},
		{"a stranger reads", "a-wrong-token", get("colors")},
	} {
		if _, err := fmt.Fprintf(out, "%s: %s\n", step.title, attempt(ctx, srv, step.token, step.do)); err != nil {
			return err
		}
	}
	return nil
}

// noteAuthor is a mutating webhook. This one runs in the server's process; any other is reached by its URL.
func noteAuthor(w http.ResponseWriter, r *http.Request) {
	var review admissionv1.AdmissionReview
	var object metav1.PartialObjectMetadata
	if json.NewDecoder(r.Body).Decode(&review) != nil || review.Request == nil || json.Unmarshal(review.Request.Object.Raw, &object) != nil {
		http.Error(w, "want an AdmissionReview", http.StatusBadRequest)
		return
	}
	metav1.SetMetaDataAnnotation(&object.ObjectMeta, "example.com/author", review.Request.UserInfo.Username)
	patch, _ := json.Marshal([]map[string]any{{"op": "add", "path": "/metadata/annotations", "value": object.Annotations}})
	review.Request, review.Response = nil, &admissionv1.AdmissionResponse{
		UID: review.Request.UID, Allowed: true, Patch: patch, PatchType: new(admissionv1.PatchTypeJSONPatch),
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(review) // without a reply, the server refuses the write
}

// An action is a request about the shop's ConfigMaps.
type action func(context.Context, dynamic.ResourceInterface) (*unstructured.Unstructured, error)

func create(name, key string) action {
	return func(ctx context.Context, c dynamic.ResourceInterface) (*unstructured.Unstructured, error) {
		return c.Create(ctx, &unstructured.Unstructured{Object: map[string]any{
			"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"name": name}, "data": map[string]any{key: "blue"},
		}}, metav1.CreateOptions{})
	}
}

func get(name string) action {
	return func(ctx context.Context, c dynamic.ResourceInterface) (*unstructured.Unstructured, error) {
		return c.Get(ctx, name, metav1.GetOptions{})
	}
}

// attempt does something with a token, and says what came of it.
func attempt(ctx context.Context, srv *apiserver.Server, token string, do action) string {
	config := srv.RESTConfig()
	config.BearerToken = token
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return err.Error()
	}
	object, err := do(ctx, client.Resource(schema.GroupVersionResource{Version: "v1", Resource: "configmaps"}).Namespace("shop"))
	if err != nil {
		return err.Error()
	}
	return object.GetName() + ", by " + object.GetAnnotations()["example.com/author"]
}
