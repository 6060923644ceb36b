package engine

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// A Query asks for the objects of a collection, to list or to watch.
type Query struct {
	admission.Ref
	Labels labels.Selector // nil selects all
	Fields fields.Selector // nil selects all

	ResourceVersion string
	Match           metav1.ResourceVersionMatch
	Limit           int64
	Continue        string

	// InitialEvents is a watch's sendInitialEvents, if the client gave it.
	InitialEvents *bool
	Bookmarks     bool
}

// A selector picks entries: by key and labels first, which needs no decoding, and then by other fields.
type selector struct {
	view      *registry.View
	namespace string // empty means all
	name      string // set if only one name can match
	labels    labels.Selector
	sketch    store.Sketch // of the labels that must have one value
	keyTerms  []term
	terms     []term
	// shownLabels stands in for labels if a conversion may change them, so that they are read from the object as it is shown.
	shownLabels labels.Selector
	long        bool // whether it has enough terms to make a scan slow
}

// A term is one requirement of a field selector.
type term struct {
	field  int // an index of the version's Fields, or one of the constants below
	value  string
	negate bool
}

const (
	nameField = -1 - iota
	namespaceField
)

const manyTerms = 16

// maxTopics bounds the values of a label that one watcher subscribes to.
const maxTopics = 64

func (t *term) holds(value string) bool { return (value == t.value) != t.negate }

func newSelector(view *registry.View, q *Query) (*selector, error) {
	s := &selector{view: view, namespace: keyOf(view, q.Namespace, "").Namespace}
	if q.Labels != nil && !q.Labels.Empty() {
		terms, _ := q.Labels.Requirements()
		s.long = len(terms) > manyTerms
		if view.Calls() {
			s.shownLabels = q.Labels
		} else {
			s.labels, s.sketch = q.Labels, sketchOf(terms)
		}
	}
	var requirements fields.Requirements
	if q.Fields != nil {
		requirements = q.Fields.Requirements()
	}
	for _, r := range requirements {
		t := term{value: r.Value, negate: r.Operator == selection.NotEquals}
		switch {
		case r.Field == "metadata.name":
			t.field = nameField
			if !t.negate {
				s.name = r.Value
			}
		case r.Field == "metadata.namespace" && (view.Resource.Namespaced || !view.Resource.Traits.ExtensionRoutes && len(view.Version.Fields) == 0):
			t.field = namespaceField
		default:
			t.field = slices.IndexFunc(view.Version.Fields, func(f kind.Field) bool { return f.Name == r.Field })
			if t.field < 0 {
				return nil, unknownField(view, r.Field)
			}
			s.terms = append(s.terms, t)
			continue
		}
		s.keyTerms = append(s.keyTerms, t)
	}
	s.long = s.long || len(requirements) > manyTerms
	if q.Name != "" && s.name != q.Name {
		if len(requirements) > 0 {
			return nil, apierrors.NewBadRequest("fieldSelector metadata.name doesn't match requested name")
		}
		s.name, s.keyTerms = q.Name, []term{{field: nameField, value: q.Name}}
	}
	return s, nil
}

func sketchOf(requirements labels.Requirements) (sketch store.Sketch) {
	for _, r := range requirements {
		switch values := r.ValuesUnsorted(); r.Operator() {
		case selection.Equals, selection.DoubleEquals, selection.In:
			if len(values) == 1 {
				sketch |= store.SketchOf(r.Key(), values[0])
			}
		}
	}
	return sketch
}

// topics returns the ways in which a watcher can subscribe, the most telling first. In each, every
// selected object has one of the topics. A router reads no field for which it would have to call out.
func (s *selector) topics() (choices [][]topic) {
	namespace := s.namespace
	for _, t := range s.keyTerms {
		if t.field == namespaceField && !t.negate && namespace == "" {
			namespace = t.value
		}
	}
	if s.name != "" {
		return [][]topic{{{kind: byName, namespace: namespace, value: s.name}}}
	}
	for _, t := range s.terms {
		if !t.negate && !s.view.Calls() {
			choices = append(choices, []topic{{kind: topicKind(t.field), namespace: namespace, value: t.value}})
		}
	}
	var requirements labels.Requirements
	if s.labels != nil {
		requirements, _ = s.labels.Requirements()
	}
	var names [][]topic
	for _, r := range requirements {
		switch r.Operator() {
		case selection.Equals, selection.DoubleEquals, selection.In:
			var topics []topic
			for _, value := range r.ValuesUnsorted() {
				topics = append(topics, topic{kind: byLabel, namespace: namespace, label: r.Key(), value: value})
			}
			if len(topics) <= maxTopics {
				choices = append(choices, topics)
				continue
			}
			fallthrough
		case selection.Exists, selection.GreaterThan, selection.LessThan:
			names = append(names, []topic{{kind: byLabelName, namespace: namespace, label: r.Key()}})
		}
	}
	switch {
	case choices != nil:
		return choices
	case names == nil && namespace != "":
		return [][]topic{{{kind: byNamespace, namespace: namespace}}}
	}
	return names
}

func unknownField(view *registry.View, name string) error {
	if view.Resource.Traits.NamesKnownFields && len(view.Version.Fields) == 0 {
		return apierrors.NewBadRequest(`"` + name + `" is not a known field selector: only "metadata.name", "metadata.namespace"`)
	}
	return apierrors.NewBadRequest("field label not supported: " + name)
}

// everything reports whether the selector takes every object of its namespace.
func (s *selector) everything() bool {
	return s.labels == nil && len(s.keyTerms) == 0 && !s.readsShown()
}

// readsShown reports whether an entry that may match must still be tested as the view shows it.
func (s *selector) readsShown() bool { return len(s.terms) > 0 || s.shownLabels != nil }

func (s *selector) mayMatch(stored *store.Entry) bool {
	if s.sketch != 0 && !stored.MayHave(s.sketch) || s.namespace != "" && stored.Key.Namespace != s.namespace {
		return false
	}
	for i := range s.keyTerms {
		t, value := &s.keyTerms[i], stored.Key.Name
		if t.field == namespaceField {
			value = stored.Key.Namespace
		}
		if !t.holds(value) {
			return false
		}
	}
	if s.long && s.labels != nil {
		return s.labels.Matches(labels.Set(stored.LabelMap()))
	}
	return s.labels == nil || s.labels.Matches(stored.Labels())
}

func (s *selector) matchesShown(shown *store.Entry) (bool, error) {
	if s.shownLabels != nil && !s.shownLabels.Matches(labels.Set(shown.LabelMap())) {
		return false, nil
	}
	if len(s.terms) == 0 {
		return true, nil
	}
	values, err := s.view.FieldValues(shown)
	if err != nil {
		return false, err
	}
	return !slices.ContainsFunc(s.terms, func(t term) bool { return !t.holds(values[t.field]) }), nil
}

// isUnlikely reports whether an entry would be selected only if a conversion changed its labels. While conversions
// fail it is left out, so that a query for other objects is still answered, as the reference answers it from its cache.
func (s *selector) isUnlikely(stored *store.Entry) bool {
	return s.shownLabels != nil && !s.shownLabels.Matches(labels.Set(stored.LabelMap()))
}

// pick returns a stored entry as the view shows it, or nil if it is nil or not selected.
func (s *selector) pick(ctx context.Context, stored *store.Entry) (*store.Entry, error) {
	if stored == nil || !s.mayMatch(stored) {
		return nil, nil
	}
	shown, err := s.view.Show(ctx, stored)
	if err != nil && s.isUnlikely(stored) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	if ok, err := s.matchesShown(shown); !ok {
		return nil, err
	}
	return shown, nil
}
