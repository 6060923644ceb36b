package bolt

import (
	"errors"
	"fmt"

	"go.etcd.io/bbolt"

	"github.com/coracle-k8s/coracle/internal/base/newfile"
	"github.com/coracle-k8s/coracle/internal/state/boltfile"
	"github.com/coracle-k8s/coracle/internal/state/ledger"
	"github.com/coracle-k8s/coracle/storage"
)

const (
	// removeAtLeast is how many obsolete records a transaction may remove beyond twice what it adds.
	// So compaction outruns the writes, and needs no transaction of its own and no long one.
	removeAtLeast = 256
	// releaseEvery is how many bytes are written between two releases of the file's mapped pages.
	releaseEvery = 1 << 20
	// maxBuffer is the largest buffer that is kept between transactions.
	maxBuffer = 1 << 20
)

// A writer makes the transactions, one at a time. The index and the follower get
// an edit only after its sync has returned.
type writer struct {
	path     string
	file     *boltfile.File
	commit   func(*bbolt.Tx) error // writes and syncs
	follower storage.Follower
	index    index

	buffer     []byte
	unreleased int
	named      bool   // the file's directory has been synced
	failure    error  // of the last transaction
	doubt      *doubt // must be settled before the next transaction
}

// A doubt is a failed transaction that may have reached the disk all the same.
type doubt struct {
	transaction int
	edit        boltfile.Edit
}

func newWriter(path string, file *boltfile.File, contents boltfile.Contents) *writer {
	w := &writer{path: path, file: file, commit: (*bbolt.Tx).Commit}
	w.index.revisions = ledger.New(len(contents.Base.Objects) + len(contents.History))
	for _, r := range contents.Base.Objects {
		w.index.add(r)
	}
	for _, r := range contents.History {
		w.index.add(r)
	}
	w.index.floor, w.index.revision = contents.Base.Revision, contents.Revision()
	return w
}

// write commits the writes that are allowed, and returns their revisions. With no writes, it tests the disk.
func (w *writer) write(writes []storage.Write, unwanted int64) ([]int64, error) {
	if err := w.prepare(); err != nil {
		w.failure = fmt.Errorf("%w: %w", storage.ErrUnavailable, err)
		return nil, w.failure
	}
	revisions, records := w.index.number(writes)
	if len(records) == 0 && len(writes) > 0 {
		return revisions, nil
	}
	edit := boltfile.Edit{Append: records}
	edit.Floor, edit.Remove = w.index.compaction(unwanted, removeAtLeast+2*len(records))
	if w.failure = w.transact(edit); w.failure != nil {
		return nil, w.failure
	}
	w.publish(edit)
	w.shrink()
	return revisions, nil
}

func (w *writer) prepare() error {
	if !w.named {
		if err := newfile.SyncDir(w.path); err != nil {
			return err
		}
		w.named = true
	}
	if w.doubt != nil {
		return w.settle()
	}
	return nil
}

// settle opens the file anew, and publishes the transaction in doubt if it is there.
func (w *writer) settle() error {
	file, err := w.file.Reopen(w.path)
	if err != nil {
		return err
	}
	switch file.Transaction() {
	case w.doubt.transaction:
		w.publish(w.doubt.edit)
	case w.doubt.transaction - 1:
	default:
		return errors.Join(errors.New("another process has written to the file; restart this one"), file.Close())
	}
	w.file, w.doubt = file, nil
	return nil
}

func (w *writer) transact(edit boltfile.Edit) error {
	tx, err := w.file.Begin(true)
	if err != nil {
		return fmt.Errorf("%w: %w", storage.ErrUnavailable, err)
	}
	id := tx.ID()
	if w.buffer, err = edit.Stage(tx, w.buffer); err != nil {
		return fmt.Errorf("%w: %w", storage.ErrUnavailable, errors.Join(err, tx.Rollback()))
	}
	if err = w.commit(tx); err == nil {
		return nil
	}
	if w.file.Transaction() == id-1 { // the meta page, which is what commits, was not written
		return fmt.Errorf("%w: %w", storage.ErrUnavailable, err)
	}
	w.doubt = &doubt{id, edit}
	return fmt.Errorf("%w: %w", storage.ErrUnknownOutcome, err)
}

func (w *writer) publish(edit boltfile.Edit) {
	w.index.compacted(edit.Floor, len(edit.Remove))
	for _, r := range edit.Append {
		w.index.add(r)
	}
	if len(edit.Append) > 0 {
		w.follower.Apply(w.index.revision, edit.Append)
	}
}

// shrink gives back the memory that writing has taken.
func (w *writer) shrink() {
	if w.unreleased += len(w.buffer); w.unreleased > releaseEvery {
		w.file.Release()
		w.unreleased = 0
	}
	if cap(w.buffer) > maxBuffer {
		w.buffer = nil
	}
}
