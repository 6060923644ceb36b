package typed_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/apiserver/typed"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

func newBoat(name string) *Boat {
	return &Boat{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: name, Labels: map[string]string{"name": name}}, Spec: BoatSpec{Hull: "wood"}}
}

// inBubble runs a test with a client of a typed kind.
func inBubble(t *testing.T, test func(t *testing.T, s *servertest.Server, boats *typed.Client[Boat])) {
	synctest.Test(t, func(t *testing.T) {
		s := start(t, boatKind().Declare())
		test(t, s, boatKind().Client(s.Server.Client()))
	})
}

// A journal is what a test's goroutines have seen.
type journal struct {
	mu    sync.Mutex
	lines []string
}

func (j *journal) add(words ...any) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.lines = append(j.lines, "["+strings.TrimSpace(fmt.Sprintln(words...))+"]")
}

// want waits until the bubble is idle, and compares what was added since its last call.
func (j *journal) want(t *testing.T, lines ...string) {
	t.Helper()
	synctest.Wait()
	j.mu.Lock()
	defer j.mu.Unlock()
	if !slices.Equal(j.lines, lines) {
		t.Errorf("got %q, want %q", j.lines, lines)
	}
	j.lines = nil
}

func TestClient(t *testing.T) {
	inBubble(t, func(t *testing.T, s *servertest.Server, boats *typed.Client[Boat]) {
		ctx := t.Context()
		ark := must(boats.Create(ctx, newBoat("ark")))
		must(boats.Create(ctx, newBoat("dory")))
		if ark.UID == "" || ark.Kind != "Boat" || ark.Spec.Oars != 2 {
			t.Errorf("created %+v", ark)
		}
		var writers sync.WaitGroup
		for range 20 {
			writers.Go(func() {
				must(boats.UpdateStatus(ctx, "default", "ark", func(b *Boat) error { b.Status.Trips++; b.Spec.Oars++; return nil }))
			})
		}
		writers.Wait()
		if b := must(boats.Get(ctx, "default", "ark")); b.Status.Trips != 20 || b.Spec.Oars != 2 {
			t.Errorf("after 20 writes to the status: %+v", b)
		}
		wantText(t, s.Want(200, "GET", boatsPath+"/ark", "").Text, `"manager":"typed.test"`)
		if found := must(boats.List(ctx, typed.Selector{Labels: "name!=ark"})); len(found) != 1 || found[0].Name != "dory" {
			t.Errorf("listed %v", found)
		}
		if err := boats.Delete(ctx, ark); !apierrors.IsConflict(err) {
			t.Errorf("deleting an outdated state: %v", err)
		}
		if err := boats.Delete(ctx, newBoat("ark")); err != nil {
			t.Error(err)
		}
		if _, err := boats.Get(ctx, "default", "ark"); !apierrors.IsNotFound(err) {
			t.Errorf("after the deletion: %v", err)
		}
	})
}

func TestClientErrors(t *testing.T) {
	inBubble(t, func(t *testing.T, s *servertest.Server, boats *typed.Client[Boat]) {
		ctx, server := t.Context(), s.Server.Client()
		errorOf := func(_ any, err error) error { return err }
		must(boats.Create(ctx, newBoat("ark")))
		type Misfit struct {
			metav1.ObjectMeta `json:"metadata"`
			Spec              int `json:"spec"`
		}
		for want, err := range map[string]error{
			"needs a namespace":         errorOf(boats.Get(ctx, "", "ark")),
			"already exists":            errorOf(boats.Create(ctx, newBoat("ark"))),
			"no way":                    errorOf(boats.Update(ctx, "default", "ark", func(*Boat) error { return errors.New("no way") })),
			"cannot be changed":         errorOf(boats.Update(ctx, "default", "ark", func(b *Boat) error { b.Spec.Hull = "hide"; return nil })),
			"field label not supported": errorOf(boats.List(ctx, typed.Selector{Fields: "spec.hull=wood"})),
			`does not serve "rafts"`:    errorOf(typed.NewClient[Boat](server, "example.com/v2", "rafts").Get(ctx, "default", "ark")),
			`"ark" does not fit`:        errorOf(typed.NewClient[Misfit](server, "example.com/v2", "boats").List(ctx, typed.Selector{})),
			"no subresource status":     errorOf(typed.NewClient[corev1.Secret](server, "v1", "secrets").UpdateStatus(ctx, "default", "a", nil)),
			"needs a metav1.ObjectMeta": errorOf(typed.NewClient[BoatSpec](server, "v1", "secrets").Create(ctx, nil)),
			"not given a server":        boatKind().Client(nil).Reconcile(ctx, nil),
		} {
			wantText(t, err, want)
		}
		_ = s.Close()
		wantText(t, errorOf(boats.Create(ctx, newBoat("dory"))), "closed")
	})
}

