package formats

import (
	"net"
	"strings"

	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
	"github.com/coracle-k8s/coracle/internal/base/release"
)

// In returns the test of strings that a release applies for a format on a node of a type, and whether
// it knows the format there at all. A format of numbers is known, and has no test.
func In(r release.Release, schemaType, name string) (test func(string) bool, known bool) {
	switch {
	case r.Until(34):
		test = Lookup(name)
	case schemaType == "integer":
		return nil, name == "int32" || name == "int64"
	case schemaType == "number":
		return nil, name == "float" || name == "double"
	case schemaType == "string", schemaType == "":
		test = lookupSince35(name)
	}
	return test, test != nil
}

func lookupSince35(name string) func(string) bool {
	switch strings.ReplaceAll(name, "-", "") {
	case "k8sshortname":
		return func(s string) bool { return len(objectmeta.DNSLabel(s, false)) == 0 }
	case "k8slongname":
		return func(s string) bool { return len(objectmeta.Subdomain(s, false)) == 0 }
	case "mac":
		return func(s string) bool { _, err := net.ParseMAC(s); return err == nil }
	case "uri":
		return func(s string) bool {
			scheme, _, _ := strings.Cut(strings.ToLower(s), "://")
			return isURI(s) && (scheme != "http" && scheme != "https" || withOnePort(s) == s)
		}
	}
	return Lookup(name)
}
