package apiserver_test

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/typed"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
	"github.com/coracle-k8s/coracle/storage"
)

// A remoteBackend stands for a storage elsewhere, whose data can be replaced under a server and which can fall silent.
type remoteBackend struct {
	silent atomic.Bool

	mu       sync.Mutex
	follower storage.Follower
	revision int64
	objects  map[storage.Key]storage.Record
}

func (b *remoteBackend) Follow(_ context.Context, f storage.Follower) error {
	b.follower = f
	b.replace(storage.State{Revision: 1})
	return nil
}

func (b *remoteBackend) replace(state storage.State) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.revision, b.objects = state.Revision, map[storage.Key]storage.Record{}
	for _, r := range state.Objects {
		b.objects[r.Key] = r
	}
	b.follower.Reset(state)
}

func (b *remoteBackend) state() storage.State {
	b.mu.Lock()
	defer b.mu.Unlock()
	return storage.State{Revision: b.revision, Objects: slices.Collect(maps.Values(b.objects))}
}

func (b *remoteBackend) Commit(_ context.Context, w storage.Write) (int64, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !w.Allowed(func(key storage.Key) int64 { return b.objects[key].Revision }) {
		return 0, storage.ErrConflict
	}
	b.revision++
	r := storage.Record{Key: w.Key, Revision: b.revision, Value: w.Value}
	b.objects[w.Key] = r
	if w.Value == nil {
		delete(b.objects, w.Key)
	}
	b.follower.Apply(b.revision, []storage.Record{r})
	return b.revision, nil
}

func (b *remoteBackend) Sync(ctx context.Context) error {
	if !b.silent.Load() {
		return nil
	}
	select {
	case <-ctx.Done():
	case <-time.After(3 * time.Second):
	}
	return fmt.Errorf("%w: no answer from etcd.internal", storage.ErrUnavailable)
}

func (b *remoteBackend) Health(ctx context.Context) error { return b.Sync(ctx) }
func (b *remoteBackend) Compact(int64)                    {}
func (b *remoteBackend) Close() error                     { return nil }

func TestNothingOutlivesAReload(t *testing.T) {
	const binding = `{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: b},
	  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}, subjects: [{kind: User, name: USER}]}`
	const account = `{apiVersion: v1, kind: ServiceAccount, metadata: {name: robot, namespace: default}}`
	for _, extraWrites := range []int{0, 1, 2} { // the reload goes back, stays at its revision, or goes forward
		t.Run(fmt.Sprint(extraWrites), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				backend := &remoteBackend{}
				c := boot(t, apiserver.Config{Storage: backend}, gadgetCRD, account)
				synctest.Wait()
				common := backend.state()

				// Two histories start from the same objects, and give the definition the same UID and generation.
				diverge := func(user string, size, writes int) (token string) {
					backend.replace(common)
					check(t, c.apply(strings.Replace(gadgetCRD, "default: 1", fmt.Sprint("default: ", size), 1), strings.Replace(binding, "USER", user, 1)))
					for i := range writes {
						c.do("POST", configMaps, fmt.Sprintf(`{metadata: {name: c%d}}`, i))
					}
					token = jsonx.String(c.do("POST", inDefault+"serviceaccounts/robot/token", `{spec: {}}`).object(), "status", "token")
					synctest.Wait()
					return token
				}
				expect := func(user, token string, size int, other, otherToken string) {
					t.Helper()
					withToken := func(token string) int {
						return c.anonymous().do("GET", "/api", "", "Authorization", "Bearer "+token).code
					}
					got := []int{c.as(user).do("GET", configMaps, "").code, withToken(token), c.as(other).do("GET", configMaps, "").code, withToken(otherToken)}
					if want := []int{200, 200, 403, 401}; !slices.Equal(got, want) {
						t.Errorf("in %s's history, its user and token and those of the other got %v, want %v", user, got, want)
					}
					gadget := c.do("POST", gadgets+"?dryRun=All", `{apiVersion: example.com/v1, kind: Gadget, metadata: {name: g}, spec: {}}`)
					if !strings.Contains(gadget.text, fmt.Sprintf(`"size":%d`, size)) {
						t.Errorf("in %s's history, the default is not %d: %s", user, size, gadget.text)
					}
				}
				alices := diverge("alice", 7, extraWrites)
				restored := backend.state()
				bobs := diverge("bob", 8, 1)
				expect("bob", bobs, 8, "alice", alices)
				backend.replace(restored)
				expect("alice", alices, 7, "bob", bobs)
			})
		})
	}
}

func TestSilentStorageIsLoggedAndNotNamedToClients(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		backend := &remoteBackend{}
		c := boot(t, apiserver.Config{Storage: backend, Logger: slog.New(slog.NewTextHandler(&log, nil))})
		synctest.Wait()
		backend.silent.Store(true)
		if got := c.do("GET", configMaps, ""); got.code != http.StatusServiceUnavailable || strings.Contains(got.text, "etcd.internal") {
			t.Errorf("a list got %d %s", got.code, got.text)
		}
		began := time.Now()
		refused, discovery := c.anonymous().do("GET", configMaps, ""), c.do("GET", "/apis/rbac.authorization.k8s.io/v1", "")
		if took := time.Since(began); refused.code != http.StatusForbidden || discovery.code != http.StatusOK || took > time.Second/2 {
			t.Errorf("an anonymous list got %d and discovery %d, in %v", refused.code, discovery.code, took)
		}
		backend.silent.Store(false)
		c.do("GET", configMaps, "")
		synctest.Wait()
		if strings.Count(log.String(), "etcd.internal") != 1 || !strings.Contains(log.String(), "works again") {
			t.Errorf("want the outage's cause and its end logged once each, got:\n%s", &log)
		}
	})
}

func TestAReconcilerLearnsOfADeletionByAReload(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		backend := &remoteBackend{}
		s := servertest.Start(t, apiserver.Config{Storage: backend})
		synctest.Wait()
		without := backend.state()
		s.Want(201, "POST", configMaps, "{metadata: {name: a}}")
		with := backend.state()
		var exists atomic.Bool
		client := typed.NewClient[corev1.ConfigMap](s.Server.Client(), "v1", "configmaps")
		go client.Reconcile(t.Context(), func(_ context.Context, task *typed.Task[corev1.ConfigMap]) error { //nolint:errcheck // exists tells
			if task.Name == "a" {
				exists.Store(task.Object != nil)
			}
			return nil
		})
		for i, state := range []storage.State{with, without, with, without} {
			synctest.Wait()
			backend.replace(state)
			synctest.Wait()
			if want := i%2 == 0; exists.Load() != want {
				t.Errorf("after reload %d, the reconciler takes it that the object exists: %v", i, !want)
			}
		}
	})
}
