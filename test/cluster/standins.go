package main

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"
)

// standIns does on the oracle what needs a machine: it is every node's kubelet, and the provisioner of the class "standard".
// It looks at an object whenever that has changed, and takes one step.
type standIns struct {
	*cluster
	slots     chan struct{}
	addresses atomic.Int32

	mu sync.Mutex // guards again
	// again has the paths that are being looked at, and whether each has changed since.
	again map[string]bool
}

func startStandIns(c *cluster) {
	s := &standIns{cluster: c, slots: make(chan struct{}, 32), again: map[string]bool{}}
	c.listen(func(c change) {
		switch kindOf(c.after) {
		case "Pod", "Node", "PersistentVolume", "PersistentVolumeClaim":
			s.wake(pathOf(c.after))
		}
	})
	c.running.Go(func() {
		for sleep(c.ctx, 10*time.Second) == nil {
			for _, node := range c.find(alive) {
				_ = s.renewLease(c.ctx, node) // a node may miss four renewals
			}
		}
	})
}

func (s *standIns) wake(path string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, busy := s.again[path]
	s.again[path] = busy
	if !busy {
		go s.work(path)
	}
}

func (s *standIns) wakeAt(path string, t time.Time) {
	time.AfterFunc(time.Until(t), func() { s.wake(path) })
}

func (s *standIns) work(path string) {
	s.slots <- struct{}{}
	err := s.advance(s.ctx, s.mirror.get(path))
	<-s.slots
	// A refusal means that the object has changed or gone, which the watch will tell.
	if r, refused := errors.AsType[*refusal](err); err != nil && s.ctx.Err() == nil && (!refused || r.code >= 429) {
		s.wakeAt(path, time.Now().Add(200*time.Millisecond))
	}
	s.mu.Lock()
	again := s.again[path]
	delete(s.again, path)
	s.mu.Unlock()
	if again {
		s.wake(path)
	}
}

func (s *standIns) advance(ctx context.Context, o object) error {
	switch kindOf(o) {
	case "Pod":
		return s.advancePod(ctx, o)
	case "Node":
		return s.advanceNode(ctx, o)
	case "PersistentVolumeClaim":
		return s.advanceClaim(ctx, o)
	case "PersistentVolume":
		return s.advanceVolume(ctx, o)
	}
	return nil
}

// writeStatus patches the status of o, unless o has changed.
func (s *standIns) writeStatus(ctx context.Context, o, status object) error {
	patch := object{"metadata": only(child(o, "metadata"), "resourceVersion"), "status": status}
	return s.patch(ctx, pathOf(o)+"/status", "strategic-merge", patch)
}

const (
	standInProvisioner = "standard.coracle.test"
	provisionedBy      = "pv.kubernetes.io/provisioned-by"
)

func (s *standIns) advanceClaim(ctx context.Context, claim object) error {
	if annotation(claim, "volume.kubernetes.io/storage-provisioner") != standInProvisioner || terminating(claim) {
		return nil
	}
	size := only(child(claim, "spec", "resources", "requests"), "storage")
	if volume := text(claim, "spec", "volumeName"); volume != "" {
		if text(claim, "status", "phase") != "Bound" || contains(at(claim, "status", "capacity"), size) {
			return nil
		}
		if err := s.patch(ctx, kindNamed("pv").path("", volume), "merge", object{"spec": object{"capacity": size}}); err != nil {
			return err
		}
		return s.writeStatus(ctx, claim, object{"capacity": size})
	}
	class, err := s.client.get(ctx, kindNamed("StorageClass").path("", text(claim, "spec", "storageClassName")))
	if err != nil || text(class, "volumeBindingMode") != "Immediate" && annotation(claim, "volume.kubernetes.io/selected-node") == "" {
		return err
	}
	name := "pvc-" + uidOf(claim)
	return s.post(ctx, kindNamed("pv").path("", ""), object{
		"metadata": object{"name": name, "annotations": object{provisionedBy: standInProvisioner}},
		"spec": merged(only(child(claim, "spec"), "accessModes", "storageClassName", "volumeMode"), object{
			"capacity": size, "persistentVolumeReclaimPolicy": class["reclaimPolicy"],
			"csi":      object{"driver": standInProvisioner, "volumeHandle": name},
			"claimRef": merged(only(child(claim, "metadata"), "namespace", "name", "uid"), object{"apiVersion": "v1", "kind": kindOf(claim)}),
		}),
	})
}

func (s *standIns) advanceVolume(ctx context.Context, volume object) error {
	if annotation(volume, provisionedBy) != standInProvisioner || terminating(volume) ||
		text(volume, "status", "phase") != "Released" || text(volume, "spec", "persistentVolumeReclaimPolicy") != "Delete" {
		return nil
	}
	return s.delete(ctx, pathOf(volume), nil)
}
