package quota

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/object/usage"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// A charge is what one write would add to one quota.
type charge struct {
	quota object
	names []string // of the quota's limits on the write's resource
	adds  usage.List
}

// admit refuses a write that would exceed a quota, now or at its commit.
func (k *keeper) admit(ctx context.Context, r *admit.Request) error {
	s := k.Store.Snapshot()
	if r.Namespace == "" || r.Object == nil || r.Subresource != "" && r.Subresource != "resize" || s.Count(quotas) == 0 {
		return nil
	}
	resource := r.Resource.GroupResource().String()
	charges, err := k.chargesOf(s, r, resource)
	if err != nil {
		return err
	}
	var counted, reported []charge
	for _, c := range charges {
		if k.counts(c.quota) {
			counted = append(counted, c)
			continue
		}
		if err := c.fitsStatus(c.quota); err != nil {
			return err
		}
		reported = append(reported, c)
	}
	if len(counted) > 0 {
		scope := storage.Key{Resource: k.Registry.FindStored(s, resource).Stored, Namespace: r.Namespace}
		if err := r.Require(scope, func() error { return k.fitCount(counted, resource) }); err != nil {
			return err
		}
	}
	for _, c := range reported {
		if r.Stores {
			if _, err := k.Client.Update(ctx, refOf(c.quota), c.book); err != nil {
				return err
			}
		}
	}
	return nil
}

// fitCount refuses charges for which the stored objects leave no room.
func (k *keeper) fitCount(charges []charge, resource string) error {
	for _, c := range charges {
		used, err := k.used(c.quota, resource)
		if err == nil {
			err = c.fits(used, usage.Read(c.quota, "spec", "hard"))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (k *keeper) chargesOf(s *store.Snapshot, r *admit.Request, resource string) (charges []charge, err error) {
	if k.Registry.FindStored(s, resource) == nil {
		return nil, nil
	}
	footprints := sync.OnceValues(func() (after, before *footprint) {
		return footprintOf(resource, r.Object), footprintOf(resource, r.OldObject)
	})
	for entry := range s.Range(quotas, r.Namespace, storage.Key{}) {
		c := charge{adds: usage.List{}}
		if c.quota, err = decoded(entry); err != nil {
			return nil, err
		}
		hard := jsonx.Map(c.quota, "status", "hard")
		if k.counts(c.quota) {
			hard = jsonx.Map(c.quota, "spec", "hard")
		}
		c.names = slices.DeleteFunc(slices.Sorted(maps.Keys(hard)), func(name string) bool { return resourceOf(name) != resource })
		if len(c.names) == 0 {
			continue
		}
		after, before := footprints()
		if !after.scopes.in(c.quota) {
			continue
		}
		if missing := unspecified(r.Object, c.names); resource == pods && r.OldObject == nil && missing != "" {
			return nil, fmt.Errorf("failed quota: %s: must specify %s", entry.Key.Name, missing)
		}
		for _, name := range c.names {
			more := after.uses[name].DeepCopy()
			if r.OldObject != nil && before.scopes.in(c.quota) {
				more.Sub(before.uses[name])
			}
			if more.Sign() > 0 {
				c.adds[name] = more
			}
		}
		if len(c.adds) > 0 {
			charges = append(charges, c)
		}
	}
	return charges, nil
}

// unspecified names the containers that leave open the CPU or memory which a quota limits.
func unspecified(pod object, names []string) string {
	var missing []string
	for _, name := range names {
		side, resource, ok := strings.Cut(name, ".")
		if !ok {
			side, resource = "requests", name
		}
		if resource != "cpu" && resource != "memory" || len(jsonx.Map(pod, "spec", "resources")) > 0 {
			continue
		}
		var containers []string
		for _, c := range slices.Concat(jsonx.Maps(pod, "spec", "containers"), jsonx.Maps(pod, "spec", "initContainers")) {
			if jsonx.Get(c, "resources", side, resource) == nil {
				containers = append(containers, jsonx.String(c, "name"))
			}
		}
		slices.Sort(containers)
		if containers != nil {
			missing = append(missing, name+" for: "+strings.Join(containers, ","))
		}
	}
	return strings.Join(missing, "; ")
}

func (c charge) fits(used, hard usage.List) error {
	total := usage.List{}
	total.Add(used)
	total.Add(c.adds)
	exceeded := slices.DeleteFunc(c.adds.Names(), func(name string) bool {
		sum := total[name]
		limit, limited := hard[name]
		return !limited || sum.Cmp(limit) <= 0
	})
	if len(exceeded) == 0 {
		return nil
	}
	show := func(list usage.List) string {
		texts := make([]string, len(exceeded))
		for i, name := range exceeded {
			texts[i] = name + "=" + list.Text(name)
		}
		return strings.Join(texts, ",")
	}
	return fmt.Errorf("exceeded quota: %s, requested: %s, used: %s, limited: %s", refOf(c.quota).Name, show(c.adds), show(used), show(hard))
}

func (c charge) fitsStatus(quota object) error {
	used := usage.Read(quota, "status", "used")
	for _, name := range c.names {
		if _, known := used[name]; !known {
			return fmt.Errorf("status unknown for quota: %s, resources: %s", refOf(quota).Name, strings.Join(c.names, ","))
		}
	}
	return c.fits(used, usage.Read(quota, "status", "hard"))
}

// book adds the charge to the latest status of its quota.
func (c charge) book(quota object) error {
	if err := c.fitsStatus(quota); err != nil {
		return err
	}
	used := usage.Read(quota, "status", "used")
	used.Add(c.adds)
	jsonx.Set(quota, used.Value(), "status", "used")
	return nil
}
