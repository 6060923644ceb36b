package objectmeta

import (
	"strconv"
	"strings"
)

// A NameRule lists what is wrong with a name, or with a prefix of generated names.
type NameRule = func(name string, prefix bool) []string

// The messages are those of 1.34. They are spelled out here because apimachinery rewords its own between versions.
const (
	badSubdomain = `a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.', ` +
		`and must start and end with an alphanumeric character (e.g. 'example.com', ` +
		`regex used for validation is '[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*')`
	badDNSLabel = `a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', ` +
		`and must start and end with an alphanumeric character (e.g. 'my-name',  or '123-abc', ` +
		`regex used for validation is '[a-z0-9]([-a-z0-9]*[a-z0-9])?')`
	badDNS1035Label = `a DNS-1035 label must consist of lower case alphanumeric characters or '-', ` +
		`start with an alphabetic character, and end with an alphanumeric character (e.g. 'my-name',  or 'abc-123', ` +
		`regex used for validation is '[a-z]([-a-z0-9]*[a-z0-9])?')`
	badWord = `must consist of alphanumeric characters, '-', '_' or '.', ` +
		`and must start and end with an alphanumeric character (e.g. 'MyName',  or 'my.name',  or '123-abc', ` +
		`regex used for validation is '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]')`
	badLabelValue = `a valid label must be an empty string or consist of alphanumeric characters, '-', '_' or '.', ` +
		`and must start and end with an alphanumeric character (e.g. 'MyValue',  or 'my_value',  or '12345', ` +
		`regex used for validation is '(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?')`
)

// Subdomain is the rule for names that are RFC 1123 subdomains, as most are.
func Subdomain(name string, prefix bool) []string {
	name = completed(name, prefix)
	return faults(name, 253, isSubdomain(name), badSubdomain)
}

// DNSLabel is the rule for names that are RFC 1123 labels, such as those of namespaces.
func DNSLabel(name string, prefix bool) []string {
	name = completed(name, prefix)
	if strings.Contains(name, ".") && isSubdomain(name) {
		return faults(name, 63, false, "must not contain dots")
	}
	return faults(name, 63, isDNSLabel(name), badDNSLabel)
}

// DNS1035Label is DNSLabel for names that must start with a letter.
func DNS1035Label(name string, prefix bool) []string {
	name = completed(name, prefix)
	return faults(name, 63, isDNSLabel(name) && name[0] >= 'a', badDNS1035Label)
}

// PathSegment is the rule for names that need only be safe in a URL's path.
func PathSegment(name string, prefix bool) []string {
	if !prefix && (name == "." || name == "..") {
		return []string{"may not be '" + name + "'"}
	}
	var found []string
	for _, c := range []string{"/", "%"} {
		if strings.Contains(name, c) {
			found = append(found, "may not contain '"+c+"'")
		}
	}
	return found
}

// QualifiedName lists what is wrong with the key of a label or an annotation, or with a finalizer.
func QualifiedName(s string) []string {
	domain, name, qualified := strings.Cut(s, "/")
	var found []string
	switch {
	case !qualified:
		name = s
	case strings.Contains(name, "/"):
		return []string{"a qualified name " + badWord + " with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')"}
	case domain == "":
		found = append(found, "prefix part must be non-empty")
	default:
		for _, fault := range Subdomain(domain, false) {
			found = append(found, "prefix part "+fault)
		}
	}
	if name == "" {
		found = append(found, "name part must be non-empty")
	}
	for _, fault := range faults(name, 63, isWord(name), badWord) {
		found = append(found, "name part "+fault)
	}
	return found
}

// LabelValue lists what is wrong with the value of a label.
func LabelValue(s string) []string {
	return faults(s, 63, s == "" || isWord(s), badLabelValue)
}

func faults(s string, limit int, wellFormed bool, malformed string) []string {
	var found []string
	if len(s) > limit {
		found = append(found, "must be no more than "+strconv.Itoa(limit)+" characters")
	}
	if !wellFormed {
		found = append(found, malformed)
	}
	return found
}

// completed turns a prefix that ends in a dash into a name that can be checked. The reference overlooks the character before that dash as well.
func completed(name string, prefix bool) string {
	if prefix && len(name) > 1 && name[len(name)-1] == '-' {
		return name[:len(name)-2] + "a"
	}
	return name
}

func isSubdomain(s string) bool {
	for more := true; more; {
		var label string
		if label, s, more = strings.Cut(s, "."); !isDNSLabel(label) {
			return false
		}
	}
	return true
}

func isDNSLabel(s string) bool {
	for i := range len(s) {
		if c := s[i]; !isLowerOrDigit(c) && (c != '-' || i == 0 || i == len(s)-1) {
			return false
		}
	}
	return s != ""
}

func isWord(s string) bool {
	for i := range len(s) {
		c := s[i]
		if isLowerOrDigit(c) || 'A' <= c && c <= 'Z' {
			continue
		}
		if c != '-' && c != '_' && c != '.' || i == 0 || i == len(s)-1 {
			return false
		}
	}
	return s != ""
}

func isLowerOrDigit(c byte) bool { return 'a' <= c && c <= 'z' || '0' <= c && c <= '9' }
