package apply

// paths are in the keys of fieldsV1.
type paths = [][]string

var (
	onlyStatus      = paths{{"f:status"}}
	onlySpec        = paths{{"f:spec"}}
	specAndMetadata = paths{{"f:spec"}, {"f:metadata"}}
)

type writeTo struct{ apiVersion, kind, subresource string }

// unownedByKind has the built-in kinds for which the reference departs from its rule.
var unownedByKind = map[writeTo]paths{
	{"v1", "Pod", "status"}:              {{"f:spec"}, {"f:metadata", "f:deletionTimestamp"}, {"f:metadata", "f:ownerReferences"}},
	{"v1", "Pod", "resize"}:              nil,
	{"v1", "Pod", "ephemeralcontainers"}: nil,
	{"apps/v1", "Deployment", "status"}:  {{"f:spec"}, {"f:metadata", "f:labels"}},

	{"certificates.k8s.io/v1", "CertificateSigningRequest", ""}:         {{"f:spec"}, {"f:status"}},
	{"certificates.k8s.io/v1", "CertificateSigningRequest", "status"}:   {{"f:spec"}, {"f:status", "f:conditions"}},
	{"certificates.k8s.io/v1", "CertificateSigningRequest", "approval"}: {{"f:spec"}, {"f:status", "f:certificate"}},

	{"admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy", "status"}: specAndMetadata,
	{"apiextensions.k8s.io/v1", "CustomResourceDefinition", "status"}:          specAndMetadata,
	{"apiextensions.k8s.io/v1beta1", "CustomResourceDefinition", "status"}:     specAndMetadata,
	{"apiregistration.k8s.io/v1", "APIService", "status"}:                      specAndMetadata,
	{"storage.k8s.io/v1", "VolumeAttachment", "status"}:                        specAndMetadata,
}

// unowned returns the paths that a write neither owns nor conflicts over, because the server resets them.
func (a *attempt) unowned(m *model) paths {
	if listed, ok := unownedByKind[writeTo{m.apiVersion, m.kindName, a.Subresource}]; ok {
		return listed
	}
	switch {
	case !m.version.Status:
		return nil
	case a.Subresource == "status":
		return onlySpec
	}
	return onlyStatus
}
