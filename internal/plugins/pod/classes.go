package pod

import (
	"context"
	"errors"
	"slices"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/object/usage"
)

// useDefaultClass sets a field of the spec to the newest class that one of the annotations marks.
func useDefaultClass(ctx context.Context, r *admit.Request, field string, classes admission.Ref, annotations ...string) error {
	all, err := list(ctx, r, classes)
	newest := ""
	for _, class := range all {
		marked := slices.ContainsFunc(annotations, func(key string) bool { return jsonx.String(class, "metadata", "annotations", key) == "true" })
		if created := jsonx.String(class, "metadata", "creationTimestamp"); marked && created > newest {
			newest = created
			jsonx.Set(r.Object, nameOf(class), "spec", field)
		}
	}
	return err
}

func defaultIngressClass(ctx context.Context, r *admit.Request) error {
	if jsonx.Get(r.Object, "spec", "ingressClassName") != nil || jsonx.Get(r.Object, "metadata", "annotations", "kubernetes.io/ingress.class") != nil {
		return nil
	}
	return useDefaultClass(ctx, r, "ingressClassName", admission.Ref{Group: "networking.k8s.io", Resource: "ingressclasses"},
		"ingressclass.kubernetes.io/is-default-class")
}

func storageClass(name string) admission.Ref {
	return admission.Ref{Group: "storage.k8s.io", Resource: "storageclasses", Name: name}
}

func defaultStorageClass(ctx context.Context, r *admit.Request) error {
	if _, named := usage.StorageClassOf(r.Object); named {
		return nil
	}
	return useDefaultClass(ctx, r, "storageClassName", storageClass(""),
		"storageclass.kubernetes.io/is-default-class", "storageclass.beta.kubernetes.io/is-default-class")
}

func protectStorage(_ context.Context, r *admit.Request) error {
	finalizer := "kubernetes.io/vac-protection"
	switch r.Resource.Resource {
	case "persistentvolumeclaims":
		finalizer = "kubernetes.io/pvc-protection"
	case "persistentvolumes":
		finalizer = "kubernetes.io/pv-protection"
	}
	if meta := jsonx.Ensure(r.Object, "metadata"); !slices.Contains(jsonx.Strings(meta, "finalizers"), finalizer) {
		appendTo(meta, "finalizers", finalizer)
	}
	return nil
}

func checkResize(ctx context.Context, r *admit.Request) error {
	if r.Operation != admission.Update || r.Subresource != "" {
		return nil
	}
	size := usage.Read(r.Object, "spec", "resources", "requests")["storage"]
	if size.Cmp(usage.Read(r.OldObject, "spec", "resources", "requests")["storage"]) <= 0 {
		return nil
	}
	if jsonx.String(r.OldObject, "status", "phase") != "Bound" {
		return errors.New("Only bound persistent volume claims can be expanded") //nolint:staticcheck // the reference's words
	}
	name, _ := usage.StorageClassOf(r.Object)
	if old, _ := usage.StorageClassOf(r.OldObject); name == old {
		if class, err := r.Client.Get(ctx, storageClass(name)); err == nil && jsonx.Bool(class, "allowVolumeExpansion") {
			return nil
		}
	}
	return errors.New("only dynamically provisioned pvc can be resized and the storageclass that provisions the pvc must support resize")
}
