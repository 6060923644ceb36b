package apiservertest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"

	"github.com/coracle-k8s/coracle/apiserver/apiservertest"
)

func TestMain(m *testing.M) {
	apiservertest.DisarmErrorBackoff()
	os.Exit(m.Run())
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func configMaps(config *rest.Config, namespace string) coreclient.ConfigMapInterface {
	return coreclient.NewForConfigOrDie(config).ConfigMaps(namespace)
}

func create(t testing.TB, c coreclient.ConfigMapInterface, name string) error {
	_, err := c.Create(t.Context(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name}}, metav1.CreateOptions{})
	return err
}

// names lists the ConfigMaps, with spaces between them.
func names(t testing.TB, c coreclient.ConfigMapInterface) string {
	t.Helper()
	list, err := c.List(t.Context(), metav1.ListOptions{})
	check(t, err)
	var all []string
	for _, item := range list.Items {
		all = append(all, item.Name)
	}
	return strings.Join(all, " ")
}

func boats(config *rest.Config, version string) dynamic.ResourceInterface {
	return dynamic.NewForConfigOrDie(config).Resource(schema.GroupVersionResource{Group: "example.com", Version: version, Resource: "boats"}).Namespace("default")
}

func createBoat(t testing.TB, env *apiservertest.Env, name string, oars int64) error {
	_, err := boats(env.RESTConfig(), "v1").Create(t.Context(), &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "example.com/v1", "kind": "Boat", "metadata": map[string]any{"name": name}, "spec": map[string]any{"oars": oars},
	}}, metav1.CreateOptions{})
	return err
}

func exists(t testing.TB, env *apiservertest.Env, path string) bool {
	t.Helper()
	err := coreclient.NewForConfigOrDie(env.RESTConfig()).RESTClient().Get().AbsPath(path).Do(t.Context()).Error()
	if !apierrors.IsNotFound(err) {
		check(t, err)
	}
	return err == nil
}

// folder writes files, given as names and texts in turn.
func folder(t testing.TB, files ...string) string {
	dir := t.TempDir()
	for file := range slices.Chunk(files, 2) {
		path := filepath.Join(dir, file[0])
		check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		check(t, os.WriteFile(path, []byte(file[1]), 0o600))
	}
	return dir
}

// inBothEncodings runs a test in two bubbles at once: with a JSON client, and with a protobuf client.
func inBothEncodings(t *testing.T, test func(t *testing.T, env *apiservertest.Env, config *rest.Config)) {
	t.Parallel()
	for name, media := range map[string]string{"json": "application/json", "protobuf": "application/vnd.kubernetes.protobuf"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) {
				env := apiservertest.Start(t)
				config := env.RESTConfig()
				config.ContentType, config.AcceptContentTypes = media, media
				test(t, env, config)
			})
		})
	}
}

// A trial is a test whose failure, log and clean-up are another test's to look at.
type trial struct {
	testing.TB
	log      strings.Builder
	failed   bool
	cleanups []func()
}

func (t *trial) Cleanup(f func()) { t.cleanups = append(t.cleanups, f) }
func (t *trial) Failed() bool     { return t.failed }
func (t *trial) Fail()            { t.failed = true }
func (t *trial) Log(args ...any)  { fmt.Fprintln(&t.log, args...) }

func (t *trial) Errorf(format string, args ...any) {
	t.Log(fmt.Sprintf(format, args...))
	t.Fail()
}

func (t *trial) Fatalf(format string, args ...any) {
	t.Errorf(format, args...)
	runtime.Goexit()
}

// try runs a trial to its end, and returns its log.
func try(t testing.TB, test func(t testing.TB)) string {
	tr, done := &trial{TB: t}, make(chan struct{})
	go func() {
		defer close(done)
		test(tr)
	}()
	<-done
	for _, cleanup := range slices.Backward(tr.cleanups) {
		cleanup()
	}
	return tr.log.String()
}
