package testbench

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/apiservertest"
	"github.com/coracle-k8s/coracle/test/internal/launch"
)

const definition = "testdata/widgets.yaml"

func TestMain(m *testing.M) {
	log.SetLogger(logr.Discard())
	os.Exit(m.Run())
}

// BenchmarkStart starts a server, installs a CRD with CEL rules, makes a client, creates an object and cleans up.
func BenchmarkStart(b *testing.B) {
	reference := launch.Reference(b)
	theirs := median(3, func() time.Duration { return timed(b, func(t testing.TB) { withEnvtest(t, reference) }) })
	first := median(5, func() time.Duration { return timedApart(b, "TestFirstStart") })
	timed(b, withCoracle)
	for b.Loop() {
		timed(b, withCoracle)
	}
	ours := b.Elapsed() / time.Duration(b.N)
	report(b, "coracle", ours, "envtest", theirs)
	b.ReportMetric(milliseconds(first), "first-ms")
}

func withCoracle(t testing.TB) {
	createWidget(t, apiservertest.Start(t, apiservertest.Manifests(definition)).RESTConfig())
}

func withEnvtest(t testing.TB, reference string) {
	env := &envtest.Environment{
		BinaryAssetsDirectory: reference, UseExistingCluster: new(false), CRDDirectoryPaths: []string{definition},
		ErrorIfCRDPathMissing: true, ControlPlaneStartTimeout: 2 * time.Minute,
	}
	// These two would otherwise be found through KUBEBUILDER_ASSETS, which may name the drop-in.
	env.ControlPlane.Etcd = &envtest.Etcd{Path: reference + "/etcd"}
	env.ControlPlane.GetAPIServer().Path = reference + "/kube-apiserver"
	config, err := env.Start()
	t.Cleanup(func() { check(t, env.Stop()) })
	check(t, err)
	createWidget(t, config)
}

func createWidget(t testing.TB, config *rest.Config) {
	check(t, newClient(t, config).Create(t.Context(), &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "example.com/v1", "kind": "Widget",
		"metadata": map[string]any{"namespace": "default", "name": "first"},
		"spec":     map[string]any{"min": int64(1), "max": int64(3), "image": "widget:1"},
	}}))
}

// TestFirstStart is the first thing that runs in its process.
func TestFirstStart(t *testing.T) { t.Log("took", timed(t, withCoracle)) }

// timedApart runs a test in a new process, and returns the time that it logs.
func timedApart(b *testing.B, test string) time.Duration {
	out, err := exec.Command(os.Args[0], "-test.run=^"+test+"$", "-test.v").CombinedOutput()
	_, rest, found := strings.Cut(string(out), "took ")
	if err != nil || !found {
		b.Fatalf("%s: %v\n%s", test, err, out)
	}
	took, err := time.ParseDuration(strings.Fields(rest)[0])
	check(b, err)
	return took
}

// BenchmarkRounds starts a server and a client, and creates, gets, updates and lists ten ConfigMaps.
func BenchmarkRounds(b *testing.B) {
	ours, theirs := inTurns(b,
		func(t testing.TB) { rounds(t, newClient(t, apiservertest.Start(t).RESTConfig())) },
		func(t testing.TB) { rounds(t, fake.NewClientBuilder().Build()) })
	report(b, "coracle", ours, "fake", theirs)
}

func rounds(t testing.TB, c client.Client) {
	for i := range 10 {
		made, got, list := configMap(i), &corev1.ConfigMap{}, &corev1.ConfigMapList{}
		check(t, c.Create(t.Context(), made))
		check(t, c.Get(t.Context(), client.ObjectKeyFromObject(made), got))
		got.Data["round"] = "updated"
		check(t, c.Update(t.Context(), got))
		check(t, c.List(t.Context(), list, client.InNamespace("default")))
		if len(list.Items) != i+1 {
			t.Fatalf("round %d listed %d ConfigMaps", i, len(list.Items))
		}
	}
}

// BenchmarkFork starts a server from a snapshot, reads one object and cleans up.
// Objects that have an owner are the harder case, as the garbage collector must know them.
func BenchmarkFork(b *testing.B) {
	b.Run("plain", func(b *testing.B) { forks(b, false) })
	b.Run("owned", func(b *testing.B) { forks(b, true) })
}

func forks(b *testing.B, owned bool) {
	fork := func(size int) func(testing.TB) {
		snapshot := fixture(b, size, owned)
		return func(t testing.TB) {
			c := newClient(t, apiservertest.Start(t, apiservertest.From(snapshot)).RESTConfig())
			check(t, c.Get(t.Context(), client.ObjectKeyFromObject(configMap(size-1)), &corev1.ConfigMap{}))
		}
	}
	small, large := inTurns(b, fork(100), fork(10_000))
	report(b, "100", small, "10000", large)
}

func fixture(b *testing.B, size int, owned bool) (snapshot *apiserver.Snapshot) {
	timed(b, func(t testing.TB) {
		env := apiservertest.Start(t)
		c := newClient(t, env.RESTConfig())
		var owners []metav1.OwnerReference
		for i := range size {
			made := configMap(i)
			made.OwnerReferences = owners
			check(t, c.Create(t.Context(), made))
			if owned && i == 0 {
				owners = []metav1.OwnerReference{{APIVersion: "v1", Kind: "ConfigMap", Name: made.Name, UID: made.UID}}
			}
		}
		snapshot = env.Snapshot()
	})
	return snapshot
}

func configMap(i int) *corev1.ConfigMap {
	return &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "map-" + strconv.Itoa(i)},
		Data:       map[string]string{"round": strconv.Itoa(i)},
	}
}

func newClient(t testing.TB, config *rest.Config) client.Client {
	c, err := client.New(config, client.Options{})
	check(t, err)
	return c
}

func check(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

// A scope is a test whose clean-up runs when timed says so.
type scope struct {
	testing.TB
	cleanups []func()
}

func (s *scope) Cleanup(f func()) { s.cleanups = append(s.cleanups, f) }

// timed returns how long a test takes, with its clean-up.
func timed(t testing.TB, test func(testing.TB)) (took time.Duration) {
	s, began := &scope{TB: t}, time.Now()
	defer func() {
		for _, cleanup := range slices.Backward(s.cleanups) {
			cleanup()
		}
		took = time.Since(began)
	}()
	test(s)
	return 0
}

// inTurns returns the mean times of two tests that have run before. They take turns, so that a change in the
// machine's load meets both, and each turn is long and starts with no garbage, so that each pays for its own.
func inTurns(b *testing.B, first, second func(testing.TB)) (time.Duration, time.Duration) {
	const turn = 20
	tests := [2]func(testing.TB){first, second}
	timed(b, first)
	timed(b, second)
	var sums [2]time.Duration
	for b.Loop() {
		for i, test := range tests {
			runtime.GC()
			for range turn {
				sums[i] += timed(b, test)
			}
		}
	}
	runs := time.Duration(b.N * turn)
	return sums[0] / runs, sums[1] / runs
}

func median(runs int, measure func() time.Duration) time.Duration {
	times := make([]time.Duration, runs)
	for i := range times {
		times[i] = measure()
	}
	slices.Sort(times)
	return times[runs/2]
}

func report(b *testing.B, baseName string, base time.Duration, otherName string, other time.Duration) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds(base), baseName+"-ms")
	b.ReportMetric(milliseconds(other), otherName+"-ms")
	b.ReportMetric(float64(other)/float64(base), fmt.Sprintf("%s/%s", otherName, baseName))
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }
