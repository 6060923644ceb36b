package apiservertest_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordinationclient "k8s.io/client-go/kubernetes/typed/coordination/v1"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/apiservertest"
	"github.com/coracle-k8s/coracle/storage"
	"github.com/coracle-k8s/coracle/storage/backup"
)

func TestHistory(t *testing.T) {
	inBothEncodings(t, func(t *testing.T, env *apiservertest.Env, config *rest.Config) {
		synctest.Wait()
		before, c := len(env.History().Records), configMaps(config, "default")
		owner, err := c.Create(t.Context(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "a"}}, metav1.CreateOptions{})
		check(t, err)
		_ = create(t, c, "a")
		_, err = c.Create(t.Context(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
			Name: "b", OwnerReferences: []metav1.OwnerReference{{APIVersion: "v1", Kind: "ConfigMap", Name: "a", UID: owner.UID}},
		}}, metav1.CreateOptions{})
		check(t, err)
		time.Sleep(time.Minute)
		check(t, errors.Join(set(t.Context(), c, "a", "k", "1"), set(t.Context(), c, "a", "k", "1")))
		env.FailAfterCommit(match{Verb: "patch", Nth: 1}, errors.New("lost"))
		_ = set(t.Context(), c, "a", "k", "2")
		names(t, c)
		check(t, c.Delete(t.Context(), "a", metav1.DeleteOptions{}))
		synctest.Wait()

		h := env.History()
		h.Records = h.Records[before:]
		equal(t, "the history", h.String(), `       0s  admin: create configmaps default/a
       0s  admin: create configmaps default/a: 409 configmaps "a" already exists
       0s  admin: create configmaps default/b
     1m0s  admin: patch configmaps default/a: .data.k: (none) → "1"
     1m0s  admin: patch configmaps default/a: nothing changed
     1m0s  admin: patch configmaps default/a: .data.k: "1" → "2"; 500 (fault) lost
     1m0s  admin: list configmaps in default
     1m0s  admin: delete configmaps default/a
     1m0s  garbagecollector: delete configmaps default/b
`)
		created, lost, collected := h.Records[0], h.Records[5], h.Records[8]
		equal(t, "the creation", fmt.Sprint(created.Code, created.Changed, created.Before() == nil, created.After().GetResourceVersion() == owner.ResourceVersion), "201 true true true")
		equal(t, "the lost reply", fmt.Sprint(lost.Code, lost.Changed, lost.Fault, lost.Diff()), `500 true true [.data.k: "1" → "2"]`)
		equal(t, "the collection", collected.BuiltIn && collected.After() == nil && collected.Before().GetName() == "b", true)
	})
}

func TestAnEvictionIsTheClientsDeletion(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		env := apiservertest.Start(t, apiservertest.Nodes(1))
		deploy(t, env, 1)
		env.Settle()
		contains(t, env.History().String(), "scheduler: update pods default/web-")
		pods := coreclient.NewForConfigOrDie(env.RESTConfig()).Pods("default")
		list, err := pods.List(t.Context(), metav1.ListOptions{})
		check(t, err)
		check(t, pods.EvictV1(t.Context(), &policyv1.Eviction{ObjectMeta: metav1.ObjectMeta{Name: list.Items[0].Name}}))
		equal(t, "admin has marked the Pod in\n"+env.History().String(), slices.ContainsFunc(env.History().Records, func(r apiservertest.Record) bool {
			return r.Author == "admin" && r.Subresource == "eviction" && r.Changed && r.After().GetDeletionTimestamp() != nil
		}), true)
	})
}

