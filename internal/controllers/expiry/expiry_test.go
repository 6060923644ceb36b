package expiry_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

func TestEventsExpireAnHourAfterTheirLastWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		first := servertest.StartDirect(t, apiserver.Config{})
		for _, name := range []string{"once", "twice"} {
			first.Create(event(name), `{involvedObject: {namespace: default}}`)
		}
		time.Sleep(30 * time.Minute)
		first.Edit(event("twice"), func(o map[string]any) { o["message"] = "again" })
		time.Sleep(19 * time.Minute)
		restarted := servertest.StartDirect(t, apiserver.Config{Snapshot: first.Snapshot()})
		for i, want := range []int{2, 1, 1, 1, 0} {
			time.Sleep(10 * time.Minute)
			if a, b := len(first.List(event(""))), len(restarted.List(event(""))); a != want || b != want {
				t.Errorf("after %d minutes there are %d events, and %d after a restart; want %d", 59+10*i, a, b, want)
			}
		}
	})
}

func event(name string) admission.Ref {
	return admission.Ref{Resource: "events", Namespace: "default", Name: name}
}
