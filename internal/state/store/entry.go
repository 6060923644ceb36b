package store

import (
	"bytes"
	"cmp"
	"math"
	"strconv"
	"sync/atomic"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/storage"
)

// Mark follows the JSON of an object whose bytes are not simply what its kind has written, and must not pass for that.
const Mark = " "

// An Entry is one object at one revision. It is immutable, and so is whatever
// its methods return.
type Entry struct {
	sketch atomic.Uint64 // of the labels, made on first use

	Key      storage.Key
	Revision int64
	// Data is canonical JSON without resourceVersion, as jsonx.AppendObject
	// writes it: apiVersion, kind and metadata come first, in that order. The [Mark] may follow it.
	Data []byte

	epoch    int32
	reloaded bool
	stale    bool
	marked   bool
	// metadataAt is where the metadata opens in Data, if that fits, and otherwise zero.
	metadataAt uint8

	meta  atomic.Pointer[metadata] // read from Data on first use
	memos atomic.Pointer[memo]
	slots atomic.Pointer[Slot] // the newest
}

// NewEntry makes an entry that is in no Store.
func NewEntry(key storage.Key, revision int64, data []byte) *Entry {
	at, _ := metadataStart(data[:min(len(data), math.MaxUint8+1)])
	return &Entry{Key: key, Revision: revision, Data: data, marked: bytes.HasSuffix(data, []byte(Mark)), metadataAt: uint8(at)}
}

// metadataStart returns the index of the brace that opens the metadata.
func (e *Entry) metadataStart() (int, bool) {
	if e.metadataAt != 0 {
		return int(e.metadataAt), true
	}
	return metadataStart(e.Data)
}

// With returns an entry of e's key and revision that holds other canonical bytes. It is in no Store.
func (e *Entry) With(data []byte) *Entry {
	other := NewEntry(e.Key, e.Revision, data)
	other.epoch, other.reloaded = e.epoch, e.reloaded
	return other
}

// Compare orders two states of one object by when they reached the Store. Zero means that they are the same state.
func (e *Entry) Compare(other *Entry) int {
	return cmp.Or(cmp.Compare(e.epoch, other.epoch), cmp.Compare(e.Revision, other.Revision))
}

// Epoch is that of the snapshots that hold the entry.
func (e *Entry) Epoch() int { return int(e.epoch) }

// Reloaded reports whether the entry came with a reload. If so, any program may have written it, whatever its revision.
func (e *Entry) Reloaded() bool { return e.reloaded }

// Stale reports whether the object is not stored as the Store's Cipher would store it, as after a change of keys.
func (e *Entry) Stale() bool { return e.stale }

// Marked reports whether Data ends in the [Mark].
func (e *Entry) Marked() bool { return e.marked }

// UID returns metadata.uid.
func (e *Entry) UID() string { return e.metadata().uid }

// Labels returns metadata.labels.
func (e *Entry) Labels() Labels { return &e.metadata().labels }

// Owners returns metadata.ownerReferences.
func (e *Entry) Owners() []Owner { return e.lifecycle().owners }

// Finalizers returns metadata.finalizers.
func (e *Entry) Finalizers() []string { return e.lifecycle().finalizers }

// Terminating reports whether the object has a deletionTimestamp.
func (e *Entry) Terminating() bool { return e.lifecycle().terminating }

func (e *Entry) metadata() *metadata {
	m := e.meta.Load()
	if m == nil {
		m = e.readMetadata()
		e.meta.Store(m)
	}
	return m
}

func (e *Entry) lifecycle() lifecycle {
	if l := e.metadata().lifecycle; l != nil {
		return *l
	}
	return lifecycle{}
}

// AppendJSON appends Data with the given revision spliced in as
// metadata.resourceVersion. It becomes the first member of metadata, since that
// place is found without reading the others.
func (e *Entry) AppendJSON(dst []byte, revision int64) []byte {
	head, rest := e.SplitJSON(dst, revision)
	return append(head, rest...)
}

// SplitJSON is AppendJSON that stops after the revision, and returns the rest as a part of Data.
func (e *Entry) SplitJSON(dst []byte, revision int64) (head, rest []byte) {
	if at, found := e.metadataStart(); found {
		return beforeMembers(appendVersion(append(dst, e.Data[:at+1]...), revision), e.Data[at+1:])
	}
	rest, isObject := bytes.CutPrefix(e.Data, []byte("{"))
	if !isObject {
		return dst, e.Data
	}
	return beforeMembers(append(appendVersion(append(dst, `{"metadata":{`...), revision), '}'), rest)
}

// SplitMetadata is SplitJSON for the value of metadata alone. It leaves out a revision of zero.
func (e *Entry) SplitMetadata(dst []byte, revision int64) (head, rest []byte) {
	metadata := []byte("{}")
	if at, found := e.metadataStart(); found {
		metadata = (&jsonx.Scanner{Text: e.Data, At: at}).Raw()
	}
	if revision == 0 {
		return dst, metadata
	}
	return beforeMembers(appendVersion(append(dst, '{'), revision), metadata[1:])
}

func appendVersion(dst []byte, revision int64) []byte {
	dst = append(dst, `"resourceVersion":"`...)
	return append(strconv.AppendInt(dst, revision, 10), '"')
}

// beforeMembers readies an object to go on with the text that followed another's opening brace.
func beforeMembers(dst, members []byte) (head, rest []byte) {
	if len(members) > 0 && members[0] != '}' {
		dst = append(dst, ',')
	}
	return dst, members
}
