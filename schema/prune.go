package schema

import (
	"slices"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// Prune drops, in place, a resource's unknown fields and the nulls that are neither allowed nor defaulted.
// It returns the sorted paths of the unknown fields, and after them of those in embedded resources' metadata.
//
// It leaves the root's apiVersion, kind and metadata alone, and coerces those of embedded resources.
// The error is for one of these that has the wrong type. Such a field is dropped too, so that
// whoever reads an object that was stored under another schema can go on.
func (s *Schema) Prune(object map[string]any) (unknown []string, err error) {
	p := pruner{at: newTrail()}
	p.object(s, object, s.PreserveUnknownFields, true)
	slices.Sort(p.unknown)
	inMetadata, fault := s.coerceEmbedded(nil, object)
	unknown = append(p.unknown, inMetadata...)
	if fault != nil {
		return unknown, fault
	}
	return unknown, nil
}

type pruner struct {
	at      trail
	unknown []string
	count   int // of unknown fields, listed or not
	size    int // of the paths listed
}

// value prunes by a schema, or by none, which knows no field. keep is set below a list that preserves unknown fields.
func (p *pruner) value(s *Schema, value any, keep bool) {
	if s == nil {
		if keep {
			return
		}
		s = new(Schema)
	}
	keep = keep || s.PreserveUnknownFields
	switch value := value.(type) {
	case map[string]any:
		p.object(s, value, keep, false)
	case []any:
		for i, item := range value {
			if isComposite(item) {
				p.at.push(step{index: i, kind: indexStep})
				p.value(s.Items, item, keep)
				p.at.pop()
			}
		}
	}
}

func (p *pruner) object(s *Schema, object map[string]any, keep, root bool) {
	for key, value := range object {
		header := (root || s.EmbeddedResource) && jsonx.IsHeader(key)
		if header && root {
			continue
		}
		switch child, _ := s.child(key); {
		case value == nil && child != nil:
			if child.dropsNull() {
				delete(object, key)
			}
		case header:
			child.dropNulls(value)
		case child != nil || s.AdditionalAllowed != nil:
			if isComposite(value) {
				p.at.push(step{key: key})
				p.value(child, value, false)
				p.at.pop()
			}
		case !keep:
			delete(object, key)
			p.record(key)
		}
	}
}

func (s *Schema) dropsNull() bool { return !s.Nullable && s.Default == nil }

// dropNulls is all the pruning that a schema does to an embedded resource's metadata.
func (s *Schema) dropNulls(value any) {
	if s == nil {
		return
	}
	switch value := value.(type) {
	case map[string]any:
		for key, v := range value {
			if child, _ := s.child(key); v == nil && child != nil && child.dropsNull() {
				delete(value, key)
			} else {
				child.dropNulls(v)
			}
		}
	case []any:
		for _, item := range value {
			s.Items.dropNulls(item)
		}
	}
}

func (p *pruner) record(key string) {
	p.count++
	if p.size > maxReportBytes {
		return
	}
	p.at.push(step{key: key})
	path := p.at.dotted()
	p.at.pop()
	p.unknown, p.size = append(p.unknown, path), p.size+len(path)
}