func TestTheFailureLogLeadsWithTheCause(t *testing.T) {
	t.Parallel()
	log := tryInBubble(t, func(t testing.TB) {
		env := apiservertest.Start(t, apiservertest.Nodes(1), apiservertest.Manifests(folder(t, "quota.yaml",
			`{apiVersion: v1, kind: ResourceQuota, metadata: {name: small}, spec: {hard: {pods: "1"}}}`)))
		env.Settle()
		deploy(t, env, 2)
		for range 3 {
			_ = create(t, configMaps(env.RESTConfigForUser("alice"), "default"), "a")
		}
		leases := coordinationclient.NewForConfigOrDie(env.RESTConfig()).Leases("default")
		for i := range 100 {
			_, err := leases.Update(t.Context(), &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("leader", i)}}, metav1.UpdateOptions{})
			check(t, err)
		}
		env.Delay(match{Verb: "delete"}, time.Hour)
		go func() {
			_ = configMaps(env.RESTConfig(), "default").Delete(t.Context(), "slow", metav1.DeleteOptions{})
		}()
		synctest.Wait()
		t.Fail()
	})
	refusals, _, _ := strings.Cut(log, "warning events:")
	contains(t, refusals, "refusals and faults:", `alice: create configmaps in default (3 times): 403 configmaps is forbidden`,
		"replicaset: create pods in default", "exceeded quota: small")
	contains(t, log, "FailedCreate", "no reply since 5s: admin: delete configmaps default/slow")
	equal(t, "leases in\n"+log, strings.Contains(log, "leader"), false)
}

func TestTheTimelineKeepsTextAsTextAndHidesSecrets(t *testing.T) {
	t.Parallel()
	env := apiservertest.Start(t)
	const hostile = `</script><img src=x onerror=alert(1)><!-- {{script}}`
	c := configMaps(env.RESTConfigForUser(hostile, "system:masters"), "default")
	check(t, errors.Join(create(t, c, "a"), set(t.Context(), c, "a", "k", hostile)))
	_ = create(t, c, hostile)
	secrets := coreclient.NewForConfigOrDie(env.RESTConfig()).Secrets("default")
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "s"}, Data: map[string][]byte{"password": []byte("hunter2hunter")}}
	_, err := secrets.Create(t.Context(), secret, metav1.CreateOptions{})
	check(t, err)
	secret.Data["password"] = []byte("hunter2hunter3")
	_, err = secrets.Update(t.Context(), secret, metav1.UpdateOptions{})
	check(t, err)

	dir := filepath.Join(t.TempDir(), "new")
	env.Save(dir)
	env.Save(dir)
	data, err := os.ReadFile(filepath.Join(dir, "timeline.html"))
	check(t, err)
	page := string(data)
	contains(t, page, t.Name(), "onerror=alert(1)", "{{script}}", "(hidden, changed)")
	equal(t, "ends of scripts", strings.Count(page, "</script"), 2)
	for _, absent := range []string{"<img", "<!--", "innerHTML", "aHVudGVy"} {
		equal(t, absent+" is in the page", strings.Contains(page, absent), false)
	}
	equal(t, "the Secret is in the history", strings.Contains(env.History().String(), "aHVudGVy"), false)
}

func TestAFailedTestSavesItsObjects(t *testing.T) {
	artifacts := flag.Lookup("test.artifacts").Value
	defer func(was string) { check(t, artifacts.Set(was)) }(artifacts.String())
	dir := t.ArtifactDir()
	check(t, artifacts.Set("true"))
	test := func(t testing.TB) {
		check(t, create(t, configMaps(apiservertest.Start(t).RESTConfig(), "default"), "a"))
	}
	try(t, test)
	contains(t, try(t, func(t testing.TB) { test(t); t.Fail() }), "timeline.html", "coracle serve --from-backup=state.backup")

	files, err := filepath.Glob(filepath.Join(dir, "*", "state.backup"))
	if err != nil || len(files) != 1 {
		t.Fatalf("the files are %v: %v", files, err)
	}
	data, err := os.ReadFile(files[0])
	check(t, err)
	restored, err := backup.Restore(t.Context(), storage.NewMemory(), bytes.NewReader(data), backup.RestoreOptions{})
	check(t, err)
	env := apiservertest.Start(t, apiservertest.Configure(func(c *apiserver.Config) { c.Storage = restored }))
	equal(t, "ConfigMaps", names(t, configMaps(env.RESTConfig(), "default")), "a")
}
