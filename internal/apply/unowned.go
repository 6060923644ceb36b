package apply

// Paths that the server resets, in the keys of fieldsV1.
var (
	onlyStatus      = [][]string{{"f:status"}}
	onlySpec        = [][]string{{"f:spec"}}
	specAndStatus   = [][]string{{"f:spec"}, {"f:status"}}
	specAndMetadata = [][]string{{"f:spec"}, {"f:metadata"}}
)

// unowned returns the paths that a write neither owns nor conflicts over, because the server
// resets them. The reference's lists are not the same as what it resets, and differ by kind.
func (a *attempt) unowned(m *model) [][]string {
	if !m.version.Status {
		return nil
	}
	var builtin string
	if m.version.Codec != nil {
		builtin = m.kindName
	}
	if builtin == "CertificateSigningRequest" {
		switch a.Subresource {
		case "status":
			return [][]string{{"f:spec"}, {"f:status", "f:conditions"}}
		case "approval":
			return [][]string{{"f:spec"}, {"f:status", "f:certificate"}}
		}
		return specAndStatus
	}
	if builtin == "Pod" && (a.Subresource == "resize" || a.Subresource == "ephemeralcontainers") {
		return nil
	}
	if a.Subresource != "status" {
		return onlyStatus
	}
	switch builtin {
	case "Deployment":
		return [][]string{{"f:spec"}, {"f:metadata", "f:labels"}}
	case "Pod":
		return [][]string{{"f:spec"}, {"f:metadata", "f:deletionTimestamp"}, {"f:metadata", "f:ownerReferences"}}
	case "APIService", "CustomResourceDefinition", "ValidatingAdmissionPolicy", "VolumeAttachment":
		return specAndMetadata
	}
	return onlySpec
}
