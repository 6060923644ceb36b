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
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
	"github.com/coracle-k8s/coracle/storage"
)

const (
	nodePortService = `{metadata: {name: %s}, spec: {type: NodePort, ports: [{port: 80}]}}`
	roomyQuota      = `{apiVersion: v1, kind: ResourceQuota, metadata: {name: q, namespace: default}, spec: {hard: {services: 1k, secrets: 1k}}}`
)

// A slowDisk takes a while over each commit.
type slowDisk struct{ storage.Backend }

func (d slowDisk) Commit(ctx context.Context, w storage.Write) (int64, error) {
	time.Sleep(time.Millisecond)
	return d.Backend.Commit(ctx, w)
}

func TestACreationIsAdmittedOnceHoweverManyWrite(t *testing.T) {
	const clients = 50
	for resource, body := range map[string]string{"services": nodePortService, "secrets": `{metadata: {name: %s}}`} {
		synctest.Test(t, func(t *testing.T) {
			var calls atomic.Int32
			slow := admission.ValidateFunc(func(_ context.Context, r *admission.Request) error {
				if r.Resource.Resource == resource && r.Operation == admission.Create {
					calls.Add(1)
					time.Sleep(50 * time.Millisecond)
				}
				return nil
			})
			s := servertest.Start(t, apiserver.Config{
				Storage: slowDisk{storage.NewMemory()}, Admission: []admission.Plugin{slow},
				Kinds: workloads.Kinds(workloads.Options{FirstNodePort: 100, LastNodePort: 100 + clients}), // not one to spare
			}, roomyQuota)
			path := inDefault + "/" + resource
			s.Want(201, "POST", path, fmt.Sprintf(body, "busy"))
			var creators sync.WaitGroup
			var created atomic.Int32
			for i := range clients {
				creators.Go(func() {
					if a := s.Do("POST", path+"?timeout=1s", fmt.Sprintf(body, fmt.Sprint("o", i))); a.Code != 201 {
						t.Errorf("creating one of the %s: %d %s", resource, a.Code, a.Text)
					}
					created.Add(1)
				})
			}
			for i := 0; created.Load() < clients; i++ {
				s.Want(200, "PATCH", path+"/busy", fmt.Sprintf(`{metadata: {annotations: {n: "%d"}}}`, i))
			}
			creators.Wait()
			if got := calls.Load(); got != clients+1 {
				t.Errorf("%d %s were admitted %d times", clients+1, resource, got)
			}
		})
	}
}

func TestOneMoreServiceDoesNotReadTheOthers(t *testing.T) {
	var reads atomic.Int32
	kinds := workloads.Kinds(workloads.Options{})
	for i := range kinds {
		if claims := kinds[i].Claims; claims != nil {
			kinds[i].Claims = func(object kind.Object) []string {
				reads.Add(1)
				return claims(object)
			}
		}
	}
	s := servertest.Start(t, apiserver.Config{Kinds: kinds})
	const services = 60
	reads.Store(0)
	for i := range services {
		s.Want(201, "POST", inDefault+"/services", fmt.Sprintf(nodePortService, fmt.Sprint("s", i)))
	}
	if got := reads.Load(); got > 2*services {
		t.Errorf("the claims of %d Services were read %d times, want once as each is sent and once as it is stored", services, got)
	}
}
