package release

import "slices"

// PluginOrder names the release's built-in admission plugins, in the order in which they are asked.
func (r Release) PluginOrder() []string {
	return slices.DeleteFunc([]string{
		"AlwaysAdmit", "NamespaceAutoProvision", "NamespaceLifecycle", "NamespaceExists", "LimitPodHardAntiAffinityTopology",
		"LimitRanger", "ServiceAccount", "NodeRestriction", "TaintNodesByCondition", "AlwaysPullImages", "ImagePolicyWebhook",
		"PodSecurity", "PodNodeSelector", "Priority", "DefaultTolerationSeconds", "PodTolerationRestriction", "EventRateLimit",
		"ExtendedResourceToleration", "DefaultStorageClass",
		"StorageObjectInUseProtection", "OwnerReferencesPermissionEnforcement", "PersistentVolumeClaimResize", "RuntimeClass",
		"CertificateApproval", "CertificateSigning", "ClusterTrustBundleAttest", "CertificateSubjectRestriction",
		"DefaultIngressClass", "DenyServiceExternalIPs", "PodTopologyLabels", "NodeDeclaredFeatureValidator", "PodResizeValidator",
		"MutatingAdmissionPolicy", "MutatingAdmissionWebhook", "ValidatingAdmissionPolicy", "ValidatingAdmissionWebhook",
		"ResourceQuota", "AlwaysDeny",
	}, func(name string) bool { return !r.In(OfPlugin(name)) })
}

// OfPlugin returns the releases in which an admission plugin acts.
func OfPlugin(name string) Span {
	switch name {
	case "PodTopologyLabels", "PodResizeValidator":
		return Since(35)
	case "MutatingAdmissionPolicy", "NodeDeclaredFeatureValidator":
		return Since(36)
	case "ClusterTrustBundleAttest":
		return Since(37)
	}
	return Span{}
}
