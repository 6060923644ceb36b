package crd

import (
	"fmt"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/version"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/object/conform"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/schema"
)

// compiled is a kind, and all that it was made from: within one epoch of the store, a generation stands for its spec.
type compiled struct {
	kind       *kind.Kind
	uid        string
	generation int64
	accepted   names
	epoch      int
	revision   int64
}

func (c compiled) serves(s *summary) bool {
	return c.kind != nil && c.epoch == s.entry.Epoch() && c.uid == s.entry.UID() && c.generation == s.generation && c.accepted.equal(s.status.accepted)
}

// Compile returns the kind that a stored definition serves, under its accepted names, or nil if it is not
// established. It parses no schema yet. The result is remembered, and stays the same pointer for as
// long as the definition's UID, spec and accepted names do.
func (d *definitions) Compile(e *store.Entry) (*kind.Kind, error) {
	s, err := summarize(e)
	if err != nil || !s.status.is(established) {
		return nil, err
	}
	d.mu.Lock()
	known := d.compiled[s.name()]
	d.mu.Unlock()
	if known.serves(s) {
		return known.kind, nil
	}
	k, err := d.compile(s)
	if err != nil {
		return nil, err
	}

	d.mu.Lock()
	defer d.mu.Unlock()
	if known = d.compiled[s.name()]; known.serves(s) {
		return known.kind, nil
	}
	// A request on an old snapshot must not displace what is newer, nor bring back what forget has dropped.
	newer := known.epoch < e.Epoch() || known.epoch == e.Epoch() && known.revision < e.Revision
	if newer && d.Store.Snapshot().Get(e.Key) != nil {
		d.compiled[s.name()] = compiled{k, strings.Clone(e.UID()), s.generation, s.status.accepted, e.Epoch(), e.Revision}
	}
	return k, nil
}

// forget drops the kind of a definition, if that is gone.
func (d *definitions) forget(name string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.Store.Snapshot().Get(keyOf(name)) == nil {
		delete(d.compiled, name)
	}
}

func (d *definitions) compile(s *summary) (*kind.Kind, error) {
	accepted := s.status.accepted
	if accepted.kind == "" || accepted.plural != s.wanted.plural {
		return nil, fmt.Errorf("the status of the definition %q says that it is established, but not under its own names", s.name())
	}
	k := new(accepted.declare(groupOf(s.name()), s.spec))
	k.Traits, k.Convert = traits.Custom(), d.converter(s)
	if d.release.Since(35) {
		k.Traits.Unowned = traits.StatusOwnsNoMetadata().Unowned
	}
	if k.Singular == "" || k.ListName == "" { // only if someone has edited the status
		k.Singular, k.ListName = s.wanted.singular, s.wanted.listKind
	}
	versions := s.versions()
	successor := newestCurrent(versions)
	if jsonx.Bool(s.spec, "preserveUnknownFields") {
		k.Validate = d.preservingValidator(versions)
	}
	for _, stored := range versions {
		var root func() *schema.Schema
		if stored.schema != nil && k.Validate == nil {
			root = lazySchema(stored.schema)
		}
		addVersion(k, stored.fields, root, successor)
	}
	if k.StorageVersion == "" {
		return nil, fmt.Errorf("the stored definition %q has no storage version", s.name())
	}
	return k, nil
}

// declare returns a kind with these names, and with the scope of a definition's spec.
func (n names) declare(group string, spec kind.Object) kind.Kind {
	return kind.Kind{
		Group: group, Name: n.kind, Plural: n.plural, Singular: n.singular, ListName: n.listKind,
		ShortNames: n.shortNames, Categories: n.categories, Namespaced: jsonx.String(spec, "scope") == scopeNamespaced,
	}
}

// addVersion adds an item of spec.versions to a kind. A deprecated one names the successor in its warning.
func addVersion(k *kind.Kind, fields kind.Object, root func() *schema.Schema, successor string) {
	v := compileVersion(fields)
	v.Schema = root
	if jsonx.Bool(fields, "deprecated") {
		v.Warning = deprecation(k, fields, successor)
	}
	if jsonx.Bool(fields, "storage") {
		k.StorageVersion = v.Name
	}
	k.Versions = append(k.Versions, v)
}

func compileVersion(fields kind.Object) kind.Version {
	v := kind.Version{
		Name:     jsonx.String(fields, "name"),
		Unserved: !jsonx.Bool(fields, "served"),
		Status:   jsonx.Map(fields, "subresources", "status") != nil,
	}
	if scale := jsonx.Map(fields, "subresources", "scale"); scale != nil {
		v.Scale = &kind.Scale{
			SpecReplicasPath:   jsonx.String(scale, "specReplicasPath"),
			StatusReplicasPath: jsonx.String(scale, "statusReplicasPath"),
			SelectorPath:       jsonx.String(scale, "labelSelectorPath"),
		}
	}
	for _, column := range jsonx.Maps(fields, "additionalPrinterColumns") {
		v.Columns = append(v.Columns, compileColumn(column))
	}
	for _, selectable := range jsonx.Maps(fields, "selectableFields") {
		v.Fields = append(v.Fields, kind.Field{Name: strings.TrimPrefix(jsonx.String(selectable, "jsonPath"), ".")})
	}
	return v
}

func lazySchema(text []byte) func() *schema.Schema {
	return sync.OnceValue(func() *schema.Schema {
		e, err := conform.Parse(text)
		if err != nil {
			// The text was parsed before it was stored, so it is damaged. Keep what is there, and accept nothing new.
			return &schema.Schema{PreserveUnknownFields: true, Not: &schema.Schema{}}
		}
		return e.Root
	})
}

func compileColumn(fields kind.Object) kind.Column {
	priority, _ := jsonx.Int(fields, "priority")
	c := kind.Column{
		Name: jsonx.String(fields, "name"), Type: jsonx.String(fields, "type"), Format: jsonx.String(fields, "format"),
		Description: jsonx.String(fields, "description"), Priority: int32(priority), Path: jsonx.String(fields, "jsonPath"),
	}
	if c.Description == "" {
		c.Description = "Custom resource definition column (in JSONPath format): " + c.Path
	}
	return c
}

// newestCurrent returns the served version of the highest priority that is not deprecated, or "".
func newestCurrent(versions []storedVersion) (newest string) {
	for _, v := range versions {
		name := jsonx.String(v.fields, "name")
		if jsonx.Bool(v.fields, "served") && !jsonx.Bool(v.fields, "deprecated") && (newest == "" || outranks(name, newest)) {
			newest = name
		}
	}
	return newest
}

func outranks(a, b string) bool { return version.CompareKubeAwareVersionStrings(a, b) > 0 }

func deprecation(k *kind.Kind, fields kind.Object, successor string) string {
	if own := jsonx.String(fields, "deprecationWarning"); own != "" {
		return own
	}
	name := jsonx.String(fields, "name")
	warning := fmt.Sprintf("%s/%s %s is deprecated", k.Group, name, k.Name)
	if successor != "" && outranks(successor, name) {
		warning += fmt.Sprintf("; use %s/%s %s", k.Group, successor, k.Name)
	}
	return warning
}
