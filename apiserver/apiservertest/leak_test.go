package apiservertest_test

import (
	"runtime"
	"runtime/pprof"
	"sync"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/apiserver/apiservertest"
)

func TestAThousandServersLeaveNothing(t *testing.T) {
	const servers, atOnce = 1000, 25
	// The runtime keeps a little for each goroutine that there ever was at once. A server's leak of 1 KB would exceed this.
	const slack = 1 << 20
	use := func(t testing.TB) {
		env := apiservertest.Start(t, apiservertest.Manifests("testdata/config/crd"))
		if w, err := boats(env.RESTConfig(), "v1").Watch(t.Context(), metav1.ListOptions{}); err != nil {
			t.Error(err)
		} else {
			go func() { // only the server's end ends the watch
				for range w.ResultChan() {
				}
			}()
		}
		if err := create(t, configMaps(env.RESTConfig(), "default"), "a"); err != nil {
			t.Error(err)
		}
	}
	goroutines := runtime.NumGoroutine()
	equal(t, "the log", try(t, use), "")
	before := settledHeap(t, goroutines)

	var wg sync.WaitGroup
	for range atOnce {
		wg.Go(func() {
			for range servers / atOnce {
				equal(t, "the log", try(t, use), "")
			}
		})
	}
	wg.Wait()
	after := settledHeap(t, goroutines)
	t.Logf("the heap went from %d to %d bytes", before, after)
	if after > before+slack {
		t.Error("the heap has grown")
	}
}

// settledHeap waits for the clients' goroutines, which end a moment after their connections, and returns the live bytes.
func settledHeap(t *testing.T, goroutines int) uint64 {
	for deadline := time.Now().Add(10 * time.Second); runtime.NumGoroutine() > goroutines; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			check(t, pprof.Lookup("goroutine").WriteTo(t.Output(), 1))
			t.Fatalf("there are %d goroutines, and were %d", runtime.NumGoroutine(), goroutines)
		}
	}
	for range 3 { // pools and finalizers take a cycle each
		runtime.GC()
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}
