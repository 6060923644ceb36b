package bolt

import (
	"errors"
	"fmt"
	"slices"

	"go.etcd.io/bbolt"

	"github.com/coracle-k8s/coracle/internal/base/newfile"
	"github.com/coracle-k8s/coracle/internal/state/boltfile"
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
	// The file is filled ahead after fillAfter transactions in a row whose records take up to smallTransaction bytes.
	fillAfter, smallTransaction = 8, 8 << 10
)

// A writer makes the transactions, one at a time. The index and the follower get
// an edit only after its sync has returned.
type writer struct {
	path     string
	file     *boltfile.File
	commit   func(*bbolt.Tx) error // writes and syncs
	follower storage.Follower
	index    *boltfile.Index

	buffer      []byte
	unreleased  int          // bytes written since the mapped pages were last released
	smallInARow int          // how many of the latest transactions were small
	dirSynced   bool         // whether the file's name is durable
	failure     error        // of the last transaction
	unconfirmed *unconfirmed // must be resolved before the next transaction

	reserve   reserve
	droppedAt int64 // the revision at which the history was last dropped
	freePages int64 // bytes that were then unused in the file, and that the file system did not take back
}

// An unconfirmed transaction has failed, and may have reached the disk all the same.
type unconfirmed struct {
	transaction int
	edit        boltfile.Edit
}

// A result is the revision of a write, or its error.
type result struct {
	revision int64
	err      error
}

func unavailable(cause error) error { return fmt.Errorf("%w: %w", storage.ErrUnavailable, cause) }

// write commits the writes that are allowed. With no writes, it only brings w.failure up to date.
//
// On a full disk the history goes first. If that is not enough, the writes that can lead to more
// room get the reserve: a deletion all of it, and an update, with which some deletions begin, half.
func (w *writer) write(writes []storage.Write, unwanted int64) []result {
	largest := w.index.Largest()
	for _, write := range writes {
		largest = max(largest, len(write.Value))
	}
	reserved := reserveFor(largest)
	results := w.writeTogether(writes, unwanted, reserved)
	if !w.isFull(results) {
		return results
	}
	defer w.fillReserve()
	deletes := slices.ContainsFunc(writes, func(write storage.Write) bool { return write.Value == nil })
	if deletes || w.droppedAt != w.index.Revision() {
		_ = w.reserve.resize(0) // the transactions will tell if there is still no room
		w.droppedAt, w.freePages = w.index.Revision(), w.file.DropHistory(w.index, w.transact)
		results = w.writeTogether(writes, unwanted, reserved)
	}
	if !w.isFull(results) {
		return results
	}
	for i, write := range writes {
		keep := reserved
		if write.Value == nil {
			keep = 0
		} else if write.Revision != 0 {
			keep /= 2
		}
		results[i] = w.writeTogether(writes[i:i+1], unwanted, keep)[0]
	}
	return results
}

// isFull reports whether the transaction with these results certainly failed, for lack of space.
func (w *writer) isFull(results []result) bool {
	err := w.failure
	if len(results) > 0 {
		err = results[0].err
	}
	return boltfile.IsFull(err) && w.unconfirmed == nil && w.dirSynced
}

func (w *writer) fillReserve() {
	_ = w.reserve.resize(reserveFor(w.index.Largest())) // the next write tries again
}

// writeTogether makes one transaction, which leaves the given number of bytes in the reserve.
func (w *writer) writeTogether(writes []storage.Write, unwanted, reserved int64) []result {
	results := make([]result, len(writes))
	revisions, err := w.tryWrites(writes, unwanted, reserved)
	for i := range results {
		switch {
		case err != nil:
			results[i].err = err
		case revisions[i] == 0:
			results[i].err = storage.ErrConflict
		default:
			results[i].revision = revisions[i]
		}
	}
	return results
}

// tryWrites returns the revision of each write, or zero for a conflict.
func (w *writer) tryWrites(writes []storage.Write, unwanted, reserved int64) ([]int64, error) {
	if err := w.prepare(); err != nil {
		w.failure = unavailable(err)
		return nil, w.failure
	}
	revisions, records := w.index.Number(writes)
	if len(records) == 0 && (len(writes) > 0 || w.failure == nil) {
		return revisions, nil
	}
	if err := w.reserve.resize(reserved); boltfile.IsFull(err) && w.reserve.size+w.freePages < reserved {
		w.failure = unavailable(err)
		return nil, w.failure
	}
	// Large transactions would have their pages written twice for little gain, and a disk that has been full has no space to spare.
	if w.smallInARow >= fillAfter && w.failure == nil && w.droppedAt == 0 {
		w.file.FillAhead()
	}
	edit := w.index.Compaction(unwanted, removeAtLeast+2*len(records))
	edit.Append = records
	w.failure = w.transact(edit)
	return revisions, w.failure
}

func (w *writer) prepare() error {
	if err := w.file.Verify(); err != nil {
		return fmt.Errorf("%w; back up the running server to keep its objects", err)
	}
	if !w.dirSynced {
		if err := newfile.SyncDir(w.path); err != nil {
			return err
		}
		w.dirSynced = true
	}
	if w.unconfirmed != nil {
		return w.resolve()
	}
	return nil
}

// resolve opens the file anew, and publishes the unconfirmed transaction if it is there.
func (w *writer) resolve() error {
	file, err := w.file.Reopen()
	if err != nil {
		return err
	}
	switch file.Transaction() {
	case w.unconfirmed.transaction:
		w.publish(w.unconfirmed.edit)
	case w.unconfirmed.transaction - 1:
	default:
		return errors.Join(errors.New("another process has written to the file; restart this one"), file.Close())
	}
	w.file, w.unconfirmed = file, nil
	return nil
}

// transact commits an edit and publishes it.
func (w *writer) transact(edit boltfile.Edit) error {
	tx, err := w.file.Begin(true)
	if err != nil {
		return unavailable(err)
	}
	id := tx.ID()
	if w.buffer, err = edit.Stage(tx, w.buffer); err != nil {
		return unavailable(errors.Join(err, tx.Rollback()))
	}
	err = w.commit(tx)
	w.file.NoteCommit()
	if err == nil {
		err = w.file.Verify() // the file may have gone during the sync
	} else if w.file.Transaction() == id-1 { // the meta page, which is what commits, was not written
		return unavailable(err)
	}
	if err != nil {
		w.unconfirmed = &unconfirmed{id, edit}
		return fmt.Errorf("%w: %w", storage.ErrUnknownOutcome, err)
	}
	w.publish(edit)
	w.smallInARow++
	if len(w.buffer) > smallTransaction {
		w.smallInARow = 0
	}
	w.releaseMemory()
	return nil
}

func (w *writer) publish(edit boltfile.Edit) {
	w.index.Apply(edit)
	if len(edit.Append) > 0 {
		w.follower.Apply(w.index.Revision(), edit.Append)
	}
}

// releaseMemory gives back the memory that writing has taken.
func (w *writer) releaseMemory() {
	w.unreleased += len(w.buffer)
	if w.unreleased > releaseEvery {
		w.file.Release()
		w.unreleased = 0
	}
	if cap(w.buffer) > maxBuffer {
		w.buffer = nil
	}
}

// close fails if the path does not lead to what was acknowledged.
func (w *writer) close() error {
	w.reserve.close()
	if err := errors.Join(w.file.Verify(), w.file.Close()); err != nil {
		return fmt.Errorf("bolt: close %s: %w", w.path, err)
	}
	return nil
}
