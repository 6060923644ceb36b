package jsonx

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// A parser reads one text. Each method starts at the first byte of its production, and leaves pos after the last.
type parser struct {
	text       string
	pos        int
	depth      int
	duplicated bool

	// For DecodeSharing, data has the bytes of text, and inMetadata says that pos is within the root's metadata.
	share      func(text string) (map[string]any, error)
	data       []byte
	inMetadata bool
}

// A member is a key of an object with its value.
type member struct {
	key   string
	value any
}

func parse(text string) (value any, duplicated, ok bool) {
	p := parser{text: text}
	value, ok = p.whole()
	return value, p.duplicated, ok
}

// whole reads a value after which the text must end.
func (p *parser) whole() (any, bool) {
	value, ok := p.value()
	p.peek()
	return value, ok && p.pos == len(p.text)
}

// peek skips white space and returns the next byte, or 0 at the end.
func (p *parser) peek() byte {
	for ; p.pos < len(p.text); p.pos++ {
		if c := p.text[p.pos]; c > ' ' || c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

// take consumes c if it comes next.
func (p *parser) take(c byte) bool {
	if p.peek() != c {
		return false
	}
	p.pos++
	return true
}

func (p *parser) value() (any, bool) {
	switch c := p.peek(); c {
	case '"':
		return p.string()
	case '{', '[':
		if p.depth++; p.depth > MaxDepth {
			return nil, false
		}
		p.pos++
		var v any
		var ok bool
		if c == '{' {
			v, ok = p.object()
		} else {
			v, ok = p.array()
		}
		p.depth--
		return v, ok
	case 't':
		return true, p.word("true")
	case 'f':
		return false, p.word("false")
	case 'n':
		return nil, p.word("null")
	}
	return p.number()
}

func (p *parser) word(w string) bool {
	if !strings.HasPrefix(p.text[p.pos:], w) {
		return false
	}
	p.pos += len(w)
	return true
}

// object reads what follows the opening brace. It gathers the members first, so that the map never grows.
func (p *parser) object() (map[string]any, bool) {
	if p.take('}') {
		return map[string]any{}, true
	}
	members := make([]member, 0, 12)
	for more := true; more; more = p.take(',') {
		if p.peek() != '"' {
			return nil, false
		}
		key, ok := p.string()
		if !ok || !p.take(':') {
			return nil, false
		}
		var value any
		if p.share != nil {
			value, ok = p.valueSharing(key)
		} else {
			value, ok = p.value()
		}
		if !ok {
			return nil, false
		}
		members = append(members, member{key, value})
	}
	object := make(map[string]any, len(members))
	for _, m := range members {
		object[m.key] = m.value
	}
	p.duplicated = p.duplicated || len(object) < len(members)
	return object, p.take('}')
}

// valueSharing reads the value of a key, and leaves it to share if it is a field set.
func (p *parser) valueSharing(key string) (any, bool) {
	const entryDepth = 4 // the root, metadata, managedFields and an entry
	if p.depth == 1 {
		p.inMetadata = key == "metadata"
	}
	if p.depth != entryDepth || !p.inMetadata || key != "fieldsV1" || p.peek() != '{' {
		return p.value()
	}
	start, s := p.pos, Scanner{Text: p.data, At: p.pos}
	p.pos += len(s.Raw())
	set, err := p.share(p.text[start:p.pos])
	return set, err == nil
}

// array reads what follows the opening bracket.
func (p *parser) array() ([]any, bool) {
	if p.take(']') {
		return []any{}, true
	}
	items := make([]any, 0, 16)
	for more := true; more; more = p.take(',') {
		item, ok := p.value()
		if !ok {
			return nil, false
		}
		items = append(items, item)
	}
	list := make([]any, len(items))
	copy(list, items)
	return list, p.take(']')
}

func (p *parser) number() (any, bool) {
	start := p.pos
	p.word("-")
	if !p.word("0") && !p.digits() {
		return nil, false
	}
	integerEnd := p.pos
	if p.word(".") && !p.digits() {
		return nil, false
	}
	if p.word("e") || p.word("E") {
		if !p.word("+") {
			p.word("-")
		}
		if !p.digits() {
			return nil, false
		}
	}
	if p.pos == integerEnd {
		if n, err := strconv.ParseInt(p.text[start:p.pos], 10, 64); err == nil {
			return n, true
		}
	}
	f, err := strconv.ParseFloat(p.text[start:p.pos], 64)
	return f, err == nil
}

func (p *parser) digits() bool {
	start := p.pos
	for p.pos < len(p.text) && p.text[p.pos]-'0' <= 9 {
		p.pos++
	}
	return p.pos > start
}

// string returns a part of the text, unless the literal has escapes or bytes that are not UTF-8.
func (p *parser) string() (string, bool) {
	text, start := p.text, p.pos+1
	var bits byte
	for i := start; i < len(text); i++ {
		c := text[i]
		if c == '"' {
			if s := text[start:i]; bits < utf8.RuneSelf || utf8.ValidString(s) {
				p.pos = i + 1
				return s, true
			}
			break
		}
		if c == '\\' || c < ' ' {
			break
		}
		bits |= c
	}
	p.pos = start
	return p.unquote()
}

// unquote reads what follows the opening quote, and makes a copy.
func (p *parser) unquote() (string, bool) {
	out := make([]byte, 0, 256)
	for p.pos < len(p.text) {
		switch c := p.text[p.pos]; {
		case c == '"':
			p.pos++
			return string(out), true
		case c < ' ':
			return "", false
		case c == '\\':
			r, size := unescape(p.text[p.pos:])
			if size == 0 {
				return "", false
			}
			out = utf8.AppendRune(out, r)
			p.pos += size
		case c < utf8.RuneSelf:
			out = append(out, c)
			p.pos++
		default:
			r, size := utf8.DecodeRuneInString(p.text[p.pos:])
			out = utf8.AppendRune(out, r)
			p.pos += size
		}
	}
	return "", false
}

// unescape reads the escape at the start of s. Its size is 0 if it is malformed. Half a surrogate pair reads as U+FFFD.
func unescape(s string) (r rune, size int) {
	if len(s) < 2 {
		return 0, 0
	}
	if i := strings.IndexByte(`"\/bfnrt`, s[1]); i >= 0 {
		return rune("\"\\/\b\f\n\r\t"[i]), 2
	}
	r, ok := codeUnit(s)
	if !ok {
		return 0, 0
	}
	if !utf16.IsSurrogate(r) {
		return r, 6
	}
	low, _ := codeUnit(s[6:])
	if r = utf16.DecodeRune(r, low); r != utf8.RuneError {
		return r, 12
	}
	return r, 6
}

func codeUnit(s string) (rune, bool) {
	if len(s) < 6 || s[:2] != `\u` {
		return 0, false
	}
	n, err := strconv.ParseUint(s[2:6], 16, 16)
	return rune(n), err == nil
}
