package store

import "unique"

// An Owner is an owner reference.
type Owner struct {
	APIVersion, Kind, Name, UID string
	Controller, BlockDeletion   bool
}

// metadata is what the server needs of an object without decoding it. Its
// strings are copies, so that an index which keeps one does not keep the object.
type metadata struct {
	labels    packedLabels
	uid       string
	lifecycle *lifecycle // nil for the many objects that have none of it
}

type lifecycle struct {
	owners      []Owner
	finalizers  []string
	terminating bool
}

func (e *Entry) readMetadata() *metadata {
	m := new(metadata)
	start, found := e.metadataStart()
	if !found {
		return m
	}
	var l lifecycle
	for name, value := range members(e.Data[start:]) {
		switch string(name) {
		case `"uid"`:
			m.uid = string(unquote(value))
		case `"labels"`:
			m.labels = packLabels(value)
		case `"deletionTimestamp"`:
			l.terminating = string(value) != "null"
		case `"finalizers"`:
			for finalizer := range elements(value) {
				l.finalizers = append(l.finalizers, string(unquote(finalizer)))
			}
		case `"ownerReferences"`:
			for owner := range elements(value) {
				l.owners = append(l.owners, unique.Make(readOwner(owner)).Value()) // siblings share the strings
			}
		}
	}
	if l.terminating || l.owners != nil || l.finalizers != nil {
		m.lifecycle = new(l)
	}
	return m
}

func readOwner(data []byte) (o Owner) {
	for name, value := range members(data) {
		switch string(name) {
		case `"apiVersion"`:
			o.APIVersion = string(unquote(value))
		case `"kind"`:
			o.Kind = string(unquote(value))
		case `"name"`:
			o.Name = string(unquote(value))
		case `"uid"`:
			o.UID = string(unquote(value))
		case `"controller"`:
			o.Controller = string(value) == "true"
		case `"blockOwnerDeletion"`:
			o.BlockDeletion = string(value) == "true"
		}
	}
	return o
}
