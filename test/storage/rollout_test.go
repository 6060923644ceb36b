package storage

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"testing"

	"github.com/coracle-k8s/coracle/test/etcdtest"
	"github.com/coracle-k8s/coracle/test/internal/workload"
)

func TestARolloutOnEtcdMakesEachPodOnceThroughTheLossOfAReplica(t *testing.T) {
	const (
		pods        = "/api/v1/namespaces/default/pods"
		deployments = "/apis/apps/v1/namespaces/default/deployments"
		replicas    = 20
	)
	flags := []string{etcdtest.Start(t, 1).Flag(), "--nodes=3"}
	a, b := serve(t, flags...), serve(t, flags...)
	before, err := strconv.ParseUint(b.get(pods).Metadata.ResourceVersion, 10, 64)
	must(t, err)
	deployment := func(image string) []byte {
		return fmt.Appendf(nil, `{"metadata":{"name":"web"},"spec":{"replicas":%d,"selector":{"matchLabels":{"app":"web"}},`+
			`"template":{"metadata":{"labels":{"app":"web"}},"spec":{"containers":[{"name":"c","image":%q}]}}}}`, replicas, image)
	}
	awaitRollout := func(generation int) {
		type status struct{ ObservedGeneration, Replicas, UpdatedReplicas, AvailableReplicas int }
		must(t, workload.Await(t.Context(), func() error {
			var got status
			must(t, json.Unmarshal(b.get(deployments+"/web").Status, &got))
			if left := len(b.get(pods).Items); got != (status{generation, replicas, replicas, replicas}) || left != replicas {
				return fmt.Errorf("there are %d Pods, and the status is %+v", left, got)
			}
			return nil
		}))
	}

	a.do(workload.Post(deployments, deployment("app:1")), http.StatusCreated)
	awaitRollout(1)
	a.do(workload.Put(deployments+"/web", deployment("app:2")), http.StatusOK)
	a.Kill()
	a.restart()
	awaitRollout(2)

	b.post(pods, `{"metadata":{"name":"last"},"spec":{"containers":[{"name":"c","image":"app:1"}]}}`)
	made, done := 0, errors.New("done")
	err = b.client.Watch(t.Context(), pods, before, nil, func(line []byte) error {
		var e event
		must(t, json.Unmarshal(line, &e))
		switch {
		case e.Object.Metadata.Name == "last":
			return done
		case e.Type == "ADDED":
			made++
		}
		return nil
	})
	if !errors.Is(err, done) || made != 2*replicas {
		t.Errorf("%d Pods were made, want %d (%v)", made, 2*replicas, err)
	}
}
