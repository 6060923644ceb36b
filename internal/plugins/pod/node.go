package pod

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/usage"
)

// nodeNamed returns nil if there is no such node.
func nodeNamed(ctx context.Context, r *admit.Request, name string) (object, error) {
	if checkName(name) != nil {
		return nil, nil
	}
	node, err := r.Client.Get(ctx, admission.Ref{Resource: "nodes", Name: name})
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	return node, err
}

// copyTopology gives the zone and the region of a node to a Pod that is created on it, or to the Binding that puts one there.
func copyTopology(ctx context.Context, r *admit.Request) error {
	var name string
	switch {
	case r.Operation != admission.Create:
	case r.Subresource == "":
		name = jsonx.String(r.Object, "spec", "nodeName")
	case r.Subresource == "binding" && jsonx.String(r.Object, "target", "kind") == "Node":
		name = jsonx.String(r.Object, "target", "name")
	}
	node, err := nodeNamed(ctx, r, name)
	for _, label := range []string{"topology.kubernetes.io/zone", "topology.kubernetes.io/region"} {
		if value := jsonx.Get(node, "metadata", "labels", label); value != nil {
			jsonx.Set(r.Object, value, "metadata", "labels", label)
		}
	}
	return err
}

// onResize limits a check to a resize that changes a Pod which is on a node.
func onResize(check func(r *admit.Request, node object) error) admit.Step {
	return func(ctx context.Context, r *admit.Request) error {
		name := jsonx.String(r.Object, "spec", "nodeName")
		if r.Subresource != "resize" || name == "" || rule.Of(r.Object).At("spec").Equal(rule.Of(r.OldObject).At("spec")) {
			return nil
		}
		node, err := nodeNamed(ctx, r, name)
		if node == nil {
			return cmp.Or(err, fmt.Errorf("node %q not found", name))
		}
		return check(r, node)
	}
}

// checkDeclaredFeatures refuses a resize of a kind that the node has not declared it can do.
func checkDeclaredFeatures(r *admit.Request, node object) error {
	spec, old := rule.Of(r.Object).At("spec"), rule.Of(r.OldObject).At("spec")
	var missing []string
	need := func(feature string, now, before rule.Value) {
		if !now.At("resources").Equal(before.At("resources")) && !slices.Contains(jsonx.Strings(node, "status", "declaredFeatures"), feature) {
			missing = append(missing, feature)
		}
	}
	need("InPlacePodLevelResourcesVerticalScaling", spec, old)
	for i := range spec.At("initContainers").Len() {
		if c := spec.At("initContainers").Item(i); !c.At("restartPolicy").Is("Always") {
			need("InPlacePodVerticalScalingInitContainers", c, old.At("initContainers").Item(i))
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return fmt.Errorf("pod update requires features %s which are not available on node %q", strings.Join(slices.Compact(missing), ", "), nameOf(node))
}

// checkNodeFits refuses a resize that the node could not grant even if it had no other Pod.
func checkNodeFits(r *admit.Request, node object) error {
	refuse := func(cause metav1.CauseType, err error) error {
		refusal := apierrors.NewForbidden(r.Resource.GroupResource(), r.Name, err)
		refusal.ErrStatus.Details.Causes = []metav1.StatusCause{{Type: cause}}
		return refusal
	}
	if system, ok := jsonx.Get(node, "metadata", "labels", "kubernetes.io/os").(string); ok && system != "linux" {
		return refuse("UnsupportedPlatform", fmt.Errorf("pod resize is only supported on linux nodes, node %q is %q", nameOf(node), system))
	}
	spec := jsonx.Map(r.Object, "spec")
	wanted, room := usage.OfPod(spec, "requests"), usage.Read(node, "status", "allocatable")
	wanted.Add(usage.Read(spec, "overhead"))
	var short []string
	for _, name := range []string{"cpu", "memory"} {
		amount := (*resource.Quantity).Value
		if name == "cpu" {
			amount = (*resource.Quantity).MilliValue
		}
		if want, have := wanted[name], room[name]; want.Cmp(have) > 0 {
			short = append(short, fmt.Sprintf("%s, requested: %d, allocatable: %d", name, amount(&want), amount(&have)))
		}
	}
	if len(short) == 0 {
		return nil
	}
	return refuse("NodeCapacity", fmt.Errorf("node didn't have enough allocatable resources: %s", strings.Join(short, "; ")))
}
