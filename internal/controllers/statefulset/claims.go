package statefulset

import (
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// The controller never deletes a claim. It follows the retention policy by making the
// set or a Pod the claim's owner, so that the garbage collector deletes it with them.

func claimName(template, pod string) string { return template + "-" + pod }

// claimsOf returns a Pod's claims in the order of the templates, with nil for those that are missing.
func (p *plan) claimsOf(pod string) (claims []*store.Entry) {
	for _, template := range p.set.Spec.VolumeClaimTemplates {
		claims = append(claims, p.lookUp(workload.Claims, claimName(template.Name, pod)))
	}
	return claims
}

// retention reports whether claims are deleted with the set, and with a Pod that is scaled away.
func (p *plan) retention() (withSet, withPod bool) {
	policy := p.set.Spec.PersistentVolumeClaimRetentionPolicy
	if policy == nil {
		return false, false
	}
	return policy.WhenDeleted == appsv1.DeletePersistentVolumeClaimRetentionPolicyType, policy.WhenScaled == appsv1.DeletePersistentVolumeClaimRetentionPolicyType
}

// hasDoomedClaim reports whether a Pod that is missing has a claim which the garbage collector is about to delete.
func (p *plan) hasDoomedClaim(pod string) bool {
	_, withPod := p.retention()
	return withPod && slices.ContainsFunc(p.claimsOf(pod), func(claim *store.Entry) bool {
		return claim != nil && slices.ContainsFunc(claim.Owners(), func(o store.Owner) bool { return o.Kind == "Pod" && o.Name == pod })
	})
}

// replaceClaims returns the action that makes the claims for which a pending Pod waits, or nil.
func (p *plan) replaceClaims(m member) control.Action {
	if m.Status.Phase != corev1.PodPending || m.entry.Terminating() || !slices.Contains(p.claimsOf(m.Name), nil) {
		return nil
	}
	return p.createClaims(m.Name)
}

// createClaims returns the action that makes a Pod's missing claims. It fails if one is being deleted.
func (p *plan) createClaims(pod string) control.Action {
	return func(ctx context.Context) error {
		for i, claim := range p.claimsOf(pod) {
			if claim == nil {
				if err := p.createClaim(ctx, i, pod); err != nil {
					return err
				}
			} else if claim.Terminating() {
				return fmt.Errorf("pvc %s is being deleted", claim.Key.Name)
			}
		}
		return nil
	}
}

func (p *plan) createClaim(ctx context.Context, template int, pod string) error {
	name := claimName(p.set.Spec.VolumeClaimTemplates[template].Name, pod)
	claim := jsonx.Maps(workload.Field(p.entry, "spec"), "volumeClaimTemplates")[template]
	meta := jsonx.Ensure(claim, "metadata")
	meta["name"], meta["namespace"] = name, p.set.Namespace
	for label, value := range p.set.Spec.Selector.MatchLabels {
		jsonx.Set(meta, value, "labels", label)
	}
	if withSet, _ := p.retention(); withSet && meta["ownerReferences"] == nil {
		meta["ownerReferences"] = []any{workload.JSON(workload.ControllerRef(p.entry))}
	}
	_, err := p.Create(ctx, workload.Claims, p.set.Namespace, kind.Object{"metadata": meta, "spec": claim["spec"]})
	done := workload.Event{Reason: "SuccessfulCreate", Message: fmt.Sprintf("create Claim %s Pod %s in StatefulSet %s success", name, pod, p.set.Name)}
	refused := workload.Warning("FailedCreate", "create Claim %s for Pod %s in StatefulSet %s failed error", name, pod, p.set.Name)
	if p.RecordOutcome(ctx, p.entry, err, done, refused) != nil {
		return fmt.Errorf("failed to create PVC %s: %w", name, err)
	}
	return nil
}

// assignClaims returns the action that gives a Pod's claims the owner which the policy asks for, or nil if they have it.
func (p *plan) assignClaims(m member, ordinal int64) control.Action {
	var owner *store.Entry
	switch withSet, withPod := p.retention(); {
	case withPod && !p.wanted(ordinal):
		owner = m.entry
	case withSet:
		owner = p.entry
	}
	var steps []control.Action
	for _, claim := range p.claimsOf(m.Name) {
		if claim != nil {
			steps = append(steps, p.assignClaim(claim, m, owner))
		}
	}
	return workload.InOrder(steps...)
}

// assignClaim makes the set, the Pod or, if owner is nil, neither of them a claim's controller.
func (p *plan) assignClaim(claim *store.Entry, m member, owner *store.Entry) control.Action {
	ours := func(uid string) bool { return uid == p.entry.UID() || uid == m.entry.UID() }
	var held []store.Owner
	for _, o := range claim.Owners() {
		switch {
		case ours(o.UID):
			held = append(held, o)
		case o.Kind == kindName && o.Name == p.set.Name, o.Kind == "Pod" && o.Name == m.Name:
			return nil // It is of an earlier set or Pod, and the garbage collector decides.
		case o.Controller:
			owner = nil // It is another controller's to delete.
		}
	}
	if owner == nil && held == nil || owner != nil && len(held) == 1 && held[0].UID == owner.UID() && held[0].Controller {
		return nil
	}
	return p.Edit(claim, func(object kind.Object) {
		references := slices.DeleteFunc(jsonx.List(object, "metadata", "ownerReferences"), func(item any) bool {
			reference, _ := item.(kind.Object)
			return ours(jsonx.String(reference, "uid"))
		})
		if owner != nil {
			references = append(references, workload.JSON(workload.ControllerRef(owner)))
		}
		jsonx.Set(object, references, "metadata", "ownerReferences")
	})
}
