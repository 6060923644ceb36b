package store

import (
	"encoding/binary"
	"iter"
	"maps"
)

// Labels implements apimachinery's labels.Labels without a map. Entry.Labels does not allocate.
type Labels interface {
	Has(label string) bool
	Get(label string) string
	Lookup(label string) (string, bool)
}

// packedLabels holds names and values alternately, each after its length as a
// varint. A selector that scans a resource then touches one short run of memory
// for each object.
type packedLabels struct{ text string }

func packLabels(object []byte) packedLabels {
	packed := make([]byte, 0, 256)
	for name, value := range members(object) {
		for _, text := range [][]byte{unquote(name), unquote(value)} {
			packed = append(binary.AppendUvarint(packed, uint64(len(text))), text...)
		}
	}
	return packedLabels{string(packed)}
}

func (p *packedLabels) Has(label string) bool {
	_, found := p.Lookup(label)
	return found
}

func (p *packedLabels) Get(label string) string {
	value, _ := p.Lookup(label)
	return value
}

func (p *packedLabels) Lookup(label string) (string, bool) {
	for rest := p.text; rest != ""; {
		var name, value string
		name, rest = cutPacked(rest)
		value, rest = cutPacked(rest)
		if name == label {
			return value, true
		}
	}
	return "", false
}

// LabelMap returns a copy of the labels, for a caller with many to look up: [Entry.Labels] searches for each.
func (e *Entry) LabelMap() map[string]string { return maps.Collect(e.AllLabels()) }

// AllLabels yields the name and the value of each label.
func (e *Entry) AllLabels() iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for rest := e.metadata().labels.text; rest != ""; {
			var name, value string
			name, rest = cutPacked(rest)
			value, rest = cutPacked(rest)
			if !yield(name, value) {
				return
			}
		}
	}
}

func cutPacked(s string) (text, rest string) {
	for i, size := 0, 0; ; i++ {
		size |= int(s[i]&0x7f) << (7 * i)
		if s[i] < 0x80 {
			return s[i+1 : i+1+size], s[i+1+size:]
		}
	}
}
