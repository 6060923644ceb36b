// Package noderestriction is the admission plugin that keeps a kubelet's writes to its own node and that node's Pods.
package noderestriction

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/nodeuser"
	"github.com/coracle-k8s/coracle/internal/base/pki"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

type object = map[string]any

// Plugin returns NodeRestriction. It runs in the mutating phase, so it judges what the node sent, and not what webhooks add.
func Plugin() admit.Plugin { return admit.Plugin{Name: "NodeRestriction", Mutate: restrict} }

// A write is one by a node.
type write struct {
	*admit.Request
	node string
}

func restrict(ctx context.Context, r *admit.Request) error {
	node, isNode := nodeuser.Node(r.User.Name, r.User.Groups)
	if !isNode || r.Operation == admission.Connect {
		return nil
	}
	if node == "" {
		return fmt.Errorf("could not determine node from user %q", r.User.Name)
	}
	switch w := (write{r, node}); r.Resource.GroupResource().String() {
	case "nodes":
		return w.ownNode()
	case "pods":
		return w.pod(ctx)
	case "persistentvolumeclaims":
		return w.volumeClaim()
	case "serviceaccounts":
		return w.token(ctx)
	case "leases.coordination.k8s.io":
		if r.Namespace != nodeuser.LeaseNamespace {
			return fmt.Errorf("can only access leases in the %q system namespace", nodeuser.LeaseNamespace)
		}
		return w.namedAfterNode("node lease")
	case "csinodes.storage.k8s.io":
		return w.namedAfterNode("CSINode")
	case "resourceslices.resource.k8s.io":
		return w.resourceSlice()
	case "certificatesigningrequests.certificates.k8s.io":
		return w.certificateRequest()
	case "podcertificaterequests.certificates.k8s.io":
		return w.podCertificate(ctx)
	}
	return nil
}

// refuse returns an error that begins with the node's name.
func (w write) refuse(format string, args ...any) error {
	return fmt.Errorf("node %q %s", w.node, fmt.Sprintf(format, args...))
}

func (w write) isOwn(o object) bool { return jsonx.String(o, "spec", "nodeName") == w.node }

func (w write) changes(path ...string) bool {
	return !jsonx.Equal(jsonx.Get(w.Object, path...), jsonx.Get(w.OldObject, path...))
}

func (w write) namedAfterNode(noun string) error {
	if w.Name != w.node {
		return fmt.Errorf("can only access %s with the same name as the requesting node", noun)
	}
	return nil
}

// resourceSlice lets updates pass, as a slice's node cannot change and the authorizer has checked the stored one.
func (w write) resourceSlice() error {
	if w.Operation == admission.Create && !w.isOwn(w.Object) || w.Operation == admission.Delete && !w.isOwn(w.OldObject) {
		return fmt.Errorf("can only %s ResourceSlice with the same NodeName as the requesting node", strings.ToLower(string(w.Operation)))
	}
	return nil
}

func (w write) certificateRequest() error {
	signer := jsonx.String(w.Object, "spec", "signerName")
	if w.Operation != admission.Create || signer != "kubernetes.io/kubelet-serving" && signer != "kubernetes.io/kube-apiserver-client-kubelet" {
		return nil
	}
	request, err := pki.ParseRequest(rule.Of(w.Object).At("spec", "request").Bytes())
	if err != nil {
		return fmt.Errorf("unable to parse csr: %w", err)
	}
	if name := nodeuser.Prefix + w.node; request.Subject.CommonName != name {
		return fmt.Errorf("can only create a node CSR with CN=%s", name)
	}
	return nil
}

// volumeClaim lets a node report on the expansion of a volume, and nothing else.
func (w write) volumeClaim() error {
	if w.Subresource != "status" {
		return errors.New("may only update PVC status")
	}
	free := []string{
		"metadata.resourceVersion", "metadata.managedFields",
		"status.capacity", "status.conditions", "status.allocatedResources", "status.allocatedResourceStatuses",
	}
	var changed []string
	for _, section := range []string{"metadata", "spec", "status"} {
		for _, key := range changedKeys(jsonx.Map(w.OldObject, section), jsonx.Map(w.Object, section)) {
			if path := section + "." + key; !slices.Contains(free, path) {
				changed = append(changed, path)
			}
		}
	}
	if len(changed) > 0 {
		return w.refuse("is not allowed to update fields other than status.quantity and status.conditions: %s", strings.Join(changed, ", "))
	}
	return nil
}

// changedKeys returns, in order, those that were added, removed or given another value.
func changedKeys(before, after object) []string {
	both := object{}
	maps.Copy(both, before)
	maps.Copy(both, after)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(both)), func(key string) bool { return jsonx.Equal(before[key], after[key]) })
}
