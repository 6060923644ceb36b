package apiservertest_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"testing"
	"testing/synctest"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/apiservertest"
	"github.com/coracle-k8s/coracle/apiserver/cluster"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

func ExampleEnv_Script() {
	t := &exampleTest{} // a test has its *testing.T
	defer t.end()
	ctx := context.Background()

	env := apiservertest.Start(t, apiservertest.Nodes(1))
	env.Script(cluster.Script{Image: "migrate", Does: cluster.Exit(3), Log: "the table exists"})

	pods := coreclient.NewForConfigOrDie(env.RESTConfig()).Pods("default")
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "migration"}}
	pod.Spec = corev1.PodSpec{RestartPolicy: corev1.RestartPolicyNever, Containers: []corev1.Container{{Name: "main", Image: "migrate:2"}}}
	if _, err := pods.Create(ctx, pod, metav1.CreateOptions{}); err != nil {
		log.Panic(err)
	}
	failed, err := pods.Watch(ctx, metav1.ListOptions{FieldSelector: "status.phase=Failed"})
	if err != nil {
		log.Panic(err)
	}
	defer failed.Stop()
	pod = (<-failed.ResultChan()).Object.(*corev1.Pod)
	text, _ := pods.GetLogs(pod.Name, &corev1.PodLogOptions{}).DoRaw(ctx)
	fmt.Printf("%d on %s: %s", pod.Status.ContainerStatuses[0].State.Terminated.ExitCode, pod.Spec.NodeName, text)
	// Output: 3 on node-1: the table exists
}

func TestEachStartHasItsOwnNodesAndAForkKeepsTheirEdits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := func(env *apiservertest.Env) coreclient.NodeInterface {
			return coreclient.NewForConfigOrDie(env.RESTConfig()).Nodes()
		}
		nodes := func(options ...apiservertest.Option) (text string) {
			list, err := client(apiservertest.Start(t, options...)).List(t.Context(), metav1.ListOptions{})
			check(t, err)
			for _, node := range list.Items {
				text += node.Name + node.Labels["mark"] + " "
			}
			return text
		}
		env := apiservertest.Start(t, apiservertest.Nodes(2))
		_, err := client(env).Patch(t.Context(), "node-1", types.MergePatchType, []byte(`{"metadata":{"labels":{"mark":"x"}}}`), metav1.PatchOptions{})
		check(t, err)
		check(t, client(env).Delete(t.Context(), "node-2", metav1.DeleteOptions{}))
		equal(t, "a fork", nodes(apiservertest.From(env.Snapshot()), apiservertest.Nodes(2)), "node-1x ")
		equal(t, "as many", nodes(apiservertest.Nodes(2)), "node-1 node-2 ")
		equal(t, "fewer", nodes(apiservertest.Nodes(1)), "node-1 ")
		equal(t, "none", nodes(), "")
	})
}

func TestAClusterThatCannotWorkSaysWhy(t *testing.T) {
	contains(t, try(t, func(t testing.TB) { apiservertest.Start(t, apiservertest.Nodes(-1)) }), "0 to 10000 nodes, not -1")
	contains(t, try(t, func(t testing.TB) { apiservertest.Start(t).Script(cluster.Script{}) }), "needs the option Nodes")
	contains(t, try(t, func(t testing.TB) {
		apiservertest.Start(t, apiservertest.Nodes(1), apiservertest.Configure(func(c *apiserver.Config) { c.Kinds = nil }))
	}), "a cluster needs the resource pods: add workloads.Kinds")
}

func TestAProgramsOwnSubresourceStreamsContent(t *testing.T) {
	connect := func(_ context.Context, r *kind.Request) error {
		if _, err := fmt.Fprint(r.Respond("text/csv"), r.Name, ",1"); err != nil || r.Name == "whole" {
			return err
		}
		return errors.New("the rest is missing")
	}
	table := kind.Kind{
		Group: "example.com", Name: "Table", Plural: "tables",
		Versions: []kind.Version{{Name: "v1", Subresources: []kind.Subresource{{Name: "rows", Verbs: []string{"get"}, Connect: connect}}}},
		Objects:  []kind.Object{{"metadata": kind.Object{"name": "whole"}}, {"metadata": kind.Object{"name": "broken"}}},
	}
	s := servertest.Start(t, apiserver.Config{Kinds: []kind.Kind{table}})
	answer := s.Want(200, "GET", "/apis/example.com/v1/tables/whole/rows", "")
	equal(t, "the content", answer.Header.Get("Content-Type")+" "+answer.Text, "text/csv whole,1")
	equal(t, "an answer that was broken off", s.Do("GET", "/apis/example.com/v1/tables/broken/rows", "").Text, "unexpected EOF")
}
