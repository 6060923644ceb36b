package apiservertest_test

import (
	"context"
	"net"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"

	"github.com/coracle-k8s/coracle/apiserver/apiservertest"
)

type plan = apiservertest.Plan

func TestExploreRaisesNoFalseAlarm(t *testing.T) {
	t.Parallel()
	var runs atomic.Int32
	exploreShips(t, func(t *testing.T, env *apiservertest.Env) {
		runs.Add(1)
		voyage("")(t, env)
	}, plan{Parallel: true})
	if runs.Load() < 60 {
		t.Errorf("there were only %d runs", runs.Load())
	}
}

const caseVariable = "CORACLE_TEST_EXPLORATION"

// TestExploration is what explored runs, since most of these explorations fail.
func TestExploration(t *testing.T) {
	var runs int
	switch name := os.Getenv(caseVariable); name {
	case "":
		t.Skip("it is run by other tests")
	case "fails calmly":
		exploreShips(t, func(t *testing.T, _ *apiservertest.Env) { t.Fatal("no luck") }, plan{})
	case "keeps state":
		exploreShips(t, func(t *testing.T, _ *apiservertest.Env) { runs++; equal(t, "runs", runs, 1) }, plan{})
	case "remembers":
		exploreShips(t, func(t *testing.T, env *apiservertest.Env) {
			env.Run(idle("once", func(_ context.Context, h host) {
				if runs++; runs == 1 {
					check(t, create(t, configMaps(h.Config, "default"), "a"))
				}
			}))
		}, plan{})
	case "panics":
		exploreShips(t, func(*testing.T, *apiservertest.Env) { panic("in the scenario") }, plan{})
	case "no program":
		exploreShips(t, func(*testing.T, *apiservertest.Env) {}, plan{})
	case "socket":
		exploreShips(t, func(t *testing.T, env *apiservertest.Env) {
			listener, err := net.Listen("tcp", "127.0.0.1:0")
			check(t, err)
			env.Run(idle("server", func(context.Context, host) { go func() { _, _ = listener.Accept() }() }))
		}, plan{})
	case "set-up":
		exploreShips(t, func(t *testing.T, env *apiservertest.Env) {
			writer := func(name string) apiservertest.Program {
				return idle(name, func(_ context.Context, h host) { _ = create(t, configMaps(h.Config, "default"), name) })
			}
			env.Run(writer("early"))
			env.ExploreFromHere()
			env.Run(writer("late"))
		}, plan{Pairs: -1, Skip: "^lost"})
	case "denied":
		exploreShips(t, func(t *testing.T, env *apiservertest.Env) {
			program := idle("weak", func(_ context.Context, h host) { _ = create(t, configMaps(h.Config, "default"), "a") })
			program.User = "nobody"
			env.Run(program)
		}, plan{})
	case "outside effect":
		exploreShips(t, func(t *testing.T, env *apiservertest.Env) {
			var bought atomic.Int32
			check(t, create(t, configMaps(env.RESTConfig(), "default"), "order"))
			env.Run(idle("buyer", func(ctx context.Context, h host) {
				orders := configMaps(h.Config, "default")
				if order, err := orders.Get(ctx, "order", metav1.GetOptions{}); err == nil && order.GetLabels() == nil {
					bought.Add(1)
					order.SetLabels(map[string]string{"bought": "yes"})
					_, _ = orders.Update(ctx, order, metav1.UpdateOptions{})
				}
			}))
			env.Settle()
			if bought.Load() > 1 {
				t.Error("it was bought twice")
			}
		}, plan{})
	case "ignored":
		exploreShips(t, voyage("two steps"), plan{Ignore: []string{"jobs", "pods"}})
	case "bad plan":
		exploreShips(t, voyage(""), plan{Ignore: []string{"ships status"}})
	case "budget":
		exploreShips(t, voyage(""), plan{Points: 3, Pairs: 1, Seed: 7})
	default:
		exploreShips(t, voyage(name), plan{})
	}
}

