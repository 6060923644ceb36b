// Command extension runs one server behind another. The one in front knows the users and
// their rights; the extension keeps the objects of a kind that the front has never heard of.
package main

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"testing/fstest"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/auth"
)

const manifests = `
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.example.com}
spec:
  group: example.com
  version: v1
  groupPriorityMinimum: 1000
  versionPriority: 100
  service: {namespace: default, name: notes}
  caBundle: %s
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: note-writer}
rules: [{apiGroups: [example.com], resources: [notes], verbs: [create]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: note-writer}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: note-writer}
subjects: [{kind: User, name: alice}]
`

// notes records who wrote each note, which shows that the extension learns the user.
func notes() kind.Kind {
	return kind.Kind{
		Group: "example.com", Name: "Note", Plural: "notes", Versions: []kind.Version{{Name: "v1"}},
		Prepare: func(_ context.Context, r *kind.Request) error {
			r.Object["author"] = r.User.Name
			return nil
		},
	}
}

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer) (err error) {
	proxy, proxyErr := selfSigned("front-proxy", x509.ExtKeyUsageClientAuth)
	serving, servingErr := selfSigned("notes.default.svc", x509.ExtKeyUsageServerAuth)
	if err := errors.Join(proxyErr, servingErr); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }() // Serve may have closed it

	var config apiserver.Config
	config.ProxyCertificate = proxy
	config.Proxy = &auth.Proxy{CAs: []*x509.Certificate{proxy.Leaf}} // published for the extension to read
	config.ServiceAddresses = map[string]string{"default/notes": listener.Addr().String()}
	front, err := apiserver.New(config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, front.Close()) }()

	config = apiserver.Config{Kinds: []kind.Kind{notes()}, TLS: &tls.Config{Certificates: []tls.Certificate{*serving}}}
	config.Delegation = apiserver.Delegation{Authentication: front.RESTConfig(), Authorization: front.RESTConfig()}
	extension, err := apiserver.New(config)
	if err != nil {
		return err
	}
	served := make(chan error, 1)
	go func() { served <- extension.Serve(ctx, listener) }()
	defer func() { err = errors.Join(err, extension.Close(), <-served) }()

	bundle := base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: serving.Leaf.Raw}))
	if err := front.Apply(ctx, fstest.MapFS{"notes.yaml": {Data: fmt.Appendf(nil, manifests, bundle)}}); err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "alice: %s\nbob: %s\n", writeNote(ctx, front, "alice"), writeNote(ctx, front, "bob"))
	return err
}

// writeNote creates a note through the front, and says how that went.
func writeNote(ctx context.Context, front *apiserver.Server, user string) string {
	client, err := dynamic.NewForConfig(front.RESTConfigFor(auth.User{Name: user}))
	if err != nil {
		return err.Error()
	}
	note := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "example.com/v1", "kind": "Note", "metadata": map[string]any{"name": user}}}
	note, err = client.Resource(schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: "notes"}).Create(ctx, note, metav1.CreateOptions{})
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint("created a note by ", note.Object["author"])
}
