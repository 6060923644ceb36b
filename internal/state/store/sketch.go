package store

import (
	"hash/fnv"
	"iter"
)

// A Sketch is a set of labels as 64 bits, two for each name and value. It lies in the
// entry itself, so a selector can rule out most entries without following a pointer.
type Sketch uint64

// sketched is a bit that is set in every entry's sketch, so that zero means that none has been made yet.
const sketched Sketch = 1

// SketchOf returns the sketch of one label. That of several is their union.
func SketchOf(name, value string) Sketch {
	hash := fnv.New64a()
	hash.Write([]byte(name))
	hash.Write([]byte{'='})
	hash.Write([]byte(value))
	sum := hash.Sum64() * 0x9e3779b97f4a7c15 // spreads the last bytes over the top bits
	return 1<<(sum>>58) | 1<<(sum>>52&63)
}

// MayHave is false only if the entry lacks one of the labels of a sketch.
func (e *Entry) MayHave(labels Sketch) bool {
	own := Sketch(e.sketch.Load())
	if own == 0 {
		own = e.metadata().labels.sketch()
		e.sketch.Store(uint64(own))
	}
	return own&labels == labels
}

// Sift yields, in order, the entries that may have the labels. It looks at many in one short loop,
// so that the processor fetches them side by side once they no longer fit in its cache.
func (labels Sketch) Sift(entries iter.Seq[*Entry]) iter.Seq[*Entry] {
	if labels == 0 {
		return entries
	}
	return func(yield func(*Entry) bool) {
		var batch [128]*Entry
		n := 0
		sift := func() bool {
			var sketches [len(batch)]Sketch
			for i, e := range batch[:n] {
				sketches[i] = Sketch(e.sketch.Load())
			}
			for i, e := range batch[:n] {
				if own := sketches[i]; (own == 0 || own&labels == labels) && e.MayHave(labels) && !yield(e) {
					return false
				}
			}
			n = 0
			return true
		}
		for e := range entries {
			batch[n] = e
			n++
			if n == len(batch) && !sift() {
				return
			}
		}
		sift()
	}
}

func (p *packedLabels) sketch() Sketch {
	s := sketched
	for rest := p.text; rest != ""; {
		var name, value string
		name, rest = cutPacked(rest)
		value, rest = cutPacked(rest)
		s |= SketchOf(name, value)
	}
	return s
}
