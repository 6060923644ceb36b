package crd

import (
	"bytes"
	"iter"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// A skimmer walks canonical JSON, which has no white space, and decodes only what it is asked to.
// It does not check the text: on any other it ends early or yields nonsense, but it ends.
type skimmer struct {
	text []byte
	at   int // where the present value begins
}

// members yields the keys of the present object, as they are written, with the skimmer at each one's
// value. The loop's body may consume the whole value or leave it. A value that is no object has no members.
func (s *skimmer) members() iter.Seq[string] {
	return func(yield func(string) bool) {
		for range s.within('{', '}') {
			key := s.raw()
			if len(key) < 2 || !s.take(':') {
				s.at = len(s.text)
				return
			}
			start := s.at
			if !yield(string(key[1 : len(key)-1])) {
				return
			}
			if s.at == start {
				s.raw()
			}
		}
	}
}

// items stops at each item of the present array. The loop's body must consume it.
func (s *skimmer) items() func(func() bool) { return s.within('[', ']') }

func (s *skimmer) within(opening, closing byte) func(func() bool) {
	return func(yield func() bool) {
		if !s.take(opening) {
			s.raw()
			return
		}
		for more := !s.take(closing); more; {
			if !yield() {
				return
			}
			if more = s.take(','); !more {
				s.take(closing)
			}
		}
	}
}

func (s *skimmer) take(c byte) bool {
	if s.at < len(s.text) && s.text[s.at] == c {
		s.at++
		return true
	}
	return false
}

// value consumes the present value and decodes it. The result keeps no part of the text.
func (s *skimmer) value() any {
	value, _ := jsonx.Decode(s.raw()) // the server wrote it; damage reads as an absent field
	return value
}

// raw consumes the present value and returns its text.
func (s *skimmer) raw() []byte {
	text, i := s.text, s.at
scan:
	for depth := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i = closingQuote(text, i)
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth < 0 {
				break scan
			}
		case ',', ':':
			if depth == 0 {
				break scan
			}
		}
	}
	start := s.at
	s.at = min(i, len(text))
	return text[start:s.at]
}

// closingQuote returns where the string that opens at start closes, or the text's length.
func closingQuote(text []byte, start int) int {
	for i := start; ; {
		n := bytes.IndexByte(text[i+1:], '"')
		if n < 0 {
			return len(text)
		}
		i += n + 1
		escapes := 0
		for text[i-1-escapes] == '\\' {
			escapes++
		}
		if escapes%2 == 0 {
			return i
		}
	}
}
