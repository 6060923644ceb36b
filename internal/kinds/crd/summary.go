package crd

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// A summary is a stored definition without its versions. Making one takes a time that does not grow with the schemas.
type summary struct {
	entry      *store.Entry
	generation int64
	approval   string // the annotation's value

	// spec has all but the versions.
	spec   kind.Object
	wanted names
	status status

	// versionsAt is where the versions begin in the entry's Data, and zero if there are none.
	versionsAt int
}

type summaryKey struct{}

func summarize(e *store.Entry) (*summary, error) {
	return store.Memo(e, summaryKey{}, func() (*summary, error) {
		s := &summary{entry: e, spec: kind.Object{}}
		s.readHead()
		if err := s.readStatus(); err != nil {
			return nil, fmt.Errorf("the stored definition %q: %w", e.Key.Name, err)
		}
		s.wanted = namesOf(jsonx.Map(s.spec, "names"))
		return s, nil
	})
}

// readHead stops at the versions, which sort last in the spec.
func (s *summary) readHead() {
	in := jsonx.Scanner{Text: s.entry.Data}
	for key := range in.Members() {
		switch key {
		case "metadata":
			s.readMetadata(&in)
		case "spec":
			for key := range in.Members() {
				if key == "versions" {
					s.versionsAt = in.At
					return
				}
				s.spec[key] = in.Value()
			}
		}
	}
}

func (s *summary) readMetadata(in *jsonx.Scanner) {
	for key := range in.Members() {
		switch key {
		case "generation":
			s.generation, _ = in.Value().(int64)
		case "annotations":
			for key := range in.Members() {
				if key == approvalAnnotation {
					s.approval, _ = in.Value().(string)
				}
			}
		}
	}
}

// readStatus searches from the end. The status sorts last, always begins with the same
// key, and holds nothing that looks like its own beginning: quotes in strings are escaped.
func (s *summary) readStatus() error {
	const key, beginning = `,"status":`, `{"acceptedNames":`
	data := s.entry.Data
	i := bytes.LastIndex(data, []byte(key+beginning))
	if i < 0 {
		return errors.New("it has no status")
	}
	object, err := jsonx.DecodeObject(data[i+len(key) : len(data)-1])
	s.status = statusOf(object)
	return err
}

func (s *summary) name() string { return s.entry.Key.Name }

// groupOf returns the group of the definition with a name.
func groupOf(name string) string {
	_, group, _ := strings.Cut(name, ".")
	return group
}

// A storedVersion is an item of spec.versions with its schema left as text.
type storedVersion struct {
	fields kind.Object
	schema []byte // of openAPIV3Schema, if any; part of the entry's Data
}

func (s *summary) versions() (versions []storedVersion) {
	if s.versionsAt == 0 {
		return nil
	}
	in := jsonx.Scanner{Text: s.entry.Data, At: s.versionsAt}
	for range in.Items() {
		v := storedVersion{fields: kind.Object{}}
		for key := range in.Members() {
			if key != "schema" {
				v.fields[key] = in.Value()
				continue
			}
			for key := range in.Members() {
				if key == "openAPIV3Schema" {
					v.schema = in.Raw()
				}
			}
		}
		versions = append(versions, v)
	}
	return versions
}

// Terminating reports whether a stored definition's objects are being deleted.
func (*definitions) Terminating(e *store.Entry) bool {
	if !e.Terminating() {
		return false
	}
	s, err := summarize(e)
	return err != nil || s.status.is(terminating)
}
