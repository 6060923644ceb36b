// Package formats checks the string formats that a CRD's schema may name, as leniently as the reference does.
package formats

import (
	"net"
	"net/mail"
	"net/url"
	"strings"

	netutils "k8s.io/utils/net"
)

// Lookup returns the test for a format, or nil if the reference knows none by that name.
// Dashes in the name do not count: "date-time" is "datetime".
func Lookup(name string) func(string) bool {
	switch strings.ReplaceAll(name, "-", "") {
	case "date":
		return isDate
	case "datetime":
		return isDateTime
	case "duration":
		return func(s string) bool { _, ok := ParseDuration(s); return ok }
	case "ipv4":
		return func(s string) bool { return strings.Contains(s, ".") && netutils.ParseIPSloppy(s) != nil }
	case "ipv6":
		return func(s string) bool { return strings.Contains(s, ":") && net.ParseIP(s) != nil }
	case "cidr":
		return func(s string) bool { _, _, err := netutils.ParseCIDRSloppy(s); return err == nil }
	case "mac":
		return func(s string) bool { _, err := net.ParseMAC(s); return err == nil && strings.ContainsAny(s, ":-.") }
	case "hostname":
		return isHostname
	case "uri":
		return isURI
	case "email":
		return func(s string) bool { _, err := mail.ParseAddress(s); return err == nil }
	case "uuid":
		return func(s string) bool { return isUUID(s, hexDigits, hexDigits) }
	case "uuid3":
		return func(s string) bool { return isUUID(s, "3", hexDigits) }
	case "uuid4":
		return func(s string) bool { return isUUID(s, "4", "89abAB") }
	case "uuid5":
		return func(s string) bool { return isUUID(s, "5", "89abAB") }
	case "bsonobjectid":
		return func(s string) bool { return len(s) == 24 && only(s, hexDigits) }
	case "isbn":
		return func(s string) bool { return isISBN10(s) || isISBN13(s) }
	case "isbn10":
		return isISBN10
	case "isbn13":
		return isISBN13
	case "creditcard":
		return isCreditCard
	case "ssn":
		return isSSN
	case "hexcolor":
		return isHexColor
	case "rgbcolor":
		return isRGBColor
	case "byte":
		return isBase64
	case "password":
		return func(string) bool { return true }
	}
	return nil
}

// isURI allows several colons in a host, as in "db://a:1,b:2", which Go did up to the reference's version.
func isURI(s string) bool {
	_, err := url.ParseRequestURI(withOnePort(s))
	return err == nil
}

// withOnePort replaces all colons in a URI's host but the last.
func withOnePort(s string) string {
	if scheme, rest, ok := strings.Cut(s, "://"); ok && !strings.ContainsAny(scheme, "/?") {
		end := strings.IndexAny(rest+"/", "/?")
		start := strings.LastIndexByte(rest[:end], '@') + 1
		if host := rest[start:end]; !strings.HasPrefix(host, "[") && strings.Count(host, ":") > 1 {
			s = scheme + "://" + rest[:start] + strings.Replace(host, ":", "-", strings.Count(host, ":")-1) + rest[end:]
		}
	}
	return s
}

const (
	digits    = "0123456789"
	hexDigits = digits + "abcdefABCDEF"
	spaces    = " \t\n\f\r"
)

// only reports whether every character of s is in set.
func only(s, set string) bool { return strings.TrimLeft(s, set) == "" }

// fits reports whether s is like shape, in which a 9 stands for any digit.
func fits(s, shape string) bool {
	if len(s) != len(shape) {
		return false
	}
	for i := range len(s) {
		if s[i] != shape[i] && (shape[i] != '9' || s[i]-'0' > 9) {
			return false
		}
	}
	return true
}
