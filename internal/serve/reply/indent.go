package reply

// indentable reports whether indenting a JSON text leaves it of about the same size.
// Many values at a great depth would take gigabytes; those are sent as they are, which is YAML too.
func indentable(text []byte) bool {
	depth, spaces, quoted := 0, 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			depth++
			spaces += 2 * depth
		case c == '}' || c == ']':
			depth--
			spaces += 2 * depth
		case c == ',':
			spaces += 2 * depth
		}
		if spaces > 8*len(text)+1<<20 {
			return false
		}
	}
	return true
}
