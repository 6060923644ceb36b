package scheduler

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"

	"github.com/coracle-k8s/coracle/internal/controllers/volume"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// claimNeeds are what a Pod's claims ask of a node.
type claimNeeds struct {
	// exclusive are the claims with the mode ReadWriteOncePod.
	exclusive []storage.Key
	// bound are the volumes of the bound claims.
	bound []*corev1.PersistentVolume
	// open are the claims that wait for their first consumer, the smallest first.
	open []openClaim
}

type openClaim struct {
	entry *store.Entry
	class *storagev1.StorageClass
	// selected is the node for which its volume is being provisioned, if any.
	selected string
	// candidates are the volumes that it could be bound to, the best first.
	candidates []*store.Entry
}

// prepareClaims returns what keeps the Pod from every node, if anything.
func (a *attempt) prepareClaims() (obstacle string) {
	for _, key := range a.pod.claims {
		a.listen(claimInUse|volumes, claimTopic(key))
	}
	var claims []*store.Entry
	for i := range a.pod.Spec.Volumes {
		v := &a.pod.Spec.Volumes[i]
		if name := workload.ClaimName(a.pod.Pod, v); name != "" {
			e := a.snapshot.Get(storage.Key{Resource: workload.Claims, Namespace: a.pod.Namespace, Name: name})
			if obstacle = a.unusable(e, name, v.Ephemeral != nil); obstacle != "" {
				return obstacle
			}
			if !slices.Contains(claims, e) {
				claims = append(claims, e)
			}
		}
	}
	for _, e := range claims {
		claim := volume.Claim(e)
		if slices.Contains(claim.Spec.AccessModes, corev1.ReadWriteOncePod) {
			a.claims.exclusive = append(a.claims.exclusive, e.Key)
		}
		class := volume.Class(a.snapshot, volume.ClassOfClaim(claim))
		switch {
		case volume.IsBound(claim):
			a.listen(volumes, topic{volumeChanged, claim.Spec.VolumeName})
			bound := volume.Volume(a.snapshot.Get(volume.Key(claim.Spec.VolumeName)))
			if bound == nil {
				obstacle = fmt.Sprintf("persistentvolume %q not found", claim.Spec.VolumeName)
			}
			a.claims.bound = append(a.claims.bound, bound)
		case volume.WaitsForConsumer(class) && claim.Spec.VolumeName == "":
			a.listen(volumes, topic{news: volumeChanged}, topic{news: classChanged})
			a.claims.open = append(a.claims.open, a.openClaim(e, class))
		default:
			a.listen(volumes, topic{news: classChanged})
			return "pod has unbound immediate PersistentVolumeClaims"
		}
	}
	slices.SortStableFunc(a.claims.open, func(x, y openClaim) int {
		return volume.Requested(volume.Claim(x.entry)).Cmp(*volume.Requested(volume.Claim(y.entry)))
	})
	return obstacle
}

// unusable says why the Pod cannot use a claim, which may be nil, on any node.
func (a *attempt) unusable(e *store.Entry, name string, ephemeral bool) string {
	switch claim := volume.Claim(e); {
	case e == nil && ephemeral:
		return fmt.Sprintf("waiting for ephemeral volume controller to create the persistentvolumeclaim %q", name)
	case e == nil:
		return fmt.Sprintf("persistentvolumeclaim %q not found", name)
	case claim.Status.Phase == corev1.ClaimLost:
		return fmt.Sprintf("persistentvolumeclaim %q bound to non-existent persistentvolume %q", name, claim.Spec.VolumeName)
	case e.Terminating():
		return fmt.Sprintf("persistentvolumeclaim %q is being deleted", name)
	case ephemeral:
		if err := volume.CheckOwner(e, a.pod.entry); err != nil {
			return err.Error()
		}
	}
	return ""
}

func (a *attempt) openClaim(e *store.Entry, class *storagev1.StorageClass) openClaim {
	c := openClaim{entry: e, class: class, selected: volume.Claim(e).Annotations[volume.SelectedNode]}
	switch promised := a.promises[e.Key]; {
	case promised != nil && promised.volume != nil:
		c.candidates = []*store.Entry{promised.volume}
	case promised != nil:
		c.selected = cmp.Or(c.selected, promised.node)
	case c.selected == "":
		c.candidates = slices.DeleteFunc(a.volumes.Candidates(e), func(v *store.Entry) bool { return a.promises[v.Key] != nil })
	}
	return c
}

func (a *attempt) checkClaims(n *node) verdict {
	if len(a.pod.claims) == 0 {
		return verdict{}
	}
	if slices.ContainsFunc(a.claims.exclusive, func(key storage.Key) bool { return a.claimUsers[key] > 0 }) {
		return a.refuse(claimInUse, curable, "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by another pod")
	}
	var reasons []string
	if slices.ContainsFunc(a.claims.bound, func(v *corev1.PersistentVolume) bool { return !reaches(n, v) }) {
		reasons = append(reasons, "node(s) didn't match PersistentVolume's node affinity")
	}
	if _, ok := a.volumesOn(n); !ok {
		reasons = append(reasons, "node(s) didn't find available persistent volumes to bind")
	}
	if reasons == nil && slices.ContainsFunc(a.claims.bound, func(v *corev1.PersistentVolume) bool { return !inZone(n, v) }) {
		reasons = append(reasons, "node(s) had no available volume zone")
	}
	if reasons != nil {
		return a.refuse(volumes, final, reasons...)
	}
	return verdict{}
}

// volumesOn returns a volume for each open claim, or nil where one is to be provisioned. It reports whether all can be had on a node.
func (a *attempt) volumesOn(n *node) (chosen []*store.Entry, ok bool) {
	for _, c := range a.claims.open {
		i := slices.IndexFunc(c.candidates, func(v *store.Entry) bool { return reaches(n, volume.Volume(v)) && !slices.Contains(chosen, v) })
		switch {
		case i >= 0:
			chosen = append(chosen, c.candidates[i])
		case c.selected != "" && c.selected != n.name, !provisions(c.class, n):
			return nil, false
		case a.promises[c.entry.Key] != nil && c.selected == "":
			return nil, false // it has been promised a volume that is elsewhere
		default:
			chosen = append(chosen, nil)
		}
	}
	return chosen, true
}

func reaches(n *node, v *corev1.PersistentVolume) bool {
	return v.Spec.NodeAffinity == nil || workload.SelectsNode(v.Spec.NodeAffinity.Required, n.Node)
}

// inZone reports whether a node is in one of the zones and regions that a volume's labels name. A node in none is in all.
func inZone(n *node, v *corev1.PersistentVolume) bool {
	placed, matches := false, true
	for _, keys := range [...][2]string{
		{corev1.LabelTopologyZone, corev1.LabelTopologyZone}, {corev1.LabelFailureDomainBetaZone, corev1.LabelTopologyZone},
		{corev1.LabelTopologyRegion, corev1.LabelTopologyRegion}, {corev1.LabelFailureDomainBetaRegion, corev1.LabelTopologyRegion},
	} {
		own := cmp.Or(n.Labels[keys[0]], n.Labels[keys[1]])
		placed = placed || own != ""
		if wanted := v.Labels[keys[0]]; wanted != "" && !slices.Contains(strings.Split(wanted, "__"), own) {
			matches = false
		}
	}
	return matches || !placed
}

// provisions reports whether a class can make a volume for a node.
func provisions(class *storagev1.StorageClass, n *node) bool {
	return class.Provisioner != volume.NoProvisioner && workload.SelectsNode(volume.AllowedNodes(class), n.Node)
}
