package store

import (
	"bytes"
	"encoding/json"
	"iter"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// metadataStart returns the index of the brace that opens an object's metadata.
func metadataStart(data []byte) (int, bool) {
	const opening = `"metadata":{`
	for in := (jsonx.Scanner{Text: data, At: 1}); in.At < len(data); in.At++ {
		if bytes.HasPrefix(data[in.At:], []byte(opening)) {
			return in.At + len(opening) - 1, true
		}
		in.Raw() // a key or a value, which ends at a colon or a comma
	}
	return 0, false
}

// members yields the names, still quoted, and the values of the object at the start of data.
func members(data []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(name, value []byte) bool) {
		in := jsonx.Scanner{Text: data}
		for key := range in.Members() {
			name := data[in.At-len(key)-len(`"":`) : in.At-1]
			if !yield(name, in.Raw()) {
				return
			}
		}
	}
}

// elements yields the values of the array at the start of data.
func elements(data []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		in := jsonx.Scanner{Text: data}
		for range in.Items() {
			if !yield(in.Raw()) {
				return
			}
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
