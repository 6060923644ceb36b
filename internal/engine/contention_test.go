package engine_test

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
	"github.com/coracle-k8s/coracle/storage"
)

const hotSecret = `{apiVersion: v1, kind: Secret, metadata: {name: hot, namespace: default}}`

// contend has each client add a label to one Secret at once. The plugin sees every attempt.
func contend(t *testing.T, clients int, onAttempt func(ctx context.Context, r *admission.Request)) {
	plugin := admission.ValidateFunc(func(ctx context.Context, r *admission.Request) error {
		if r.Name == "hot" && r.Operation == admission.Update {
			onAttempt(ctx, r)
		}
		return nil
	})
	s := servertest.Start(t, apiserver.Config{Storage: slowDisk{storage.NewMemory()}, Admission: []admission.Plugin{plugin}}, hotSecret)
	var writers sync.WaitGroup
	for i := range clients {
		writers.Go(func() {
			if a := s.Do("PATCH", inDefault+"/secrets/hot", fmt.Sprintf(`{metadata: {labels: {l%d: x}}}`, i)); a.Code != 200 {
				t.Errorf("patch %d: %d %s", i, a.Code, a.Text)
			}
		})
	}
	writers.Wait()
	if labels := jsonx.Map(s.Want(200, "GET", inDefault+"/secrets/hot", "").Object(), "metadata", "labels"); len(labels) != clients {
		t.Errorf("%d clients left the labels %v", clients, labels)
	}
}

func TestAttemptsAtOneObjectGrowWithItsWritersAndNoFaster(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const clients = 100
		var attempts atomic.Int32
		contend(t, clients, func(context.Context, *admission.Request) { attempts.Add(1) })
		if got := attempts.Load(); got > 2*clients {
			t.Errorf("%d patches took %d attempts", clients, got)
		}
	})
}

func TestAWriteThatIsStuckInItsTurnHoldsUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const clients = 5
		var attempts atomic.Int32
		contend(t, clients, func(_ context.Context, r *admission.Request) {
			if attempts.Add(1) != clients+1 { // the first that is made again
				return
			}
			time.Sleep(10 * time.Second)
			secret, err := r.Client.Get(t.Context(), admission.Ref{Version: "v1", Resource: "secrets", Namespace: "default", Name: "hot"})
			if labels := jsonx.Map(secret, "metadata", "labels"); err != nil || len(labels) != clients-1 {
				t.Errorf("meanwhile the others left the labels %v, and the error is %v", labels, err)
			}
		})
	})
}