// explored returns the output of the subtests of one case of TestExploration that a pattern chooses.
func explored(t *testing.T, name, pattern string) string {
	command := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run", pattern)
	command.Env = append(os.Environ(), caseVariable+"="+name)
	output, _ := command.CombinedOutput() // the output tells how it has ended
	if !strings.Contains(string(output), " TestExploration (") || strings.Contains(string(output), "DATA RACE") {
		t.Fatalf("the test binary has not ended well:\n%s", output)
	}
	return string(output)
}

func TestExploreReports(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		name, subtests string
		want           []string
	}{
		{"two steps", "crash_after_create_jobs", []string{
			"crash after `create jobs default/inspection-*` #1: 2 Jobs, a calm run has 1 (default/inspection-*)",
			"That is at the Settle in shipyard_test.go:", "shipyard: crashed", "explored 1 of ",
		}},
		{"stale cache", "cache_lags_from_added_jobs", []string{"cache lags from `added jobs default/inspection-*` #1: 2 Jobs"}},
		{"forgets on error", "lost_reply_to_create_jobs", []string{"lost reply to `create jobs default/inspection-*` #1: 2 Jobs"}},
		{"outside effect", "crash", []string{"bought twice", "--- FAIL: TestExploration/crash_before_update", "--- PASS: TestExploration/crash_after_update"}},
		{"denied", "denied", []string{"--- FAIL: TestExploration/denied_create_configmaps", `User "nobody" cannot create`, "denied by RBAC:"}},
		{"old cache", "restart_on_the_cache_before_delete", []string{"configmaps default/cabin-1 was deleted and made again twice, in a calm run once", "a standby"}},
		{"two steps", "^no_such_point$", []string{"has left no point", "--- SKIP: TestExploration"}},
		{"new password", "error_on_create_jobs", []string{
			"secrets default/key: the random value .data.password was replaced once, in a calm run never",
			"configmaps default/cabin-0: .data.url does not hold .data.password of secrets default/key",
		}},
		{"swallowed error", "error_on_update_ships_status_default_hull_2$", []string{
			"ships default/hull: .status.observedGeneration is <an older one>, a calm run has <the latest>",
		}},
		{"tombstone", "^(missed_event_deleted_ships|crash_after_create_secrets_default_key_1$)", []string{
			"missed event `deleted ships default/hull` #1: the program \"shipyard\" has panicked: interface conversion", "--- PASS: TestExploration/crash_after_create_secrets",
		}},
		{"mutex", "crash_after_create_jobs", []string{"--- PASS: TestExploration/crash_after", "goroutines have outlived a run", "\nPASS"}},
		{"restless", "", []string{"does not settle", "fails without any fault, so it was not explored"}},
		{"fails calmly", "", []string{"no luck", "fails without any fault, so it was not explored"}},
		{"keeps state", "", []string{"passed once and then failed", "package-level state"}},
		{"remembers", "", []string{"1 changes in the first calm run and 0 in the second"}},
		{"panics", "", []string{"the scenario has panicked: in the scenario"}},
		{"no program", "", []string{"nothing to explore"}},
		{"socket", "", []string{"waits on a socket", "net.(*TCPListener).Accept", "not explored"}},
		{"set-up", "", []string{"explored 3 of 4 points and 0 pairs", "1 points that the Plan skips", "configmaps default/late is missing, a calm run has it"}},
		{"ignored", "crash_after_create_jobs", []string{"--- PASS: TestExploration/crash_after", "\nPASS"}},
		{"bad plan", "", []string{`the Plan's Ignore: "ships status" is not like`}},
		{"budget", "", []string{"explored 3 of ", "points beyond the Plan's Points", "\nPASS"}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			t.Parallel()
			contains(t, explored(t, tc.name, "^TestExploration$/"+tc.subtests), tc.want...)
		})
	}
}

func TestAFailureSaysHowToReplayIt(t *testing.T) {
	t.Parallel()
	first := explored(t, "two steps", "^TestExploration$/lost_reply_to_create_jobs")
	pattern := regexp.MustCompile(`go test -run '(.*)'`).FindStringSubmatch(first)
	if pattern == nil {
		t.Fatal(first)
	}
	contains(t, explored(t, "two steps", pattern[1]), "lost reply to `create jobs default/inspection-*` #1: 2 Jobs", "explored 1 of ")
}