func TestWatch(t *testing.T) {
	inBubble(t, func(t *testing.T, s *servertest.Server, boats *typed.Client[Boat]) {
		var seen journal
		must(boats.Create(t.Context(), newBoat("ark")))
		for event := range boats.Watch(t.Context(), typed.Selector{}) {
			seen.add(event.Type)
			break
		}
		go func() {
			for event, err := range boats.Watch(t.Context(), typed.Selector{Namespace: "default", Labels: "name=ark"}) {
				seen.add(event.Type, must(event.Object, err).Spec.Oars)
			}
			seen.add("end")
		}()
		seen.want(t, "[ADDED]", "[ADDED 2]")
		must(boats.Create(t.Context(), newBoat("dory")))
		s.Want(200, "PATCH", boatsPath+"/ark", "{spec: {oars: 4}}")
		s.Want(200, "DELETE", boatsPath+"/ark", "")
		seen.want(t, "[MODIFIED 4]", "[DELETED 4]")
		_ = s.Close()
		seen.want(t, "[end]")
	})
}

func TestAWatchSaysThatItsDefinitionHasChanged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k := boatKind()
		k.Group = "example.org"
		s := start(t, k.Declare(), boatCRD)
		var seen journal
		go func() {
			for _, err := range boatKind().Client(s.Server.Client()).Watch(t.Context(), typed.Selector{}) {
				seen.add(apierrors.IsResourceExpired(err))
			}
		}()
		seen.want(t)
		s.Want(200, "PATCH", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/boats.example.com", "{spec: {names: {shortNames: [b]}}}")
		seen.want(t, "[true]")
	})
}

func TestReconcileRetriesAndRepeats(t *testing.T) {
	inBubble(t, func(t *testing.T, s *servertest.Server, boats *typed.Client[Boat]) {
		must(boats.Create(t.Context(), newBoat("ark")))
		var seen journal
		began, calls := time.Now(), 0
		go func() {
			seen.add(boats.Reconcile(t.Context(), func(_ context.Context, task *typed.Task[Boat]) error {
				seen.add(task.Name, task.Object != nil, time.Since(began))
				switch calls++; calls {
				case 1:
					return errors.New("not yet")
				case 2:
					panic("not yet")
				case 3, 4:
					task.RepeatAfter = time.Hour
				}
				return nil
			}))
		}()
		time.Sleep(90 * time.Minute)
		seen.want(t, "[ark true 0s]", "[ark true 5ms]", "[ark true 15ms]", "[ark true 1h0m0.015s]")
		s.Want(200, "DELETE", boatsPath+"/ark", "")
		time.Sleep(2 * time.Hour)
		seen.want(t, "[ark false 1h30m0s]")
		_ = s.Close()
		seen.want(t, "[<nil>]")
	})
}

func TestReconcileKeepsWhatItOwns(t *testing.T) {
	inBubble(t, func(t *testing.T, s *servertest.Server, boats *typed.Client[Boat]) {
		const papers = "/api/v1/namespaces/default/configmaps"
		configMaps := typed.NewClient[corev1.ConfigMap](s.Server.Client(), "v1", "configmaps")
		ctx, stop := context.WithCancel(t.Context())
		var refusals journal
		go boats.Reconcile(ctx, func(ctx context.Context, task *typed.Task[Boat]) error { //nolint:errcheck // the requests below tell
			if task.Object == nil {
				return nil
			}
			_, err := configMaps.CreateOrUpdate(ctx, task.Namespace, task.Name, func(c *corev1.ConfigMap) error {
				c.Data = map[string]string{"flag": task.Object.Spec.Flag}
				return task.Own(c)
			})
			if err != nil {
				refusals.add(err)
			}
			return nil
		})
		s.Want(201, "POST", boatsPath, boat("v2", "ark", "hull: wood, flag: red"))
		for _, method := range []string{"PATCH", "DELETE", "GET"} {
			synctest.Wait()
			wantText(t, s.Want(200, "GET", papers+"/ark", "").Text, `"flag":"red"`, `"controller":true`)
			s.Want(200, method, papers+"/ark", map[string]string{"PATCH": "{data: {flag: blue}}"}[method])
		}
		s.Want(200, "DELETE", boatsPath+"/ark", "")
		refusals.want(t)
		s.Want(404, "GET", papers+"/ark", "")

		s.Want(201, "POST", papers, "{metadata: {name: dory}}")
		s.Want(201, "POST", boatsPath, boat("v2", "dory", "hull: wood"))
		refusals.want(t, `[typed: "dory" exists, and does not belong to the Boat "dory"]`)
		stop()
	})
}

