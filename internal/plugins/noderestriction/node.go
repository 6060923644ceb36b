package noderestriction

import (
	"fmt"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// ownNode keeps a node from drawing Pods to itself by its labels or by dropping its taints, and from having itself collected.
func (w write) ownNode() error {
	if w.Name != w.node {
		return w.refuse("is not allowed to modify node %q", w.Name)
	}
	if w.Operation == admission.Delete {
		return nil
	}
	changed := changedKeys(jsonx.Map(w.OldObject, "metadata", "labels"), jsonx.Map(w.Object, "metadata", "labels"))
	reserved := strings.Join(slices.DeleteFunc(changed, kubeletMaySet), ", ")
	setsSource := jsonx.Get(w.Object, "spec", "configSource") != nil && w.changes("spec", "configSource")
	switch creates := w.Operation == admission.Create; {
	case creates && setsSource:
		return w.refuse("is not allowed to create pods with a non-nil configSource")
	case creates && reserved != "":
		return w.refuse("is not allowed to set the following labels: %s", reserved)
	case creates:
		return nil
	case setsSource:
		return w.refuse("is not allowed to update configSource to a new non-nil configSource")
	case w.changes("spec", "taints"):
		return w.refuse("is not allowed to modify taints")
	case w.changes("metadata", "ownerReferences"):
		return w.refuse("is not allowed to modify ownerReferences")
	case reserved != "":
		return fmt.Errorf("is not allowed to modify labels: %s", reserved)
	}
	return nil
}

// kubeletMaySet reports whether a label lies outside Kubernetes' domains, or is one by which a kubelet describes its machine.
func kubeletMaySet(label string) bool {
	switch label {
	case "kubernetes.io/hostname", "kubernetes.io/os", "kubernetes.io/arch",
		"beta.kubernetes.io/os", "beta.kubernetes.io/arch", "beta.kubernetes.io/instance-type",
		"topology.kubernetes.io/zone", "topology.kubernetes.io/region",
		"failure-domain.beta.kubernetes.io/zone", "failure-domain.beta.kubernetes.io/region":
		return true
	}
	prefix, _, qualified := strings.Cut(label, "/")
	under := func(domain string) bool { return qualified && strings.HasSuffix("."+prefix, "."+domain) }
	return under("kubelet.kubernetes.io") || under("node.kubernetes.io") || !under("kubernetes.io") && !under("k8s.io")
}
