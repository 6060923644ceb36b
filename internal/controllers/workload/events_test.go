package workload_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
	"github.com/coracle-k8s/coracle/storage"
)

// withRecorder runs a test with functions that record an Event about a ConfigMap of that name, and that list the Events.
func withRecorder(t *testing.T, name string, test func(record func(workload.Event), list func() []kind.Object)) {
	synctest.Test(t, func(t *testing.T) {
		var a workload.Actor
		s := servertest.Start(t, apiserver.Config{Parts: []kind.Part{&part.Builder{Build: func(env *part.Env) part.Part {
			a = workload.NewActor(control.NewEnv(env.Engine, "test", engine.Admitted), workload.Account("tester"))
			return part.Part{}
		}}}}, `{apiVersion: v1, kind: ConfigMap, metadata: {namespace: default, name: `+name+`}}`)
		about := a.Store.Snapshot().Get(storage.Key{Resource: workload.ConfigMaps, Namespace: "default", Name: name})
		test(func(e workload.Event) { a.Record(t.Context(), about, e) }, func() []kind.Object {
			return jsonx.Maps(s.Want(200, "GET", "/api/v1/namespaces/default/events", "").Object(), "items")
		})
	})
}

func TestARepeatedEventIsCounted(t *testing.T) {
	withRecorder(t, "a", func(record func(workload.Event), list func() []kind.Object) {
		again := workload.Event{Reason: "Again"}
		control.Each(t.Context(), make([]int, 20), func(context.Context, int) error { record(again); return nil })
		record(workload.Event{Reason: "Later"})
		events := list()
		if len(events) != 2 || events[0]["count"] != int64(20) || events[1]["reason"] != "Later" || events[1]["reportingComponent"] != "tester" {
			t.Fatalf("got %v, want one Event of 20 and then another", events)
		}
		if got := string(jsonx.Append(nil, events[0]["source"])); got != `{"component":"tester"}` {
			t.Errorf("the source is %s", got)
		}
		time.Sleep(2 * time.Hour)
		record(again)
		if events = list(); len(events) != 1 || events[0]["count"] != int64(21) || events[0]["firstTimestamp"] == events[0]["lastTimestamp"] {
			t.Errorf("after it has expired, got %v, want one Event of 21", events)
		}
	})
}

func TestSimilarEventsAreCombinedAndLimited(t *testing.T) {
	withRecorder(t, strings.Repeat("a", 253), func(record func(workload.Event), list func() []kind.Object) {
		for i := range 100 {
			record(workload.Event{Reason: "Made", Message: fmt.Sprint(i)})
		}
		events := list()
		if len(events) != 10 || !slices.ContainsFunc(events, func(e kind.Object) bool {
			return e["message"] == "(combined from similar events): 24" && e["count"] == int64(16)
		}) {
			t.Errorf("got %v, want nine Events and one for sixteen more", events)
		}
	})
}

func TestAnEventWithAnActionMakesASeries(t *testing.T) {
	withRecorder(t, "a", func(record func(workload.Event), list func() []kind.Object) {
		for range 3 {
			record(workload.Event{Reason: "FailedScheduling", Action: "Scheduling", Message: "x" + strings.Repeat("é", 1000)})
		}
		events := list()
		if len(events) != 1 || events[0]["action"] != "Scheduling" || events[0]["count"] != nil ||
			jsonx.Get(events[0], "series", "count") != int64(3) || !strings.HasSuffix(jsonx.String(events[0], "message"), "é ...") {
			t.Errorf("got %v, want a series of 3 with a shortened message", events)
		}
	})
}

// The scheduler records an Event through events.k8s.io for each Pod. A converted copy of each would stay in memory.
func TestPostDoesNotConvertItsResult(t *testing.T) {
	var client *engine.Client
	servertest.Start(t, apiserver.Config{Parts: []kind.Part{&part.Builder{Build: func(env *part.Env) part.Part {
		client = env.As("test", engine.Admitted)
		return part.Part{}
	}}}})
	ref := admission.Ref{Group: "events.k8s.io", Resource: workload.Events, Namespace: "default"}
	event := kind.Object{
		"metadata": kind.Object{"generateName": "a"}, "eventTime": "2000-01-01T00:00:00.000000Z", "type": "Normal",
		"action": "Binding", "reason": "Scheduled", "reportingController": "tester", "reportingInstance": "tester-1",
	}
	posted, err := client.Post(t.Context(), ref, event)
	if err != nil {
		t.Fatal(err)
	}
	if posted.Entry != client.Engine().Store.Snapshot().Get(posted.Entry.Key) {
		t.Errorf("Post returned %s, which is not the stored entry", posted.Entry.Data)
	}
	if created, err := client.Create(t.Context(), ref, event); err != nil || created["apiVersion"] != "events.k8s.io/v1" {
		t.Errorf("Create returned %v, %v; want an Event of the version that was sent", created, err)
	}
}