func TestCloseWaitsForAReconciler(t *testing.T) {
	inBubble(t, func(t *testing.T, s *servertest.Server, boats *typed.Client[Boat]) {
		var seen journal
		must(boats.Create(t.Context(), newBoat("ark")))
		go boats.Reconcile(context.Background(), func(ctx context.Context, _ *typed.Task[Boat]) error { //nolint:errcheck // the journal tells
			<-ctx.Done()
			time.Sleep(time.Second)
			seen.add("returned")
			return nil
		})
		seen.want(t)
		seen.add(s.Close())
		seen.want(t, "[returned]", "[<nil>]")
	})
}

// The server's own controllers take these errors for lost races, or for the end of their work.
func TestEveryFailureOfAReconcilerIsLoggedAndSlowedDown(t *testing.T) {
	terminating := apierrors.NewForbidden(corev1.Resource("secrets"), "key", errors.New("its namespace ends"))
	terminating.ErrStatus.Details.Causes = []metav1.StatusCause{{Type: corev1.NamespaceTerminatingCause}}
	for _, failure := range []error{apierrors.NewNotFound(corev1.Resource("secrets"), "key"), terminating} {
		synctest.Test(t, func(t *testing.T) {
			var log strings.Builder
			s := servertest.Start(t, apiserver.Config{Kinds: []kind.Kind{boatKind().Declare()}, Logger: slog.New(slog.NewTextHandler(&log, nil))})
			boats := boatKind().Client(s.Server.Client())
			must(boats.Create(t.Context(), newBoat("ark")))
			go boats.Reconcile(t.Context(), func(ctx context.Context, task *typed.Task[Boat]) error { //nolint:errcheck // the trips tell
				_, err := boats.UpdateStatus(ctx, task.Namespace, task.Name, func(b *Boat) error { b.Status.Trips = min(b.Status.Trips+1, 500); return nil })
				return cmp.Or(err, failure)
			})
			time.Sleep(time.Second)
			if trips := must(boats.Get(t.Context(), "default", "ark")).Status.Trips; trips < 2 || trips > 100 {
				t.Errorf("%v: %d calls in a second", failure, trips)
			}
			_ = s.Close()
			wantText(t, log.String(), "will try again", "secrets")
		})
	}
}

func TestOwnRefusesWhatWouldNotBeCollected(t *testing.T) {
	inBubble(t, func(t *testing.T, s *servertest.Server, boats *typed.Client[Boat]) {
		configMaps := typed.NewClient[corev1.ConfigMap](s.Server.Client(), "v1", "configmaps")
		namespaces := typed.NewClient[corev1.Namespace](s.Server.Client(), "v1", "namespaces")
		must(boats.Create(t.Context(), newBoat("ark")))
		var seen journal
		go boats.Reconcile(t.Context(), func(ctx context.Context, task *typed.Task[Boat]) error { //nolint:errcheck // the journal tells
			if task.Object == nil {
				return nil
			}
			if task.Object.DeletionTimestamp == nil {
				_, err := namespaces.CreateOrUpdate(ctx, task.Namespace, "dock", func(n *corev1.Namespace) error { return task.Own(n) })
				seen.add(err)
				return nil
			}
			_, err := configMaps.CreateOrUpdate(ctx, task.Namespace, "papers", func(c *corev1.ConfigMap) error { return task.Own(c) })
			if err == nil {
				seen.add("papers")
			}
			return nil
		})
		seen.want(t, `[typed: the Boat "ark" can own only objects in its namespace default]`)
		s.Want(201, "POST", "/api/v1/namespaces/default/configmaps", fmt.Sprintf(`{metadata: {name: held, finalizers: [example.com/hold],
			ownerReferences: [{apiVersion: example.com/v2, kind: Boat, name: ark, uid: %q, blockOwnerDeletion: true}]}}`, must(boats.Get(t.Context(), "default", "ark")).UID))
		seen.want(t, `[typed: the Boat "ark" can own only objects in its namespace default]`)
		s.Want(200, "DELETE", boatsPath+"/ark?propagationPolicy=Foreground", "")
		seen.want(t)
		s.Want(200, "GET", boatsPath+"/ark", "")
	})
}
