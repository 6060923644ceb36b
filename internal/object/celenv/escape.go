package celenv

import "strings"

// reserved reports whether a word is one of CEL's own.
func reserved(word string) bool {
	switch word {
	case "true", "false", "null", "in", "as", "break", "const", "continue", "else", "for", "function",
		"if", "import", "let", "loop", "package", "namespace", "return", "var", "void", "while":
		return true
	}
	return false
}

// escape returns the identifier by which expressions name a property, if it has one.
func escape(property string) (string, bool) {
	if property == "" || property[0] >= '0' && property[0] <= '9' {
		return "", false
	}
	if reserved(property) {
		return "__" + property + "__", true
	}
	var b strings.Builder
	for i := 0; i < len(property); i++ {
		switch c := property[i]; {
		case strings.HasPrefix(property[i:], "__"):
			b.WriteString("__underscores__")
			i++
		case c == '.':
			b.WriteString("__dot__")
		case c == '-':
			b.WriteString("__dash__")
		case c == '/':
			b.WriteString("__slash__")
		case c == '_', c >= '0' && c <= '9', c >= 'a' && c <= 'z', c >= 'A' && c <= 'Z':
			b.WriteByte(c)
		default:
			return "", false
		}
	}
	return b.String(), true
}

// IsIdentifier reports whether a name can be that of a variable.
func IsIdentifier(name string) bool {
	_, ok := escape(name)
	return ok && !reserved(name) && !strings.ContainsAny(name, ".-/")
}
