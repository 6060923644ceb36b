package pods

import (
	"fmt"
	"math"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
	"github.com/coracle-k8s/coracle/internal/kinds/podspec"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

const mirrorAnnotation = "kubernetes.io/config.mirror"

func validate(specs podspec.Rules, r *kind.Request) field.ErrorList {
	return declare.Check(r, func(pod, old rule.Value) {
		if r.Subresource == "resize" && !resizable(pod, old) {
			return
		}
		validateAnnotations(pod, old)
		if r.Subresource == "status" {
			validateStatus(pod, old)
			return
		}
		if old.Set() {
			pod.At("metadata").ObjectMeta(objectmeta.Subdomain)
			podspec.Annotations(pod.At("metadata", "annotations"), pod.At("spec"))
		}
		specs.Since(old).Pod(pod)
		validateTokens(pod.At("spec"))
		for c := range podspec.Containers(pod.At("spec")) {
			unpadded(c)
		}
		switch {
		case !old.Set():
			validateNew(pod)
		case r.Subresource == "ephemeralcontainers":
			validateEphemeral(pod, old)
		case r.Subresource == "resize":
			validateResize(pod, old)
		default:
			validateUpdate(pod.At("spec"), old.At("spec"))
		}
	})
}

func validateAnnotations(pod, old rule.Value) {
	annotations, before := pod.At("metadata", "annotations"), old.At("metadata", "annotations")
	podspec.Annotations(annotations, pod.At("spec"))
	if !old.Set() {
		return
	}
	podspec.KeepAppArmor(annotations, before)
	mirror := annotations.Entry(mirrorAnnotation)
	if before.Has(mirrorAnnotation) {
		mirror.Frozen(before.At(mirrorAnnotation), "may not remove or update mirror pod annotation")
	} else {
		mirror.Absent("may not add mirror pod annotation")
	}
}

// unpadded refuses spaces around a container's image, which a template may have.
func unpadded(c rule.Value) {
	if image := c.At("image"); strings.TrimSpace(image.Str()) != image.Str() {
		image.Invalid("must not have leading or trailing whitespace")
	}
}

// validateTokens refuses tokens to a pod without a service account.
func validateTokens(spec rule.Value) {
	for volume := range spec.At("volumes").Items() {
		for source := range volume.At("projected", "sources").Items() {
			if !spec.Has("serviceAccountName") {
				source.At("serviceAccountToken").Absent("must not be specified when serviceAccountName is not set")
			}
		}
	}
}

func validateNew(pod rule.Value) {
	spec := pod.At("spec")
	spec.At("ephemeralContainers").Absent("cannot be set on create")
	if spec.Has("schedulingGates") {
		spec.At("nodeName").Absent("cannot be set until all schedulingGates have been cleared")
	}
	podspec.MatchProfiles(pod)
	if name := pod.At("metadata", "name"); len(rule.Label(name.Str())) > 0 {
		name.Warn("this is used in the Pod's hostname, which can result in surprising behavior; a DNS label is recommended: %v", rule.Label(name.Str()))
	}
	podspec.Warn(pod)
}

// withoutEmpties returns a copy of a spec without the empty lists and maps that are kept only to be refused, and are no change.
func withoutEmpties(spec rule.Value) kind.Object {
	plain := jsonx.CloneObject(spec.Map())
	podspec.DropEmpty(jsonx.Map(plain, "resources"), "claims")
	podspec.DropEmpty(jsonx.Map(plain, "securityContext"), "supplementalGroups")
	for _, c := range jsonx.Maps(plain, "ephemeralContainers") {
		podspec.DropEmpty(c, "ports", "resizePolicy")
		podspec.DropEmpty(jsonx.Map(c, "resources"), "limits", "requests", "claims")
	}
	for _, volume := range jsonx.Maps(plain, "volumes") {
		podspec.DropEmpty(jsonx.Map(volume, "ephemeral", "volumeClaimTemplate", "metadata"), "finalizers", "managedFields", "ownerReferences")
	}
	return plain
}

func validateUpdate(spec, old rule.Value) {
	// unchanged is the new spec with each change that is allowed undone.
	unchanged := withoutEmpties(spec)
	for _, list := range []string{"containers", "initContainers"} {
		if spec.At(list).Len() != old.At(list).Len() {
			spec.At(list).Forbidden("pod updates may not add or remove containers")
			return
		}
		for i, c := range jsonx.Maps(unchanged, list) {
			spec.At(list).Item(i).At("image").Need()
			unpadded(spec.At(list).Item(i))
			declare.Keep(c, old.At(list).Item(i).Map(), "image")
		}
	}
	if !validateDeadline(spec.At("activeDeadlineSeconds"), old.At("activeDeadlineSeconds")) {
		return
	}
	keepsTolerations(spec.At("tolerations"), old.At("tolerations"))
	gates := rule.SeenOf(old.At("schedulingGates").Strings("name"))
	for gate := range spec.At("schedulingGates").Items() {
		if name := gate.At("name"); !gates[name.Str()] {
			name.Forbidden(fmt.Sprintf("only deletion is allowed, but found new scheduling gate '%s'", name))
		}
	}
	declare.Keep(unchanged, old.Map(), "activeDeadlineSeconds", "tolerations", "schedulingGates")
	if len(gates) > 0 {
		onlyNarrows(spec, old)
		declare.Keep(unchanged, old.Map(), "nodeSelector")
		if spec.At("affinity").EqualBut(old.At("affinity"), "nodeAffinity") {
			declare.Keep(unchanged, old.Map(), "affinity")
		}
	}
	if !old.Equal(rule.Of(unchanged)) {
		spec.Forbidden("pod updates may not change fields other than `spec.containers[*].image`,`spec.initContainers[*].image`," +
			"`spec.activeDeadlineSeconds`,`spec.tolerations` (only additions to existing tolerations),`spec.terminationGracePeriodSeconds` " +
			"(allow it to be set to 1 if it was previously negative)\n" + rule.Diff(podspec.Show(spec.Release(), old), podspec.Show(spec.Release(), rule.Of(unchanged))))
	}
}

// validateDeadline lets a deadline only come nearer, and reports whether the other checks are to go on.
func validateDeadline(deadline, old rule.Value) bool {
	switch {
	case !deadline.Set() && old.Set():
		deadline.Invalid("must not update from a positive integer to nil value")
	case deadline.Int() < 0 || deadline.Int() > math.MaxInt32:
		deadline.Between(0, math.MaxInt32)
		return false
	case old.Set() && deadline.Int() > old.Int():
		deadline.Invalid("must be less than or equal to previous value")
		return false
	}
	return true
}

func keepsTolerations(tolerations, old rule.Value) {
	identity := func(t rule.Value) string { return string(jsonx.Append(nil, t.Without("tolerationSeconds"))) }
	kept := rule.Seen{}
	for t := range tolerations.Items() {
		kept[identity(t)] = true
	}
	for t := range old.Items() {
		if !kept[identity(t)] {
			tolerations.Forbidden("existing toleration can not be modified except its tolerationSeconds")
			return
		}
	}
	podspec.Tolerations(tolerations) // the reference checks them a second time
}

// onlyNarrows checks that a pod that waits at a gate chooses among the nodes that it allowed before.
func onlyNarrows(spec, old rule.Value) {
	selector := spec.At("nodeSelector")
	for key, value := range old.At("nodeSelector").Entries() {
		if !selector.At(key).Equal(value) {
			selector.Invalid("only additions to spec.nodeSelector are allowed (no mutations or deletions)")
			break
		}
	}
	path := []string{"affinity", "nodeAffinity", podspec.Required, "nodeSelectorTerms"}
	terms, before := spec.At(path...), old.At(path...)
	if before.Given() && terms.Len() != before.Len() {
		terms.Invalid("no additions/deletions to non-empty NodeSelectorTerms list are allowed")
		return
	}
	for i := range before.Len() {
		if term := terms.Item(i); !extends(term, before.Item(i), "matchExpressions") || !extends(term, before.Item(i), "matchFields") {
			podspec.Shown(term, "NodeSelectorTerm").Invalid("only additions are allowed (no mutations or deletions)")
		}
	}
}

// extends reports whether the list at a key starts with what it held before.
func extends(term, old rule.Value, key string) bool {
	list, before := term.At(key).List(), old.At(key)
	return len(list) >= before.Len() && before.Equal(before.With(list[:before.Len()]))
}

func validateEphemeral(pod, old rule.Value) {
	const maxDiffs = 8 // each takes long to make
	if pod.At("metadata", "annotations").Has(mirrorAnnotation) {
		pod.Entry("").Forbidden("static pods do not support ephemeral containers")
		return
	}
	list := pod.At("spec", "ephemeralContainers")
	kept := byName(list.With(withoutEmpties(pod.At("spec"))["ephemeralContainers"]))
	diffs := 0
	for before := range old.At("spec", "ephemeralContainers").Items() {
		switch name := before.At("name").Str(); {
		case !kept[name].Set():
			list.Forbidden(fmt.Sprintf("existing ephemeral containers %q may not be removed\n", name))
		case diffs < maxDiffs && !kept[name].Equal(before):
			diffs++
			list.Forbidden(fmt.Sprintf("existing ephemeral containers %q may not be changed\n%s", name,
				rule.Diff(podspec.ShowAs(list.Release(), before.V, "EphemeralContainer"), podspec.ShowAs(list.Release(), kept[name].V, "EphemeralContainer"))))
		}
	}
}
