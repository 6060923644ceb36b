package controller

// Each of these tests aims at one behaviour.

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/coracle-k8s/coracle/apiserver/apiservertest"
	"github.com/coracle-k8s/coracle/apiserver/cluster"
	"github.com/coracle-k8s/coracle/ctrltest"
)

func TestTheWebhookRefusesLoss(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		env := apiservertest.Start(t, options...)
		c := operate(t, env)
		create(t, env, c)
		for spec, want := range map[string]string{
			`{"version": 15}`:      "version 15 cannot read the data of version 16",
			`{"storage": "500Mi"}`: "a volume cannot shrink from 1Gi to 500Mi",
		} {
			if err := c.Patch(t.Context(), shop(), merge(`{"spec": `+spec+`}`)); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got the error %v, want %q", spec, err, want)
			}
		}
	})
}

func TestAnUpgradeWaitsForAFailingBackup(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		env := apiservertest.Start(t, options...)
		c := operate(t, env)
		create(t, env, c)
		mend := env.Script(cluster.Script{Selector: "job-name=shop-backup-16", Does: cluster.Exit(1)})
		db := shop()
		check(t, c.Patch(t.Context(), db, merge(`{"spec": {"version": 17}}`)))
		time.Sleep(time.Minute)
		check(t, c.Get(t.Context(), client.ObjectKeyFromObject(db), db))
		if reason := db.Status.Conditions[0].Reason; reason != "BackingUp" {
			t.Errorf("the Database is %s, want BackingUp", reason)
		}
		mend()
		wantReady(t, env, c)
	})
}

// The operator runs with its own roles, so every test shows that they are enough. This one shows that they are no more.
func TestRolesAreTheLeast(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		env := apiservertest.Start(t, options...)
		c := operate(t, env, ctrltest.LeaderElection("databases.example.com"))
		create(t, env, c)
		check(t, c.Patch(t.Context(), &corev1.Secret{ObjectMeta: shop().ObjectMeta}, merge(`{"data": null}`)))
		check(t, c.Patch(t.Context(), &corev1.Service{ObjectMeta: shop().ObjectMeta}, merge(`{"spec": {"selector": null}}`)))
		change(t, env, c, `{"version": 17, "replicas": 1, "storage": "2Gi", "settings": null}`)
		remove(t, env, c)
		if report := env.RBACReport(apiservertest.ServiceAccount("db-system", "db-controller-manager")); len(report.Unused) > 0 {
			t.Errorf("never used: %v\nthese roles would do:\n%s", report.Unused, report.Roles)
		}
	})
}
