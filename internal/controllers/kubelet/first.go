package kubelet

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/storage"
)

// The number of first nodes that have been made is noted on a namespace that cannot be
// deleted, so that a later start makes only further ones, and a deleted node stays deleted.
const (
	madeNamespace  = "kube-public"
	madeAnnotation = "coracle.test/nodes"
)

// makeFirstNodes makes those of node-1 to node-count that no earlier start has made.
func makeFirstNodes(ctx context.Context, e *engine.Engine, count int) error {
	note := storage.Key{Resource: workload.Namespaces, Name: madeNamespace}
	made := 0
	if namespace := workload.Read[corev1.Namespace](e.Store.Snapshot().Get(note)); namespace != nil {
		made, _ = strconv.Atoi(namespace.Annotations[madeAnnotation]) // what is not a number counts as none
	}
	var numbers []int
	for number := max(made, 0) + 1; number <= count; number++ {
		numbers = append(numbers, number)
	}
	if numbers == nil {
		return nil
	}
	env := control.NewEnv(e, "kubelet", engine.Validated)
	actor := workload.NewActor(env, workload.Identity{})
	err := cmp.Or(control.Each(ctx, numbers, func(ctx context.Context, number int) error {
		node := &corev1.Node{}
		node.Name = fmt.Sprint("node-", number)
		node.Labels = defaultLabels(node.Name)
		node.Status = registered(node, firstAddress(number), e.Release.GitVersion(), actor.Now())
		_, err := actor.As(identity(node.Name)).Create(ctx, workload.Nodes, "", node)
		if apierrors.IsAlreadyExists(err) {
			return nil
		}
		return err
	})...)
	if err != nil {
		return err
	}
	return annotate(ctx, env.Client, note, count)
}

// annotate makes the namespace if its own seed, which runs beside this one, has not done so yet.
// It never lowers the count, which a replica with more nodes may have written meanwhile.
func annotate(ctx context.Context, client *engine.Client, namespace storage.Key, count int) error {
	ref := control.RefTo(storage.Key{Resource: namespace.Resource})
	_, err := client.Create(ctx, ref, kind.Object{"metadata": kind.Object{"name": namespace.Name, "annotations": kind.Object{madeAnnotation: strconv.Itoa(count)}}})
	if apierrors.IsAlreadyExists(err) {
		_, err = client.Update(ctx, control.RefTo(namespace), func(object kind.Object) error {
			made, _ := strconv.Atoi(jsonx.String(object, "metadata", "annotations", madeAnnotation)) // what is not a number counts as none
			jsonx.Set(object, strconv.Itoa(max(made, count)), "metadata", "annotations", madeAnnotation)
			return nil
		})
	}
	return err
}
