package podspec

import "github.com/coracle-k8s/coracle/internal/object/rule"

// shapes describes the types in a pod's spec as the reference's errors show them.
func shapes(name string) rule.Shape {
	switch name {
	case "Affinity":
		return `NodeAffinity:NodeAffinity PodAffinity:PodAffinity PodAntiAffinity:PodAntiAffinity`
	case "AppArmorProfile", "SeccompProfile":
		return `Type="" LocalhostProfile`
	case "Capabilities":
		return `Add Drop`
	case "ConfigMapEnvSource", "SecretEnvSource":
		return `Name="" Optional`
	case "ConfigMapKeySelector", "SecretKeySelector":
		return `Name="" Key="" Optional`
	case "Container":
		return `Name="" Image="" Command Args WorkingDir="" Ports:ContainerPort EnvFrom:EnvFromSource Env:EnvVar Resources:ResourceRequirements
			ResizePolicy:ContainerResizePolicy RestartPolicy RestartPolicyRules:ContainerRestartRule VolumeMounts:VolumeMount VolumeDevices:VolumeDevice
			LivenessProbe:Probe ReadinessProbe:Probe StartupProbe:Probe Lifecycle:Lifecycle TerminationMessagePath TerminationMessagePolicy
			ImagePullPolicy SecurityContext:SecurityContext Stdin=false StdinOnce=false TTY=false`
	case "ContainerPort":
		return `Name="" HostPort=0 ContainerPort=0 Protocol HostIP=""`
	case "ContainerResizePolicy":
		return `ResourceName="" RestartPolicy=""`
	case "ContainerRestartRule":
		return `Action="" ExitCodes:ContainerRestartRuleOnExitCodes`
	case "ContainerRestartRuleOnExitCodes":
		return `Operator="" Values`
	case "FileKeySelector":
		return `VolumeName="" Path="" Key="" Optional`
	case "EnvFromSource":
		return `Prefix="" ConfigMapRef:ConfigMapEnvSource SecretRef:SecretEnvSource`
	case "EnvVar":
		return `Name="" Value="" ValueFrom:EnvVarSource`
	case "EnvVarSource":
		return `FieldRef:ObjectFieldSelector ResourceFieldRef:ResourceFieldSelector ConfigMapKeyRef:ConfigMapKeySelector
			SecretKeyRef:SecretKeySelector FileKeyRef:FileKeySelector`
	case "EphemeralContainer":
		return `+:Container TargetContainerName=""`
	case "ExecAction":
		return `Command`
	case "GRPCAction":
		return `Port=0 Service=""`
	case "HTTPGetAction":
		return `Path Port=0 Host="" Scheme HTTPHeaders:HTTPHeader`
	case "HTTPHeader", "Sysctl":
		return `Name="" Value=""`
	case "HostAlias":
		return `IP="" Hostnames`
	case "Lifecycle":
		return `PostStart:LifecycleHandler PreStop:LifecycleHandler StopSignal`
	case "LifecycleHandler":
		return `Exec:ExecAction HTTPGet:HTTPGetAction TCPSocket:TCPSocketAction Sleep:SleepAction`
	case "NodeAffinity":
		return `RequiredDuringSchedulingIgnoredDuringExecution:NodeSelector
			PreferredDuringSchedulingIgnoredDuringExecution:PreferredSchedulingTerm`
	case "PodAffinity", "PodAntiAffinity":
		return `RequiredDuringSchedulingIgnoredDuringExecution:PodAffinityTerm
			PreferredDuringSchedulingIgnoredDuringExecution:WeightedPodAffinityTerm`
	case "PodAffinityTerm":
		return `LabelSelector:LabelSelector Namespaces TopologyKey="" NamespaceSelector:LabelSelector MatchLabelKeys MismatchLabelKeys`
	case "PodDNSConfig":
		return `Nameservers Searches Options:PodDNSConfigOption`
	case "PodDNSConfigOption":
		return `Name="" Value`
	case "PodOS", "PodSchedulingGate":
		return `Name=""`
	case "PodReadinessGate":
		return `ConditionType=""`
	case "PodResourceClaim":
		return `Name="" ResourceClaimName ResourceClaimTemplateName`
	case "PodSecurityContext":
		return `HostNetwork=false HostPID=false HostIPC=false ShareProcessNamespace HostUsers SELinuxOptions:SELinuxOptions
			WindowsOptions:WindowsSecurityContextOptions RunAsUser RunAsGroup RunAsNonRoot SupplementalGroups SupplementalGroupsPolicy FSGroup
			FSGroupChangePolicy Sysctls:Sysctl SeccompProfile:SeccompProfile AppArmorProfile:AppArmorProfile SELinuxChangePolicy`
	case "PodSpec":
		return `Volumes:Volume InitContainers:Container Containers:Container EphemeralContainers:EphemeralContainer RestartPolicy
			TerminationGracePeriodSeconds ActiveDeadlineSeconds DNSPolicy NodeSelector* ServiceAccountName="" AutomountServiceAccountToken
			NodeName="" SecurityContext:PodSecurityContext ImagePullSecrets:LocalObjectReference Hostname="" Subdomain="" SetHostnameAsFQDN
			Affinity:Affinity SchedulerName Tolerations:Toleration HostAliases:HostAlias PriorityClassName="" Priority PreemptionPolicy
			DNSConfig:PodDNSConfig ReadinessGates:PodReadinessGate RuntimeClassName Overhead* EnableServiceLinks
			TopologySpreadConstraints:TopologySpreadConstraint OS:PodOS SchedulingGates:PodSchedulingGate ResourceClaims:PodResourceClaim
			Resources:ResourceRequirements HostnameOverride`
	case "PodTemplateSpec":
		return `+metadata:ObjectMeta Spec:PodSpec`
	case "PreferredSchedulingTerm":
		return `Weight=0 Preference:NodeSelectorTerm`
	case "Probe":
		return `Exec:ExecAction HTTPGet:HTTPGetAction TCPSocket:TCPSocketAction GRPC:GRPCAction InitialDelaySeconds=0 TimeoutSeconds PeriodSeconds
			SuccessThreshold FailureThreshold TerminationGracePeriodSeconds`
	case "ResourceClaim":
		return `Name="" Request=""`
	case "ResourceRequirements":
		return `Limits* Requests* Claims:ResourceClaim`
	case "SELinuxOptions":
		return `User="" Role="" Type="" Level=""`
	case "SecurityContext":
		return `Capabilities:Capabilities Privileged SELinuxOptions:SELinuxOptions WindowsOptions:WindowsSecurityContextOptions RunAsUser
			RunAsGroup RunAsNonRoot ReadOnlyRootFilesystem AllowPrivilegeEscalation ProcMount SeccompProfile:SeccompProfile
			AppArmorProfile:AppArmorProfile`
	case "SleepAction":
		return `Seconds=0`
	case "TCPSocketAction":
		return `Port=0 Host=""`
	case "Toleration":
		return `Key="" Operator="" Value="" Effect="" TolerationSeconds`
	case "TopologySpreadConstraint":
		return `MaxSkew=0 TopologyKey="" WhenUnsatisfiable="" LabelSelector:LabelSelector MinDomains NodeAffinityPolicy NodeTaintsPolicy
			MatchLabelKeys`
	case "VolumeDevice":
		return `Name="" DevicePath=""`
	case "VolumeMount":
		return `Name="" ReadOnly=false RecursiveReadOnly MountPath="" SubPath="" MountPropagation SubPathExpr=""`
	case "WeightedPodAffinityTerm":
		return `Weight=0 PodAffinityTerm:PodAffinityTerm`
	case "WindowsSecurityContextOptions":
		return `GMSACredentialSpecName GMSACredentialSpec RunAsUserName HostProcess`
	}
	return storageShapes(name)
}

