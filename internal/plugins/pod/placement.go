package pod

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/engine/status"
)

// LimitAntiAffinity returns the plugin that keeps a pod from shutting others out of more than one node.
func LimitAntiAffinity() admit.Plugin {
	const hostname = "kubernetes.io/hostname"
	check := func(_ context.Context, r *admit.Request) error {
		for _, term := range jsonx.Maps(r.Object, "spec", "affinity", "podAntiAffinity", "requiredDuringSchedulingIgnoredDuringExecution") {
			if key := jsonx.String(term, "topologyKey"); key != hostname {
				return fmt.Errorf("affinity.PodAntiAffinity.RequiredDuringScheduling has TopologyKey %s but only key %s is allowed", key, hostname)
			}
		}
		return nil
	}
	return admit.Plugin{Name: "LimitPodHardAntiAffinityTopology", Resources: []string{"pods"}, Validate: onWrite(check)}
}

// NodeSelectors has the fields of plugins.NodeSelectors, which describes them.
type NodeSelectors struct {
	Default map[string]string
	Allowed map[string]map[string]string
}

// Plugin returns PodNodeSelector.
func (n NodeSelectors) Plugin() admit.Plugin {
	return admit.Plugin{Name: "PodNodeSelector", Resources: []string{"pods"}, Mutate: onCreate(n.admit), Validate: onCreate(n.admit)}
}

// admit adds the namespace's selector in the mutating phase, and checks the result in both.
func (n NodeSelectors) admit(ctx context.Context, r *admit.Request) error {
	annotations, err := namespaceAnnotations(ctx, r)
	if err != nil {
		return err
	}
	refuse := func(message string) error { // a pod whose name is to be generated is given none here
		return apierrors.NewForbidden(r.Resource.GroupResource(), r.Name, errors.New(message))
	}
	selector := n.Default
	if text, annotated := annotations["scheduler.alpha.kubernetes.io/node-selector"].(string); annotated {
		if selector, err = labels.ConvertSelectorToLabelsMap(text); err != nil {
			return failure(err)
		}
	}
	for key, value := range selector {
		if own := jsonx.Get(r.Object, "spec", "nodeSelector", key); own != nil && own != value {
			return refuse("pod node label selector conflicts with its namespace node label selector")
		}
		if r.Phase == admission.Mutating {
			jsonx.Set(r.Object, value, "spec", "nodeSelector", key)
		}
	}
	allowed := n.Allowed[r.Namespace]
	for key, own := range jsonx.Map(r.Object, "spec", "nodeSelector") {
		if value, listed := allowed[key]; len(allowed) > 0 && (!listed || own != value) {
			return refuse("pod node label selector labels conflict with its namespace whitelist")
		}
	}
	return nil
}

func namespaceAnnotations(ctx context.Context, r *admit.Request) (object, error) {
	namespace, err := r.Client.Get(ctx, admission.Ref{Resource: "namespaces", Name: r.Namespace})
	return jsonx.Map(namespace, "metadata", "annotations"), err
}

// failure is the 500 without a reason that the reference gives where a plugin returns a bare error.
func failure(err error) error {
	return status.New(http.StatusInternalServerError, metav1.StatusReasonUnknown, err.Error())
}
