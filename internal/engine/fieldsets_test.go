package engine_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

// Objects share their field sets while they are written. Each must still end up with the owners of its own keys.
func TestSharedFieldSetsStayWithTheirObjects(t *testing.T) {
	s := servertest.Start(t, apiserver.Config{})
	var writers sync.WaitGroup
	for seed := range uint64(4) {
		path := fmt.Sprintf("%s/map-%d", configMaps, seed)
		s.Want(201, "POST", configMaps, fmt.Sprintf(`{metadata: {name: map-%d}, data: {fixed: a}}`, seed))
		writers.Go(func() {
			random, owners := rand.New(rand.NewPCG(seed, 0)), map[string]string{}
			for i := range 60 {
				key, manager := fmt.Sprint("key", random.IntN(3)), fmt.Sprint("manager", random.IntN(3))
				owners["f:"+key] = manager
				object := s.Do("PATCH", path+"?fieldManager="+manager, fmt.Sprintf(`{data: {%s: v%d}}`, key, i)).Object()
				got := map[string]string{}
				for _, entry := range jsonx.Maps(object, "metadata", "managedFields") {
					for field := range jsonx.Map(entry, "fieldsV1", "f:data") {
						if field != "." && field != "f:fixed" {
							got[field] += jsonx.String(entry, "manager")
						}
					}
				}
				if fmt.Sprint(got) != fmt.Sprint(owners) {
					t.Errorf("seed %d, write %d: the owners are %v, want %v", seed, i, got, owners)
					return
				}
			}
		})
	}
	writers.Wait()
}

func TestAKindThatChangesFieldSetsReachesNoOtherObject(t *testing.T) {
	s := servertest.Start(t, apiserver.Config{Kinds: []kind.Kind{{
		Group: "example.com", Name: "Boat", Plural: "boats", Namespaced: true, Versions: []kind.Version{{Name: "v1"}},
		Prepare: func(_ context.Context, r *kind.Request) error {
			if r.Name == "rough" && r.OldObject != nil {
				for _, entry := range jsonx.Maps(r.Object, "metadata", "managedFields") {
					clear(jsonx.Map(entry, "fieldsV1"))
				}
			}
			return nil
		},
	}}})
	for _, name := range []string{"rough", "other"} {
		s.Want(201, "POST", boats+"?fieldManager=maker", newBoat(name, "spec: {size: 1}"))
		s.Want(200, "PATCH", boats+"/"+name+"?fieldManager=painter", `{metadata: {labels: {colour: red}}}`)
	}
	s.Want(409, "PATCH", boats+"/other?fieldManager=third", newBoat("other", "spec: {size: 2}"), "Content-Type", "application/apply-patch+yaml")
}
