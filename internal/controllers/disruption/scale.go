package disruption

import (
	"fmt"
	"math"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// sumScales adds up the replicas of the owners of a budget's Pods, and notes which owners these are.
func (c *controller) sumScales(s *store.Snapshot, budget storage.Key, pods []*store.Entry) (int, error) {
	scales, seen := map[string]int64{}, map[string]bool{"": true}
	c.scales[budget] = scales
	for _, pod := range pods {
		ref := workload.ControllerOf(pod)
		if seen[ref.UID] {
			continue
		}
		seen[ref.UID] = true
		owner, replicas, err := c.scaleOf(s, budget.Namespace, ref)
		if err != nil {
			return 0, err
		}
		if owner == nil {
			return 0, fmt.Errorf("found no controllers for pod %q", pod.Key.Name)
		}
		// The ReplicaSets of a Deployment count once, with its replicas.
		if parent := workload.ControllerOf(owner); owner.Key.Resource == workload.ReplicaSets && parent.Kind == "Deployment" {
			if deployment, wanted, _ := c.scaleOf(s, budget.Namespace, parent); deployment != nil {
				owner, replicas = deployment, wanted
			}
		}
		scales[owner.UID()] = replicas
	}
	var sum int64
	for _, replicas := range scales {
		sum = min(sum+min(max(replicas, 0), math.MaxInt32), math.MaxInt32)
	}
	return int(sum), nil
}

// scaleOf returns an owner, or nil if it is gone, and the replicas that its scale subresource shows.
func (c *controller) scaleOf(s *store.Snapshot, namespace string, ref store.Owner) (*store.Entry, int64, error) {
	named := schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind)
	resource := c.Registry.FindKind(s, named.Group, named.Kind)
	if resource == nil || resource.Version(named.Version) == nil {
		return nil, 0, fmt.Errorf("no matches for kind %q in version %q", ref.Kind, ref.APIVersion)
	}
	scale := resource.Version(named.Version).Scale
	if scale == nil {
		return nil, 0, fmt.Errorf("%s does not implement the scale subresource", resource.GroupResource())
	}
	owner := s.Get(storage.Key{Resource: resource.GroupResource().String(), Namespace: namespace, Name: ref.Name})
	if owner == nil || owner.UID() != ref.UID {
		return nil, 0, nil
	}
	// The version in which it is stored may keep the replicas elsewhere.
	if stored := resource.Version(schema.FromAPIVersionAndKind(workload.TypeOf(owner)).Version); stored != nil && stored.Scale != nil {
		scale = stored.Scale
	}
	path := strings.Split(strings.TrimPrefix(scale.SpecReplicasPath, "."), ".")
	replicas, found := jsonx.Int(workload.Field(owner, path[0]), path[1:]...)
	if !found {
		return nil, 0, fmt.Errorf("the spec replicas field %q does not exist", scale.SpecReplicasPath)
	}
	return owner, replicas, nil
}
