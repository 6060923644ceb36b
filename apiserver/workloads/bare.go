package workloads

import (
	"strings"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/builtin"
)

// bare declares the kinds without their rules.
func bare() []kind.Kind {
	var kinds []kind.Kind
	for _, line := range []string{
		"v1 Pod pods po nsard", "v1 PodTemplate podtemplates - nr", "v1 ReplicationController replicationcontrollers rc nsax",
		"v1 Service services svc nsarg", "v1 Endpoints endpoints ep ng", "v1 Node nodes no sg", "v1 PersistentVolume persistentvolumes pv srg",
		"v1 PersistentVolumeClaim persistentvolumeclaims pvc nsrg", "v1 LimitRange limitranges limits ng", "v1 ResourceQuota resourcequotas quota nsrg",
		"apps/v1 Deployment deployments deploy nsax", "apps/v1 ReplicaSet replicasets rs nsax", "apps/v1 StatefulSet statefulsets sts nsax",
		"apps/v1 DaemonSet daemonsets ds nsa", "apps/v1 ControllerRevision controllerrevisions - ng", "batch/v1 Job jobs - nsa", "batch/v1 CronJob cronjobs cj nsa",
		"autoscaling/v2 HorizontalPodAutoscaler horizontalpodautoscalers hpa nsag", "networking.k8s.io/v1 Ingress ingresses ing ns",
		"networking.k8s.io/v1 IngressClass ingressclasses - -", "networking.k8s.io/v1 NetworkPolicy networkpolicies netpol n",
		"networking.k8s.io/v1 IPAddress ipaddresses ip g", "networking.k8s.io/v1 ServiceCIDR servicecidrs - sg",
		"discovery.k8s.io/v1 EndpointSlice endpointslices - n", "policy/v1 PodDisruptionBudget poddisruptionbudgets pdb ns",
		"storage.k8s.io/v1 StorageClass storageclasses sc rg", "storage.k8s.io/v1 CSIDriver csidrivers - rg", "storage.k8s.io/v1 CSINode csinodes - rg",
		"storage.k8s.io/v1 CSIStorageCapacity csistoragecapacities - ng", "storage.k8s.io/v1 VolumeAttachment volumeattachments - srg",
		"storage.k8s.io/v1 VolumeAttributesClass volumeattributesclasses vac rg", "scheduling.k8s.io/v1 PriorityClass priorityclasses pc -",
		"node.k8s.io/v1 RuntimeClass runtimeclasses - g", "resource.k8s.io/v1 DeviceClass deviceclasses - r", "resource.k8s.io/v1 ResourceClaim resourceclaims - nsrg",
		"resource.k8s.io/v1 ResourceClaimTemplate resourceclaimtemplates - nrg", "resource.k8s.io/v1 ResourceSlice resourceslices - r",
	} {
		f := strings.Fields(line)
		has := func(flag string) bool { return strings.Contains(f[4], flag) }
		group, version, ok := strings.Cut(f[0], "/")
		if !ok {
			group, version = "", group
		}
		v := kind.Version{Name: version, Codec: builtin.Codec(f[0], f[1]), Schema: builtin.Schema(f[0], f[1]), Status: has("s")}
		if has("x") {
			v.Scale = &kind.Scale{SpecReplicasPath: ".spec.replicas", StatusReplicasPath: ".status.replicas", SelectorPath: ".spec.selector"}
		}
		k := kind.Kind{Group: group, Name: f[1], Plural: f[2], Namespaced: has("n"), ReturnDeleted: has("r"), NoGeneration: has("g"), UnconditionalUpdate: true, Versions: []kind.Version{v}}
		if f[3] != "-" {
			k.ShortNames = f[3:4]
		}
		if has("a") {
			k.Categories = []string{"all"}
		}
		kinds = append(kinds, k)
	}
	return kinds
}
