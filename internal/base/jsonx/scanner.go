package jsonx

import (
	"bytes"
	"iter"
)

// A Scanner walks canonical JSON, which has no white space, and decodes only what it is asked to.
// It does not check the text: on any other it ends early or yields nonsense, but it ends.
type Scanner struct {
	Text []byte
	At   int // where the present value begins
}

// Members yields the keys of the present object, as they are written, with the scanner at each one's
// value. The loop's body may consume the whole value or leave it. A value that is no object has no members.
func (s *Scanner) Members() iter.Seq[string] {
	return func(yield func(string) bool) {
		for range s.within('{', '}') {
			key := s.Raw()
			if len(key) < 2 || !s.take(':') {
				s.At = len(s.Text)
				return
			}
			start := s.At
			if !yield(string(key[1 : len(key)-1])) {
				return
			}
			if s.At == start {
				s.Raw()
			}
		}
	}
}

// Seek moves to the value at a path of keys below the present one, and reports whether there is one.
func (s *Scanner) Seek(path ...string) bool {
next:
	for _, step := range path {
		for name := range s.Members() {
			if name == step {
				continue next
			}
		}
		return false
	}
	return true
}

// ValueAt decodes only the value at a path in canonical JSON. It returns nil if there is none.
func ValueAt(text []byte, path ...string) any {
	if s := (Scanner{Text: text}); s.Seek(path...) {
		return s.Value()
	}
	return nil
}

// Items stops at each item of the present array. The loop's body must consume it.
func (s *Scanner) Items() func(func() bool) { return s.within('[', ']') }

func (s *Scanner) within(opening, closing byte) func(func() bool) {
	return func(yield func() bool) {
		if !s.take(opening) {
			s.Raw()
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

func (s *Scanner) take(c byte) bool {
	if s.At < len(s.Text) && s.Text[s.At] == c {
		s.At++
		return true
	}
	return false
}

// Value consumes the present value and decodes it. The result keeps no part of the text.
func (s *Scanner) Value() any {
	value, _ := Decode(s.Raw()) // the server wrote it; damage reads as an absent field
	return value
}

// Raw consumes the present value and returns its text.
func (s *Scanner) Raw() []byte {
	text, i := s.Text, s.At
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
	start := s.At
	s.At = min(i, len(text))
	return text[start:s.At]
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

// Raw is a value in canonical JSON, which [Append] writes as it is. No other function knows it.
type Raw []byte
