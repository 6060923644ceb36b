package testbench

import (
	"testing"
	"testing/synctest"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	appsclient "k8s.io/client-go/kubernetes/typed/apps/v1"

	"github.com/coracle-k8s/coracle/apiserver/apiservertest"
)

// BenchmarkCluster starts a cluster of three nodes, waits until a Deployment of three is available, and cleans up.
func BenchmarkCluster(b *testing.B) {
	timed(b, withDeployment)
	for b.Loop() {
		timed(b, withDeployment)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds(b.Elapsed()/time.Duration(b.N)), "deployment-ms")
	b.ReportMetric(milliseconds(median(5, func() time.Duration { return timedApart(b, "TestIdleDay") })), "idle-day-ms")
}

func withDeployment(t testing.TB) {
	apps, err := appsclient.NewForConfig(apiservertest.Start(t, apiservertest.Nodes(3)).RESTConfig())
	check(t, err)
	labels := map[string]string{"app": "web"}
	created, err := apps.Deployments("default").Create(t.Context(), &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Name: "web"},
		Spec: appsv1.DeploymentSpec{Replicas: new(int32(3)), Selector: &metav1.LabelSelector{MatchLabels: labels}, Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: labels},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "web", Image: "web:1"}}},
		}},
	}, metav1.CreateOptions{})
	check(t, err)
	changes, err := apps.Deployments("default").Watch(t.Context(), metav1.ListOptions{ResourceVersion: created.ResourceVersion})
	check(t, err)
	defer changes.Stop()
	for change := range changes.ResultChan() {
		if d, ok := change.Object.(*appsv1.Deployment); ok && d.Status.AvailableReplicas == 3 {
			return
		}
	}
	t.Fatal("the watch ended before the Deployment was available")
}

// TestIdleDay is withDeployment and then a day in virtual time. A benchmark cannot enter a bubble, so it runs this test.
func TestIdleDay(t *testing.T) {
	began := time.Now()
	synctest.Test(t, func(t *testing.T) {
		withDeployment(t)
		time.Sleep(24 * time.Hour)
	})
	t.Log("took", time.Since(began))
}
