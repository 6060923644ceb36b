// Package release describes the Kubernetes release that a server answers as.
package release

import "fmt"

// A Release is one minor version of Kubernetes. It must not be changed.
type Release struct {
	Minor, Patch int
	// PluginOrder names the built-in admission plugins, in the order in which they are asked.
	PluginOrder []string
}

// Default returns the release of a server that asks for no other.
func Default() *Release {
	return &Release{Minor: 34, Patch: 3, PluginOrder: []string{
		"AlwaysAdmit", "NamespaceAutoProvision", "NamespaceLifecycle", "NamespaceExists", "LimitPodHardAntiAffinityTopology",
		"LimitRanger", "ServiceAccount", "NodeRestriction", "TaintNodesByCondition", "AlwaysPullImages", "ImagePolicyWebhook",
		"PodSecurity", "PodNodeSelector", "Priority", "DefaultTolerationSeconds", "PodTolerationRestriction", "EventRateLimit",
		"ExtendedResourceToleration", "DefaultStorageClass",
		"StorageObjectInUseProtection", "OwnerReferencesPermissionEnforcement", "PersistentVolumeClaimResize", "RuntimeClass",
		"CertificateApproval", "CertificateSigning", "CertificateSubjectRestriction", "DefaultIngressClass", "DenyServiceExternalIPs",
		"MutatingAdmissionWebhook", "ValidatingAdmissionPolicy", "ValidatingAdmissionWebhook", "ResourceQuota", "AlwaysDeny",
	}}
}

// String returns the release's name, such as "1.34".
func (r *Release) String() string { return fmt.Sprintf("1.%d", r.Minor) }

// GitVersion returns the version that clients are shown, such as "v1.34.3+coracle".
func (r *Release) GitVersion() string { return fmt.Sprintf("v1.%d.%d+coracle", r.Minor, r.Patch) }
