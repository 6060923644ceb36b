package scheduler

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/volume"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// A promise is what has been decided for a claim that waited for its first consumer: a volume,
// or else the node for which one is to be provisioned. Its Pods are bound once the claim is.
type promise struct {
	claim, volume *store.Entry
	node          string
	// users counts its Pods.
	users int
}

func (a *attempt) promiseVolumes(n *node) {
	chosen, _ := a.volumesOn(n)
	for i, c := range a.claims.open {
		p := a.promises[c.entry.Key]
		if p == nil {
			p = &promise{claim: c.entry, volume: chosen[i], node: n.name}
			a.promises[c.entry.Key] = p
			if p.volume != nil {
				a.promises[p.volume.Key] = p
			}
		}
		p.users++
		a.pod.promises = append(a.pod.promises, p)
		a.preparing.Add(c.entry.Key, a.pod)
	}
}

func (s *scheduler) dropPromises(pod *pod) {
	for _, p := range pod.promises {
		s.preparing.Remove(p.claim.Key, pod)
		if p.users--; p.users > 0 {
			continue
		}
		delete(s.promises, p.claim.Key)
		s.announce(claimTopic(p.claim.Key))
		if p.volume != nil {
			delete(s.promises, p.volume.Key)
			if s.volumes.IsFree(p.volume.Key.Name) {
				s.announce(topic{news: volumeChanged})
			}
		}
	}
	pod.promises = nil
}

func (s *scheduler) observeClaim(key storage.Key) {
	s.announce(claimTopic(key))
	for p := range s.preparing[key] {
		s.queue.Add(p.entry.Key)
	}
}

func (s *scheduler) observeVolume(c store.Change) {
	s.volumes.Observe(c)
	key := control.KeyOf(c)
	s.announce(topic{volumeChanged, key.Name})
	if s.volumes.IsFree(key.Name) {
		s.announce(topic{news: volumeChanged})
	} else if v := volume.Volume(c.After); v != nil && v.Spec.ClaimRef != nil {
		s.observeClaim(volume.ClaimKey(v.Spec.ClaimRef))
	}
	if p := s.promises[key]; p != nil {
		s.observeClaim(p.claim.Key)
	}
}

// stillPossible reports whether a Pod can be bound to the node that it was given, now or once its claims are.
func (s *scheduler) stillPossible(snapshot *store.Snapshot, pod *pod) bool {
	return pod.node.Node != nil && !slices.ContainsFunc(pod.promises, func(p *promise) bool { return p.broken(snapshot, pod.node) })
}

func (p *promise) broken(snapshot *store.Snapshot, n *node) bool {
	e := snapshot.Get(p.claim.Key)
	if e == nil || e.UID() != p.claim.UID() || e.Terminating() {
		return true
	}
	claim := volume.Claim(e)
	if volume.IsBound(claim) {
		v := volume.Volume(snapshot.Get(volume.Key(claim.Spec.VolumeName)))
		return v == nil || !reaches(n, v)
	}
	if p.volume == nil {
		// A provisioner takes the annotation away to ask for another node.
		return claim.Annotations[volume.SelectedNode] != p.node && e.Revision != p.claim.Revision
	}
	current := snapshot.Get(p.volume.Key)
	return current == nil || current.Revision != p.volume.Revision && !volume.IsFor(volume.Volume(current), claim)
}

func claimsBound(snapshot *store.Snapshot, pod *pod) bool {
	return !slices.ContainsFunc(pod.promises, func(p *promise) bool { return !volume.IsBound(volume.Claim(snapshot.Get(p.claim.Key))) })
}

// prepareVolumes returns the action that writes a Pod's promises, none of which is broken, or nil if they have been written.
func (s *scheduler) prepareVolumes(snapshot *store.Snapshot, pod *pod) control.Action {
	var writes []control.Action
	for _, p := range pod.promises {
		claim := volume.Claim(snapshot.Get(p.claim.Key))
		switch {
		case volume.IsBound(claim):
		case p.volume == nil && claim.Annotations[volume.SelectedNode] == "":
			writes = append(writes, s.Edit(p.claim, func(object kind.Object) {
				jsonx.Set(object, p.node, "metadata", "annotations", volume.SelectedNode)
			}))
		case p.volume != nil && volume.Volume(snapshot.Get(p.volume.Key)).Spec.ClaimRef == nil:
			writes = append(writes, s.Edit(p.volume, func(object kind.Object) { volume.Reserve(object, p.claim) }))
		}
	}
	if writes == nil {
		return nil
	}
	entry := pod.entry
	return func(ctx context.Context) error {
		err := cmp.Or(control.All(ctx, writes)...)
		if err == nil || control.LostRace(err) {
			return err
		}
		message := fmt.Sprintf(`running PreBind plugin "VolumeBinding": %v`, err)
		return errors.Join(err, s.markUnscheduled(ctx, entry, corev1.PodReasonSchedulerError, message, workload.Pod(entry).Status.NominatedNodeName))
	}
}
