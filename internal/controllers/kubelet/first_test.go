package kubelet_test

import (
	"testing"
	"testing/synctest"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/controllers/kubelet"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/testkit/clustertest"
	"github.com/coracle-k8s/coracle/storage"
)

func TestAReplicaWithFewerNodesDoesNotLowerTheCount(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var replica *engine.Client
		c := clustertest.Start(t, 3, apiserver.Config{Parts: []kind.Part{&part.Builder{Build: func(env *part.Env) part.Part {
			replica = env.As("kubelet", engine.Validated)
			return part.Part{}
		}}}})
		// Each is a replica that read the count before the server wrote it, and finishes its start afterwards.
		for _, tc := range []struct {
			nodes int
			want  string
		}{{2, "3"}, {10, "10"}, {9, "10"}} {
			if err := kubelet.Annotate(t.Context(), replica, storage.Key{Resource: workload.Namespaces, Name: "kube-public"}, tc.nodes); err != nil {
				t.Fatal(err)
			}
			namespace := clustertest.Get[corev1.Namespace](c, "/api/v1/namespaces/kube-public")
			clustertest.Equal(t, "the count", namespace.Annotations["coracle.test/nodes"], tc.want)
		}
	})
}
