package workload

import (
	"testing"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

func TestReadAndField(t *testing.T) {
	e := store.NewEntry(storage.Key{Resource: ReplicaSets, Namespace: "a", Name: "b"}, 1, []byte(
		`{"apiVersion":"apps/v1","kind":"ReplicaSet","metadata":{"name":"b","uid":"u"},"spec":{"replicas":2,"template":{"spec":{"hostname":"h"}}}}`))
	if set := Read[appsv1.ReplicaSet](e); *set.Spec.Replicas != 2 || set != Read[appsv1.ReplicaSet](e) {
		t.Errorf("Read gave %v, or decoded twice", set)
	}
	if got := jsonx.String(Field(e, "spec", "template"), "spec", "hostname"); got != "h" {
		t.Errorf("the template's hostname is %q, want h", got)
	}
	if got := Field(e, "status", "x"); got != nil {
		t.Errorf("an absent field is %v", got)
	}
	if got := jsonx.Append(nil, JSON(ControllerRef(e))); string(got) !=
		`{"apiVersion":"apps/v1","blockOwnerDeletion":true,"controller":true,"kind":"ReplicaSet","name":"b","uid":"u"}` {
		t.Errorf("the reference is %s", got)
	}
}
