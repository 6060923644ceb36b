package schema

import (
	"regexp"

	"github.com/coracle-k8s/coracle/internal/base/formats"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
)

// A trait is something that a node, or a node below it, has. A walk that looks for one skips the subtrees without it.
type trait = uint32

const (
	hasDefault trait = 1 << iota
	hasUniqueList
	hasEmbedded
	traitsKnown
)

func (s *Schema) has(t trait) bool { return s != nil && s.allTraits()&t != 0 }

func (s *Schema) allTraits() trait {
	if s == nil {
		return 0
	}
	if t := s.traits.Load(); t != 0 {
		return t
	}
	// While its traits are worked out, a node claims all of them, which is always safe. Other
	// goroutines can use that answer, and it stops the recursion in a schema with a cycle.
	s.traits.Store(^trait(0))
	t := traitsKnown | s.Items.allTraits() | s.AdditionalProperties.allTraits()
	for _, p := range s.Properties {
		t |= p.allTraits()
	}
	if s.Default != nil {
		t |= hasDefault
	}
	if s.ListType == "set" || s.ListType == "map" {
		t |= hasUniqueList
	}
	if s.EmbeddedResource {
		t |= hasEmbedded
	}
	s.traits.Store(t)
	return t
}

// A memo is what a node derives from its keywords when a value first needs it.
type memo struct {
	pattern         *regexp.Regexp
	patternErr      error
	lenient, strict format          // as the releases until 1.34 and the later ones see it
	words           map[string]bool // the strings of a long enum
	defaulted       []property      // the properties with the trait hasDefault
	defaultSize     int             // of the default, in JSON
}

type format struct {
	test  func(string) bool // nil unless it is one of strings
	known bool
}

type property struct {
	name   string
	schema *Schema
}

// short is the length up to which a search beats a hash table.
const short = 8

func (s *Schema) derived() *memo {
	if m := s.memo.Load(); m != nil {
		return m
	}
	m := &memo{}
	if s.Format != "" {
		m.lenient.test, m.lenient.known = formats.In(release.All()[0], s.Type, s.Format)
		m.strict.test, m.strict.known = formats.In(release.Newest(), s.Type, s.Format)
	}
	if s.Default != nil {
		m.defaultSize = len(jsonx.Append(nil, s.Default))
	}
	if s.Pattern != "" {
		m.pattern, m.patternErr = regexp.Compile(s.Pattern)
	}
	if len(s.Enum) > short {
		m.words = make(map[string]bool, len(s.Enum))
		for _, allowed := range s.Enum {
			if word, ok := allowed.(string); ok {
				m.words[word] = true
			}
		}
	}
	for name, p := range s.Properties {
		if p.has(hasDefault) {
			m.defaulted = append(m.defaulted, property{name, p})
		}
	}
	s.memo.Store(m)
	return m
}
