package podspec

import "strings"

const (
	digits       = "0123456789"
	hexadecimal  = digits + "abcdef"
	alphanumeric = digits + "abcdefghijklmnopqrstuvwxyz"
)

// only reports whether a text is not empty, and has no characters but those allowed.
func only(text, allowed string) bool { return text != "" && strings.Trim(text, allowed) == "" }

// pullPolicy is Always for a well-formed image whose tag is, or stands for, "latest".
func pullPolicy(image string) string {
	name, digest, pinned := strings.Cut(image, "@")
	name, latest := strings.CutSuffix(name, ":latest")
	id := len(image) == 64 && only(image, hexadecimal)
	if !id && (!pinned || latest && isDigest(digest)) && isRepository(name) {
		return "Always"
	}
	return "IfNotPresent"
}

func isDigest(digest string) bool {
	algorithm, sum, _ := strings.Cut(digest, ":")
	return only(sum, hexadecimal) && len(sum) == map[string]int{"sha256": 64, "sha384": 96, "sha512": 128}[algorithm]
}

// isRepository reports whether a name is a path of at most 255 characters, with or without a registry.
func isRepository(name string) bool {
	host, path, nested := strings.Cut(name, "/")
	if nested && (strings.ContainsAny(host, ".:") || host == "localhost" || host != strings.ToLower(host)) && isRegistry(host) {
		name = path
	}
	length := len(name)
	if !nested {
		length += len("library/") // which such a name stands for
	}
	for part := range strings.SplitSeq(name, "/") {
		if !isPathPart(part) {
			return false
		}
	}
	return length <= 255
}

func isRegistry(host string) bool {
	if i := strings.LastIndexByte(host, ':'); i >= 0 && only(host[i+1:], digits) {
		host = host[:i]
	}
	if strings.HasPrefix(host, "[") && strings.HasSuffix(host, "]") {
		return only(strings.ToLower(host[1:len(host)-1]), hexadecimal+":")
	}
	return isHostName(host, len(host))
}

// isHostName reports whether a name is made of labels of letters, digits and inner dashes.
func isHostName(name string, maxLabel int) bool {
	for label := range strings.SplitSeq(name, ".") {
		if !only(label, alphanumeric+"ABCDEFGHIJKLMNOPQRSTUVWXYZ-") || strings.Trim(label, "-") != label || len(label) > maxLabel {
			return false
		}
	}
	return true
}

// isPathPart reports whether a text is lower-case words, joined by a dot, one or two underscores, or dashes.
func isPathPart(part string) bool {
	for {
		rest := strings.TrimLeft(part, alphanumeric)
		if rest == part || rest == "" {
			return rest != part
		}
		part = strings.TrimLeft(rest, "._-")
		if joint := rest[:len(rest)-len(part)]; joint != "." && joint != "_" && joint != "__" && !only(joint, "-") {
			return false
		}
	}
}
