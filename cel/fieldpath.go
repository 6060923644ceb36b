package cel

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/schema"
)

// resolveFieldPath follows a rule's fieldPath, such as .a['b.c'], through the
// properties and maps of s. It returns nil if the path is empty or leads nowhere.
func resolveFieldPath(text string, s *schema.Schema) *field.Path {
	var path *field.Path
	for text != "" {
		name, rest, ok := cutStep(text)
		switch {
		case !ok:
			return nil
		case s.Properties[name] != nil:
			path, s = path.Child(name), s.Properties[name]
		case len(s.Properties) == 0 && s.AdditionalProperties != nil:
			path, s = path.Key(name), s.AdditionalProperties
		default:
			return nil
		}
		text = rest
	}
	return path
}

// cutStep reads .name or ['name'].
func cutStep(text string) (name, rest string, ok bool) {
	if text, ok = strings.CutPrefix(text, "."); ok {
		end := strings.IndexAny(text, ".[]")
		if end < 0 {
			end = len(text)
		}
		if end == 0 && text != "" { // the reference takes a lone delimiter for a name
			end = 1
		}
		return text[:end], text[end:], end > 0
	}
	if text, ok = strings.CutPrefix(text, "['"); !ok {
		return "", "", false
	}
	var b strings.Builder
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '\'' {
			rest, ok = strings.CutPrefix(text[i+1:], "]")
			return b.String(), rest, ok
		}
		if c == '\\' && i+1 < len(text) {
			i++
			which := strings.IndexByte(`abfnrtv'\`, text[i])
			if which < 0 {
				break
			}
			c = "\a\b\f\n\r\t\v'\\"[which]
		}
		b.WriteByte(c)
	}
	return "", "", false
}
