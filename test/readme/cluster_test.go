package readme

import (
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/coracle-k8s/coracle/apiserver/apiservertest"
	"github.com/coracle-k8s/coracle/apiserver/cluster"
)

func TestTheDatabaseCrashes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		env := apiservertest.Start(t, apiservertest.Manifests("config/crd"), apiservertest.Nodes(3))
		env.Script(cluster.Script{Image: "postgres", Does: cluster.Exit(1)})
		c, _ := client.New(env.RESTConfig(), client.Options{})
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "db"}}
		pod.Spec.Containers = []corev1.Container{{Name: "db", Image: "postgres"}}
		err := c.Create(t.Context(), pod)
		time.Sleep(time.Hour) // of virtual time
		if c.Get(t.Context(), client.ObjectKeyFromObject(pod), pod) != nil || pod.Status.ContainerStatuses[0].RestartCount < 10 {
			t.Fatalf("got the status %v and the error %v", pod.Status, err)
		}
	})
}
