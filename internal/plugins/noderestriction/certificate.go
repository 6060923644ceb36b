package noderestriction

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/status"
	"github.com/coracle-k8s/coracle/internal/object/podrefs"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// podCertificate lets a node request a certificate only for one of its Pods, from a signer that the Pod names.
func (w write) podCertificate(ctx context.Context) error {
	if w.Operation != admission.Create || w.Subresource != "" {
		return fmt.Errorf("unexpected operation %s", w.Operation)
	}
	asked := func(key string) string { return jsonx.String(w.Object, "spec", key) }
	uid := func(o object) string { return jsonx.String(o, "metadata", "uid") }
	podName := w.Namespace + "/" + asked("podName")
	if !w.isOwn(w.Object) {
		return fmt.Errorf("PodCertificateRequest.Spec.NodeName=%q, which is not the requesting node %q", asked("nodeName"), w.node)
	}
	switch node, err := w.get(ctx, "node", admission.Ref{Resource: "nodes", Name: w.node}); {
	case err != nil:
		return stale("while retrieving node %q named in the PodCertificateRequest: %v", w.node, err)
	case uid(node) != asked("nodeUID"):
		return stale("PodCertificateRequest for pod %q names node UID %q, inconsistent with the running node (%q)", podName, asked("nodeUID"), uid(node))
	}
	pod, err := w.getPod(ctx, asked("podName"))
	switch account := jsonx.String(pod, "spec", "serviceAccountName"); {
	case err != nil:
		return stale("while retrieving pod %q named in the PodCertificateRequest: %v", podName, err)
	case uid(pod) != asked("podUID"):
		return stale("PodCertificateRequest for pod %q contains pod UID (%q) which differs from running pod %q", podName, asked("podUID"), uid(pod))
	case !w.isOwn(pod):
		return fmt.Errorf("pod %q is not running on node %q named in the PodCertificateRequest", podName, w.node)
	case podrefs.IsMirror(pod):
		return fmt.Errorf("pod %q is a mirror pod", podName)
	case account != asked("serviceAccountName"):
		return fmt.Errorf("PodCertificateRequest for pod %q contains serviceAccountName (%q) that differs from running pod (%q)",
			podName, asked("serviceAccountName"), account)
	}
	ref := admission.Ref{Resource: "serviceaccounts", Namespace: w.Namespace, Name: asked("serviceAccountName")}
	switch account, err := w.get(ctx, "serviceaccount", ref); {
	case err != nil:
		return stale("while retrieving service account %q named in the PodCertificateRequest: %v", w.Namespace+"/"+ref.Name, err)
	case uid(account) != asked("serviceAccountUID"):
		return stale("PodCertificateRequest for pod %q names service account UID %q, which differs from the running service account (%q)",
			podName, asked("serviceAccountUID"), uid(account))
	}
	for volume := range rule.Of(pod).At("spec", "volumes").Items() {
		if slices.Contains(volume.At("projected", "sources").Strings("podCertificate", "signerName"), asked("signerName")) {
			return nil
		}
	}
	return fmt.Errorf("pod %q does not mount a podCertificate projected volume for signer %q", podName, asked("signerName"))
}

// stale is the 500 for a request that may only be behind the times, so that the node tries again.
func stale(format string, args ...any) error {
	return status.New(http.StatusInternalServerError, metav1.StatusReasonUnknown, fmt.Sprintf(format, args...))
}