// storageShapes describes volumes, claims and the types that they hold.
func storageShapes(name string) rule.Shape {
	switch name {
	case "AWSElasticBlockStoreVolumeSource":
		return `VolumeID="" FSType="" Partition=0 ReadOnly=false`
	case "AzureDiskVolumeSource":
		return `DiskName="" DataDiskURI@diskURI="" CachingMode FSType ReadOnly=false Kind`
	case "AzureFilePersistentVolumeSource":
		return `SecretName="" ShareName="" ReadOnly=false SecretNamespace`
	case "AzureFileVolumeSource":
		return `SecretName="" ShareName="" ReadOnly=false`
	case "CSIPersistentVolumeSource":
		return `Driver="" VolumeHandle="" ReadOnly=false FSType="" VolumeAttributes* ControllerPublishSecretRef:SecretReference
			NodeStageSecretRef:SecretReference NodePublishSecretRef:SecretReference ControllerExpandSecretRef:SecretReference
			NodeExpandSecretRef:SecretReference`
	case "CSIVolumeSource":
		return `Driver="" ReadOnly FSType VolumeAttributes* NodePublishSecretRef:LocalObjectReference`
	case "CephFSPersistentVolumeSource":
		return `Monitors Path="" User="" SecretFile="" SecretRef:SecretReference ReadOnly=false`
	case "CephFSVolumeSource":
		return `Monitors Path="" User="" SecretFile="" SecretRef:LocalObjectReference ReadOnly=false`
	case "CinderPersistentVolumeSource":
		return `VolumeID="" FSType="" ReadOnly=false SecretRef:SecretReference`
	case "CinderVolumeSource":
		return `VolumeID="" FSType="" ReadOnly=false SecretRef:LocalObjectReference`

	case "ConfigMapProjection", "SecretProjection":
		return `Name="" Items:KeyToPath Optional`
	case "ConfigMapVolumeSource":
		return `Name="" Items:KeyToPath DefaultMode Optional`
	case "DownwardAPIProjection":
		return `Items:DownwardAPIVolumeFile`
	case "DownwardAPIVolumeFile":
		return `Path="" FieldRef:ObjectFieldSelector ResourceFieldRef:ResourceFieldSelector Mode`
	case "DownwardAPIVolumeSource":
		return `Items:DownwardAPIVolumeFile DefaultMode`
	case "EmptyDirVolumeSource":
		return `Medium="" SizeLimit`
	case "EphemeralVolumeSource":
		return `VolumeClaimTemplate:PersistentVolumeClaimTemplate`
	case "FCVolumeSource":
		return `TargetWWNs Lun FSType="" ReadOnly=false WWIDs`
	case "FlexPersistentVolumeSource":
		return `Driver="" FSType="" SecretRef:SecretReference ReadOnly=false Options*`
	case "FlexVolumeSource":
		return `Driver="" FSType="" SecretRef:LocalObjectReference ReadOnly=false Options*`
	case "FlockerVolumeSource":
		return `DatasetName="" DatasetUUID=""`
	case "GCEPersistentDiskVolumeSource":
		return `PDName="" FSType="" Partition=0 ReadOnly=false`
	case "GitRepoVolumeSource":
		return `Repository="" Revision="" Directory=""`
	case "GlusterfsPersistentVolumeSource":
		return `EndpointsName@endpoints="" Path="" ReadOnly=false EndpointsNamespace`
	case "GlusterfsVolumeSource":
		return `EndpointsName@endpoints="" Path="" ReadOnly=false`
	case "HostPathVolumeSource":
		return `Path="" Type=""`
	case "ISCSIPersistentVolumeSource":
		return `TargetPortal="" IQN="" Lun=0 ISCSIInterface FSType="" ReadOnly=false Portals DiscoveryCHAPAuth@chapAuthDiscovery=false
			SessionCHAPAuth@chapAuthSession=false SecretRef:SecretReference InitiatorName`
	case "ISCSIVolumeSource":
		return `TargetPortal="" IQN="" Lun=0 ISCSIInterface FSType="" ReadOnly=false Portals DiscoveryCHAPAuth@chapAuthDiscovery=false
			SessionCHAPAuth@chapAuthSession=false SecretRef:LocalObjectReference InitiatorName`
	case "KeyToPath":
		return `Key="" Path="" Mode`
	case "LabelSelector":
		return `matchLabels*? matchExpressions*?`
	case "LocalObjectReference":
		return `Name=""`
	case "LocalVolumeSource":
		return `Path="" FSType`
	case "ManagedFieldsEntry":
		return `manager? operation? apiVersion? time? fieldsType? fieldsV1*? subresource?`
	case "NFSVolumeSource":
		return `Server="" Path="" ReadOnly=false`
	case "NodeSelector":
		return `NodeSelectorTerms:NodeSelectorTerm`
	case "NodeSelectorRequirement":
		return `Key="" Operator="" Values`
	case "NodeSelectorTerm":
		return `MatchExpressions:NodeSelectorRequirement MatchFields:NodeSelectorRequirement`
	case "ObjectFieldSelector":
		return `APIVersion FieldPath=""`
	case "ObjectMeta":
		return `name*? generateName*? namespace*? selfLink*? uid*? resourceVersion*? generation*? creationTimestamp*? deletionTimestamp*?
			deletionGracePeriodSeconds*? labels*? annotations*? ownerReferences:OwnerReference? finalizers*? managedFields:ManagedFieldsEntry?`
	case "ObjectReference":
		return `Kind="" Namespace="" Name="" UID="" APIVersion="" ResourceVersion="" FieldPath=""`
	case "OwnerReference":
		return `apiVersion kind name uid controller? blockOwnerDeletion?`
	case "PersistentVolumeClaim":
		return `+metadata:ObjectMeta Spec:PersistentVolumeClaimSpec Status:PersistentVolumeClaimStatus`
	case "PersistentVolumeClaimStatus":
		return `Phase AccessModes Capacity* Conditions AllocatedResources* AllocatedResourceStatuses* CurrentVolumeAttributesClassName
			ModifyVolumeStatus HealthStatus`
	case "PersistentVolumeClaimSpec":
		return `AccessModes Selector:LabelSelector Resources:VolumeResourceRequirements VolumeName="" StorageClassName VolumeMode
			DataSource:TypedLocalObjectReference DataSourceRef:TypedObjectReference VolumeAttributesClassName`
	case "PersistentVolumeClaimTemplate":
		return `+metadata:ObjectMeta Spec:PersistentVolumeClaimSpec`
	case "PersistentVolumeClaimVolumeSource":
		return `ClaimName="" ReadOnly=false`
	case "PersistentVolumeSource":
		return `GCEPersistentDisk:GCEPersistentDiskVolumeSource AWSElasticBlockStore:AWSElasticBlockStoreVolumeSource
			HostPath:HostPathVolumeSource Glusterfs:GlusterfsPersistentVolumeSource NFS:NFSVolumeSource RBD:RBDPersistentVolumeSource
			Quobyte:QuobyteVolumeSource ISCSI:ISCSIPersistentVolumeSource FlexVolume:FlexPersistentVolumeSource
			Cinder:CinderPersistentVolumeSource CephFS:CephFSPersistentVolumeSource FC:FCVolumeSource Flocker:FlockerVolumeSource
			AzureFile:AzureFilePersistentVolumeSource VsphereVolume:VsphereVirtualDiskVolumeSource AzureDisk:AzureDiskVolumeSource
			PhotonPersistentDisk:PhotonPersistentDiskVolumeSource PortworxVolume:PortworxVolumeSource ScaleIO:ScaleIOPersistentVolumeSource
			Local:LocalVolumeSource StorageOS:StorageOSPersistentVolumeSource CSI:CSIPersistentVolumeSource`
	case "PersistentVolumeSpec":
		return `Capacity* +:PersistentVolumeSource AccessModes ClaimRef:ObjectReference PersistentVolumeReclaimPolicy="" StorageClassName=""
			MountOptions VolumeMode NodeAffinity:VolumeNodeAffinity VolumeAttributesClassName`
	case "PhotonPersistentDiskVolumeSource":
		return `PdID="" FSType=""`
	case "PortworxVolumeSource":
		return `VolumeID="" FSType="" ReadOnly=false`
	case "ProjectedVolumeSource":
		return `Sources:VolumeProjection DefaultMode`
	case "QuobyteVolumeSource":
		return `Registry="" Volume="" ReadOnly=false User="" Group="" Tenant=""`
	case "RBDPersistentVolumeSource":
		return `CephMonitors@monitors RBDImage@image="" FSType="" RBDPool@pool RadosUser@user Keyring SecretRef:SecretReference ReadOnly=false`
	case "RBDVolumeSource":
		return `CephMonitors@monitors RBDImage@image="" FSType="" RBDPool@pool RadosUser@user Keyring SecretRef:LocalObjectReference
			ReadOnly=false`
	case "ResourceFieldSelector":
		return `ContainerName="" Resource="" Divisor="0"`
	case "ScaleIOPersistentVolumeSource":
		return `Gateway="" System="" SecretRef:SecretReference SSLEnabled=false ProtectionDomain="" StoragePool="" StorageMode VolumeName=""
			FSType ReadOnly=false`
	case "ScaleIOVolumeSource":
		return `Gateway="" System="" SecretRef:LocalObjectReference SSLEnabled=false ProtectionDomain="" StoragePool="" StorageMode VolumeName=""
			FSType ReadOnly=false`
	case "SecretReference":
		return `Name="" Namespace=""`
	case "SecretVolumeSource":
		return `SecretName="" Items:KeyToPath DefaultMode Optional`
	case "ServiceAccountTokenProjection":
		return `Audience="" ExpirationSeconds Path=""`
	case "StorageOSPersistentVolumeSource":
		return `VolumeName="" VolumeNamespace="" FSType="" ReadOnly=false SecretRef:ObjectReference`
	case "StorageOSVolumeSource":
		return `VolumeName="" VolumeNamespace="" FSType="" ReadOnly=false SecretRef:LocalObjectReference`
	case "TypedLocalObjectReference":
		return `APIGroup Kind="" Name=""`
	case "TypedObjectReference":
		return `APIGroup Kind="" Name="" Namespace`
	case "Volume":
		return `Name="" HostPath:HostPathVolumeSource EmptyDir:EmptyDirVolumeSource GCEPersistentDisk:GCEPersistentDiskVolumeSource
			AWSElasticBlockStore:AWSElasticBlockStoreVolumeSource GitRepo:GitRepoVolumeSource Secret:SecretVolumeSource NFS:NFSVolumeSource
			ISCSI:ISCSIVolumeSource Glusterfs:GlusterfsVolumeSource PersistentVolumeClaim:PersistentVolumeClaimVolumeSource
			RBD:RBDVolumeSource Quobyte:QuobyteVolumeSource FlexVolume:FlexVolumeSource Cinder:CinderVolumeSource CephFS:CephFSVolumeSource
			Flocker:FlockerVolumeSource DownwardAPI:DownwardAPIVolumeSource FC:FCVolumeSource AzureFile:AzureFileVolumeSource
			ConfigMap:ConfigMapVolumeSource VsphereVolume:VsphereVirtualDiskVolumeSource AzureDisk:AzureDiskVolumeSource
			PhotonPersistentDisk:PhotonPersistentDiskVolumeSource Projected:ProjectedVolumeSource PortworxVolume:PortworxVolumeSource
			ScaleIO:ScaleIOVolumeSource StorageOS:StorageOSVolumeSource CSI:CSIVolumeSource Ephemeral:EphemeralVolumeSource Image`
	case "VolumeAttachmentSource":
		return `PersistentVolumeName InlineVolumeSpec:PersistentVolumeSpec`
	case "VolumeAttachmentSpec":
		return `Attacher="" Source:VolumeAttachmentSource NodeName=""`
	case "VolumeNodeAffinity":
		return `Required:NodeSelector`
	case "VolumeProjection":
		return `Secret:SecretProjection DownwardAPI:DownwardAPIProjection ConfigMap:ConfigMapProjection
			ServiceAccountToken:ServiceAccountTokenProjection ClusterTrustBundle PodCertificate`
	case "VolumeResourceRequirements":
		return `Limits* Requests*`
	case "VsphereVirtualDiskVolumeSource":
		return `VolumePath="" FSType="" StoragePolicyName="" StoragePolicyID=""`
	}
	return ""
}
