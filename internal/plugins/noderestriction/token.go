package noderestriction

import (
	"context"
	"errors"
	"fmt"
	"slices"

	utilerrors "k8s.io/apimachinery/pkg/util/errors"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/podrefs"
)

// token lets a node request only tokens that are bound to one of its Pods.
func (w write) token(ctx context.Context) error {
	if w.Subresource != "token" {
		return nil
	}
	ref := jsonx.Map(w.Object, "spec", "boundObjectRef")
	name, uid := jsonx.String(ref, "name"), jsonx.String(ref, "uid")
	if ref["apiVersion"] != "v1" || ref["kind"] != "Pod" || name == "" {
		return errors.New("node requested token not bound to a pod")
	}
	if uid == "" {
		return errors.New("node requested token with a pod binding without a uid")
	}
	pod, err := w.getPod(ctx, name)
	if err != nil {
		return err
	}
	if uid != jsonx.String(pod, "metadata", "uid") {
		return fmt.Errorf("the UID in the bound object reference (%s) does not match the UID in record. "+
			"The object might have been deleted and then recreated", uid)
	}
	if !w.isOwn(pod) {
		return errors.New("node requested token bound to a pod scheduled on a different node")
	}
	switch audiences := jsonx.Strings(w.Object, "spec", "audiences"); len(audiences) {
	case 0:
		return w.checkAudience(ctx, pod, "")
	case 1:
		return w.checkAudience(ctx, pod, audiences[0])
	}
	return errors.New("node may only request 0 or 1 audiences")
}

// checkAudience wants an audience to be one that the Pod's volumes need, or one that the node has been granted.
func (w write) checkAudience(ctx context.Context, pod object, audience string) error {
	var errs []error
	for _, volume := range jsonx.Maps(pod, "spec", "volumes") {
		requests, err := w.tokenRequests(ctx, pod, volume)
		if slices.ContainsFunc(requests, func(request object) bool { return jsonx.String(request, "audience") == audience }) {
			return nil
		}
		errs = append(errs, err)
	}
	if err := utilerrors.NewAggregate(errs); err != nil {
		return fmt.Errorf("error validating audience %q: %w", audience, err)
	}
	decision, err := w.Client.Authorize(ctx, &auth.Request{
		User: w.User, Verb: "request-serviceaccounts-token-audience", Version: "v1", Resource: audience, Namespace: w.Namespace, Name: w.Name,
	})
	switch {
	case decision.Verdict == auth.Allow:
		return nil
	case err != nil:
		return fmt.Errorf("audience %q not found in pod spec volume, error authorizing %s to request tokens for this audience: %w", audience, w.User.Name, err)
	}
	return fmt.Errorf("audience %q not found in pod spec volume, %s is not authorized to request tokens for this audience", audience, w.User.Name)
}

// tokenRequests returns the tokens that a volume projects, or that its CSI driver asks for. Each has an audience.
func (w write) tokenRequests(ctx context.Context, pod, volume object) (requests []object, err error) {
	for _, source := range jsonx.Maps(volume, "projected", "sources") {
		if token := jsonx.Map(source, "serviceAccountToken"); token != nil {
			requests = append(requests, token)
		}
	}
	if name := podrefs.VolumeClaim(pod, volume); name != "" {
		if volume, err = w.volumeOfClaim(ctx, name); err != nil {
			return nil, err
		}
	}
	name := driverOf(volume)
	if name == "" {
		return requests, nil
	}
	driver, err := w.get(ctx, "csidriver", admission.Ref{Group: "storage.k8s.io", Resource: "csidrivers", Name: name})
	return jsonx.Maps(driver, "spec", "tokenRequests"), err
}

// volumeOfClaim returns the spec of a claim's PersistentVolume.
func (w write) volumeOfClaim(ctx context.Context, name string) (object, error) {
	claim, err := w.get(ctx, "persistentvolumeclaim", admission.Ref{Resource: "persistentvolumeclaims", Namespace: w.Namespace, Name: name})
	if err != nil {
		return nil, err
	}
	volume, err := w.get(ctx, "persistentvolume", admission.Ref{Resource: "persistentvolumes", Name: jsonx.String(claim, "spec", "volumeName")})
	return jsonx.Map(volume, "spec"), err
}

// driverOf returns the CSI driver that serves a volume's source, or "". Some older sources have moved to drivers.
func driverOf(source object) string {
	for _, moved := range [][2]string{
		{"awsElasticBlockStore", "ebs.csi.aws.com"},
		{"azureDisk", "disk.csi.azure.com"},
		{"azureFile", "file.csi.azure.com"},
		{"cinder", "cinder.csi.openstack.org"},
		{"gcePersistentDisk", "pd.csi.storage.gke.io"},
		{"portworxVolume", "pxd.portworx.com"},
		{"vsphereVolume", "csi.vsphere.vmware.com"},
	} {
		if source[moved[0]] != nil {
			return moved[1]
		}
	}
	return jsonx.String(source, "csi", "driver")
}
