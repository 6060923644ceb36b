package podspec

import "github.com/coracle-k8s/coracle/internal/object/rule"

// laterShapes is [shapes] since 1.35. Some types have gained fields, and a few have theirs in another order.
func laterShapes(name string) rule.Shape {
	before := shapes(name)
	switch name {
	case "ClusterTrustBundleProjection":
		return `Name SignerName LabelSelector:LabelSelector Optional Path="" User`
	case "ConfigMapVolumeSource", "DownwardAPIVolumeSource", "ProjectedVolumeSource", "SecretVolumeSource":
		return before + ` DefaultUser`
	case "DownwardAPIVolumeFile", "KeyToPath", "ServiceAccountTokenProjection":
		return before + ` User`
	case "EmptyDirVolumeSource", "GRPCAction":
		return before + ` Mode`
	case "HTTPGetAction":
		return before + ` Protocol`
	case "ImageVolumeSource":
		return `Reference="" PullPolicy=""`
	case "PersistentVolumeSource":
		return before.Moved("FlexVolume", "Flocker").Moved("Quobyte", "VsphereVolume")
	case "PodCertificateProjection":
		return `SignerName="" KeyType="" MaxExpirationSeconds CredentialBundlePath="" KeyPath="" CertificateChainPath="" UserAnnotations* User`
	case "PodSecurityContext":
		return `SELinuxOptions:SELinuxOptions WindowsOptions:WindowsSecurityContextOptions RunAsUser RunAsGroup RunAsNonRoot SupplementalGroups
			SupplementalGroupsPolicy FSGroup Sysctls:Sysctl FSGroupChangePolicy SeccompProfile:SeccompProfile AppArmorProfile:AppArmorProfile
			SELinuxChangePolicy`
	case "PodSpec":
		return `Volumes:Volume InitContainers:Container Containers:Container EphemeralContainers:EphemeralContainer RestartPolicy
			TerminationGracePeriodSeconds ActiveDeadlineSeconds DNSPolicy NodeSelector* ServiceAccountName="" DeprecatedServiceAccount@serviceAccount=""
			AutomountServiceAccountToken NodeName="" HostNetwork=false HostPID=false HostIPC=false ShareProcessNamespace
			SecurityContext:PodSecurityContext ImagePullSecrets:LocalObjectReference Hostname="" Subdomain="" Affinity:Affinity SchedulerName
			Tolerations:Toleration HostAliases:HostAlias PriorityClassName="" Priority DNSConfig:PodDNSConfig ReadinessGates:PodReadinessGate
			RuntimeClassName EnableServiceLinks PreemptionPolicy Overhead* TopologySpreadConstraints:TopologySpreadConstraint SetHostnameAsFQDN
			OS:PodOS HostUsers SchedulingGates:PodSchedulingGate ResourceClaims:PodResourceClaim Resources:ResourceRequirements HostnameOverride
			SchedulingGroup EvictionResponders`
	case "Volume":
		return before.Moved("Quobyte", "VsphereVolume") + `:ImageVolumeSource` // for the last field
	case "VolumeMount":
		return before + ` BindMountOptions`
	case "VolumeProjection":
		return `Secret:SecretProjection DownwardAPI:DownwardAPIProjection ConfigMap:ConfigMapProjection ServiceAccountToken:ServiceAccountTokenProjection
			ClusterTrustBundle:ClusterTrustBundleProjection PodCertificate:PodCertificateProjection`
	}
	return before
}