// The program makes its part again as long as its cache has the owner, and its webhook reads from the server.
func TestExploreSparesWhatNoProgramCanAvoid(t *testing.T) {
	t.Parallel()
	var uids sync.Map
	program := apiservertest.Program{Name: "keeper", Main: func(ctx context.Context, h host) error {
		s := newShipyard(ctx, h, "", "ships", "configmaps")
		defer s.queue.ShutDown()
		h.Webhooks.HandleFunc("/guard", func(w http.ResponseWriter, r *http.Request) {
			if _, err := resourceOf(s.client, "secrets").List(r.Context(), metav1.ListOptions{}); err == nil {
				guard(w, r)
			}
		})
		go s.work(ctx, func(context.Context, string) error {
			if ships := s.caches["ships"].List(); len(ships) > 0 && len(s.caches["configmaps"].List()) == 0 {
				return s.make(ctx, ships[0].(*unstructured.Unstructured), "configmaps", "ConfigMap", "part", values{})
			}
			return nil
		})
		h.Ready()
		<-ctx.Done()
		return nil
	}}
	webhook := strings.NewReplacer(`apiGroups: [""]`, "apiGroups: [example.com]", "configmaps", "ships").Replace(guardWebhook)
	apiservertest.Explore(t, func(t *testing.T, env *apiservertest.Env) {
		env.Run(program)
		ship := launch(t, env, 1)
		if _, seen := uids.LoadOrStore(ship.GetUID(), nil); seen {
			t.Error("an earlier run had the same UID")
		}
		env.Settle()
		scrap(t, env)
	}, apiservertest.Manifests(folder(t, "kustomization.yaml", "resources: [a.yaml, b.yaml]", "a.yaml", shipCRD, "b.yaml", webhook)))
}

func TestExploredPodsTakeTimeToStartAndStop(t *testing.T) {
	t.Parallel()
	exploreShips(t, func(t *testing.T, env *apiservertest.Env) {
		pods := resourceOf(dynamic.NewForConfigOrDie(env.RESTConfig()), "pods")
		phase := func() any {
			pod, err := pods.Get(t.Context(), "a", metav1.GetOptions{})
			if err != nil {
				return "gone"
			}
			return pod.Object["status"].(values)["phase"]
		}
		passes := func(from, to any) {
			time.Sleep(time.Second / 2)
			equal(t, "the phase at first", phase(), from)
			env.Settle()
			equal(t, "the settled phase", phase(), to)
		}
		env.Run(idle("reader", func(ctx context.Context, h host) {
			_, _ = configMaps(h.Config, "default").List(ctx, metav1.ListOptions{})
		}))
		pod := values{"apiVersion": "v1", "kind": "Pod", "metadata": values{"name": "a"}, "spec": values{"containers": []any{values{"name": "a", "image": "a"}}}}
		_, err := pods.Create(t.Context(), &unstructured.Unstructured{Object: pod}, metav1.CreateOptions{})
		check(t, err)
		passes("Pending", "Running")
		check(t, pods.Delete(t.Context(), "a", metav1.DeleteOptions{}))
		passes("Running", "gone")
	}, plan{Skip: "."})
}

func TestExploreForksASnapshot(t *testing.T) {
	t.Parallel()
	fixture := apiservertest.Start(t)
	check(t, create(t, configMaps(fixture.RESTConfig(), "default"), "old"))
	apiservertest.Explore(t, func(t *testing.T, env *apiservertest.Env) {
		env.Run(apiservertest.Program{Name: "reader", Main: func(ctx context.Context, h host) error {
			old, err := configMaps(h.Config, "default").Get(ctx, "old", metav1.GetOptions{})
			if err != nil {
				return err
			}
			age := time.Since(old.CreationTimestamp.Time)
			equal(t, "the object is young, and not from the future", age >= 0 && age < time.Hour, true)
			h.Ready()
			<-ctx.Done()
			return nil
		}})
	}, apiservertest.From(fixture.Snapshot()))
}
