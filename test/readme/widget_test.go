package readme

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/coracle-k8s/coracle/apiserver/apiservertest"
)

func TestServiceGetsAnAddress(t *testing.T) {
	env := apiservertest.Start(t, apiservertest.Manifests("config/crd"))
	c, _ := client.New(env.RESTConfig(), client.Options{})
	service := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "shop"}}
	service.Spec.Ports = []corev1.ServicePort{{Port: 80}}
	if err := c.Create(t.Context(), service); err != nil || service.Spec.ClusterIP == "" {
		t.Fatalf("got the address %q and the error %v", service.Spec.ClusterIP, err)
	}
}
