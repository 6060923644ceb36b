package store

import (
	"bytes"
	"encoding/json"
	"iter"
)

// The functions of this file find their way in JSON that has no white space,
// without decoding it. On other input they stop early, and never panic.

// stringEnd returns the index after the string that opens at data[i].
func stringEnd(data []byte, i int) int {
	for i++; i < len(data); i++ {
		switch data[i] {
		case '"':
			return i + 1
		case '\\':
			i++
		}
	}
	return len(data)
}

// valueEnd returns the index of the comma or bracket after the value that starts at data[i].
func valueEnd(data []byte, i int) int {
	for depth := 0; i < len(data); i++ {
		switch data[i] {
		case '"':
			i = stringEnd(data, i) - 1
		case '{', '[':
			depth++
		case '}', ']':
			if depth == 0 {
				return i
			}
			depth--
		case ',':
			if depth == 0 {
				return i
			}
		}
	}
	return len(data)
}

// metadataStart returns the index of the brace that opens an object's metadata.
func metadataStart(data []byte) (int, bool) {
	const opening = `"metadata":{`
	for i := 1; i < len(data) && data[i] == '"'; i = valueEnd(data, i) + 1 {
		if bytes.HasPrefix(data[i:], []byte(opening)) {
			return i + len(opening) - 1, true
		}
	}
	return 0, false
}

// members yields the names, still quoted, and the values of the object at the start of data.
func members(data []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(name, value []byte) bool) {
		for i, opener := 0, byte('{'); i+1 < len(data) && data[i] == opener && data[i+1] == '"'; opener = ',' {
			colon := stringEnd(data, i+1)
			if colon == len(data) {
				return
			}
			end := valueEnd(data, colon+1)
			if !yield(data[i+1:colon], data[colon+1:end]) {
				return
			}
			i = end
		}
	}
}

// elements yields the values of the array at the start of data.
func elements(data []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for i, opener := 0, byte('['); i+1 < len(data) && data[i] == opener && data[i+1] != ']'; opener = ',' {
			end := valueEnd(data, i+1)
			if !yield(data[i+1 : end]) {
				return
			}
			i = end
		}
	}
}

// unquote returns the text of a string, and nothing for any other value.
func unquote(value []byte) []byte {
	if len(value) < 2 || value[0] != '"' {
		return nil
	}
	if bytes.IndexByte(value, '\\') < 0 {
		return value[1 : len(value)-1]
	}
	var text string
	if json.Unmarshal(value, &text) != nil {
		return nil
	}
	return []byte(text)
}
