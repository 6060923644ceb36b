package noderestriction

import (
	"context"
	"fmt"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/podrefs"
)

// get words a missing object as the reference's caches do, with the kind's name in lower case.
func (w write) get(ctx context.Context, singular string, ref admission.Ref) (object, error) {
	found, err := w.Client.Get(ctx, ref)
	if apierrors.IsNotFound(err) {
		return nil, apierrors.NewNotFound(schema.GroupResource{Group: ref.Group, Resource: singular}, ref.Name)
	}
	return found, err
}

func (w write) getPod(ctx context.Context, name string) (object, error) {
	return w.get(ctx, "pod", admission.Ref{Resource: "pods", Namespace: w.Namespace, Name: name})
}

func (w write) pod(ctx context.Context) error {
	switch {
	case w.Subresource == "status":
		return w.podStatus()
	case w.Subresource == "eviction":
		pod, err := w.getPod(ctx, w.Name)
		if err == nil && !w.isOwn(pod) {
			return fmt.Errorf("node %s can only evict pods with spec.nodeName set to itself", w.node)
		}
		return err
	case w.Subresource != "":
		return fmt.Errorf("unexpected pod subresource %q, only 'status' and 'eviction' are allowed", w.Subresource)
	case w.Operation == admission.Create:
		return w.mirrorPod(ctx)
	case w.Operation != admission.Delete:
		return fmt.Errorf("unexpected operation %q, node %q can only create and delete mirror pods", w.Operation, w.node)
	case !w.isOwn(w.OldObject):
		return w.refuse("can only delete pods with spec.nodeName set to itself")
	}
	return nil
}

func (w write) podStatus() error {
	switch {
	case !w.isOwn(w.OldObject):
		return w.refuse("can only update pod status for pods with spec.nodeName set to itself")
	case w.changes("metadata", "labels"):
		return w.refuse("cannot update labels through pod status")
	case w.changes("status", "resourceClaimStatuses"):
		return w.refuse("cannot update resource claim statues") // the reference's spelling
	case w.changes("status", "extendedResourceClaimStatus"):
		return w.refuse("cannot update extended resource claim status")
	}
	return nil
}

func (w write) mirrorPod(ctx context.Context) error {
	owners := jsonx.Maps(w.Object, "metadata", "ownerReferences")
	switch {
	case !podrefs.IsMirror(w.Object):
		return fmt.Errorf("pod does not have %q annotation, node %q can only create mirror pods", podrefs.MirrorAnnotation, w.node)
	case !w.isOwn(w.Object):
		return w.refuse("can only create pods with spec.nodeName set to itself")
	case len(owners) > 1:
		return w.refuse("can only create pods with a single owner reference set to itself")
	case len(owners) == 0 || owners[0]["apiVersion"] != "v1" || owners[0]["kind"] != "Node" || owners[0]["name"] != w.node:
		return w.refuse("can only create pods with an owner reference set to itself")
	case !jsonx.Bool(owners[0], "controller"):
		return w.refuse("can only create pods with a controller owner reference set to itself")
	case jsonx.Bool(owners[0], "blockOwnerDeletion"):
		return w.refuse("must not set blockOwnerDeletion on an owner reference")
	}
	node, err := w.get(ctx, "node", admission.Ref{Resource: "nodes", Name: w.node})
	if err != nil {
		return err
	}
	if claimed, actual := jsonx.String(owners[0], "uid"), jsonx.String(node, "metadata", "uid"); claimed != actual {
		return fmt.Errorf("node %s UID mismatch: expected %s got %s", w.node, claimed, actual)
	}
	if what := firstReference(w.Object); what != "" {
		return w.refuse("can not create pods that reference %s", what)
	}
	return nil
}

// firstReference names a resource of which a Pod needs an object, or returns "".
func firstReference(pod object) string {
	switch {
	case jsonx.String(pod, "spec", "serviceAccountName") != "":
		return "serviceaccounts"
	case len(podrefs.Secrets(pod)) > 0:
		return "secrets"
	case len(podrefs.ConfigMaps(pod)) > 0:
		return "configmaps"
	case len(jsonx.List(pod, "spec", "resourceClaims")) > 0:
		return "resourceclaims"
	}
	inVolume := map[string]string{
		"configMap":             "configmaps (via configmap volumes)",
		"secret":                "secrets (via secret volumes)",
		"csi":                   "csidrivers (via CSI volumes)",
		"glusterfs":             "endpoints (via glusterFS volumes)",
		"persistentVolumeClaim": "persistentvolumeclaims",
		"ephemeral":             "persistentvolumeclaims (via ephemeral volumes)",
		"azureFile":             "secrets (via azureFile volumes)",
	}
	inProjection := map[string]string{
		"configMap":           "configmaps (via projected volumes)",
		"secret":              "secrets (via projected volumes)",
		"serviceAccountToken": "serviceaccounts (via projected volumes)",
		"clusterTrustBundle":  "clustertrustbundles",
		"podCertificate":      "podcertificates",
	}
	for _, volume := range jsonx.Maps(pod, "spec", "volumes") {
		if what := referenceOf(volume, inVolume); what != "" {
			return what
		}
		for _, source := range jsonx.Maps(volume, "projected", "sources") {
			if what := referenceOf(source, inProjection); what != "" {
				return what
			}
		}
	}
	return ""
}

// referenceOf returns the words for the first field of a source that has any.
func referenceOf(source object, words map[string]string) string {
	for _, key := range slices.Sorted(maps.Keys(source)) {
		if words[key] != "" {
			return words[key]
		}
	}
	return ""
}
