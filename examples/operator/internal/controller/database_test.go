package controller

// None of these tests aims at a bug. They do what a user would do, and the kit does the rest.

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/coracle-k8s/coracle/apiserver/apiservertest"
	"github.com/coracle-k8s/coracle/apiserver/cluster"
	v1 "github.com/coracle-k8s/coracle/examples/operator/api/v1"
)

func TestLife(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		env := apiservertest.Start(t, options...)
		env.Script(cluster.Script{Selector: "job-name", ExitAfter: 2 * time.Second}) // Jobs take a while.
		c := operate(t, env)
		create(t, env, c)
		env.CheckIdle()
		change(t, env, c, `{"version": 17}`)
		env.CheckIdle()
		remove(t, env, c)
	})
}

func TestCreateAndDelete(t *testing.T) {
	apiservertest.Explore(t, func(t *testing.T, env *apiservertest.Env) {
		c := operate(t, env)
		create(t, env, c)
		remove(t, env, c)
	}, options...)
}

func TestUpgrade(t *testing.T) {
	apiservertest.Explore(t, func(t *testing.T, env *apiservertest.Env) {
		c := operate(t, env)
		create(t, env, c)
		env.ExploreFromHere()
		change(t, env, c, `{"version": 17, "settings": {"MAX_CONNECTIONS": "200"}}`)
	}, options...)
}

func TestScale(t *testing.T) {
	apiservertest.Explore(t, func(t *testing.T, env *apiservertest.Env) {
		c := operate(t, env)
		create(t, env, c)
		env.ExploreFromHere()
		change(t, env, c, `{"replicas": 2}`)
		change(t, env, c, `{"replicas": 3, "storage": "2Gi"}`)
	}, options...)
}

// upgradesFollowBackups is an invariant: members run another version than their data's only once that has a backup.
func upgradesFollowBackups(s apiservertest.State) error {
next:
	for _, db := range apiservertest.List[v1.Database](s, "databases.example.com") {
		set, old := apiservertest.Get[appsv1.StatefulSet](s, "statefulsets.apps", db.Namespace, db.Name), image(db.Status.Version)
		if set == nil || db.Status.Version == 0 || set.Spec.Template.Spec.Containers[0].Image == old {
			continue
		}
		for _, job := range apiservertest.List[batchv1.Job](s, "jobs.batch") {
			run := job.Spec.Template.Spec.Containers[0]
			if metav1.IsControlledBy(&job, &db) && run.Image == old && run.Args[0] == "backup" && job.Status.CompletionTime != nil {
				continue next
			}
		}
		return fmt.Errorf("%s has no backup of version %d", db.Name, db.Status.Version)
	}
	return nil
}

func shop() *v1.Database {
	return &v1.Database{
		ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "shop"},
		Spec:       v1.DatabaseSpec{Version: 16, Replicas: 3, Settings: map[string]string{"MAX_CONNECTIONS": "100"}},
	}
}

func create(t *testing.T, env *apiservertest.Env, c client.Client) {
	t.Helper()
	check(t, c.Create(t.Context(), shop()))
	wantReady(t, env, c)
}

// change merges some JSON into the spec.
func change(t *testing.T, env *apiservertest.Env, c client.Client, spec string) {
	t.Helper()
	check(t, c.Patch(t.Context(), shop(), merge(`{"spec": `+spec+`}`)))
	wantReady(t, env, c)
}

func merge(json string) client.Patch { return client.RawPatch(types.MergePatchType, []byte(json)) }

func wantReady(t *testing.T, env *apiservertest.Env, c client.Client) {
	t.Helper()
	env.Settle()
	db := shop()
	check(t, c.Get(t.Context(), client.ObjectKeyFromObject(db), db))
	if meta.IsStatusConditionTrue(db.Status.Conditions, "Ready") && db.Status.Version == db.Spec.Version {
		return
	}
	env.CheckIdle() // if the operator goes on once it is woken, it has missed an event
	t.Fatalf("the Database is not ready: %+v", db.Status)
}

func remove(t *testing.T, env *apiservertest.Env, c client.Client) {
	t.Helper()
	check(t, c.Delete(t.Context(), shop()))
	env.Settle()
	for _, list := range []client.ObjectList{
		&corev1.SecretList{}, &corev1.ConfigMapList{}, &corev1.ServiceList{}, &corev1.PersistentVolumeClaimList{}, &appsv1.StatefulSetList{}, &batchv1.JobList{},
	} {
		check(t, c.List(t.Context(), list, client.MatchingLabels(labels(shop()))))
		check(t, meta.EachListItem(list, func(o runtime.Object) error {
			return fmt.Errorf("the %T %s has outlived its Database", o, o.(client.Object).GetName())
		}))
	}
}
