package boltfile

import (
	"slices"
	"strings"
	"syscall"

	"go.etcd.io/bbolt"
)

// IsFull reports whether an error comes from a full disk or a spent quota.
// It goes by the text, because bbolt does not wrap the errors of growing the file.
func IsFull(err error) bool {
	return err != nil && (strings.Contains(err.Error(), syscall.ENOSPC.Error()) || strings.Contains(err.Error(), syscall.EDQUOT.Error()))
}

// fillStep is how much FillAhead writes at once.
const fillStep = 256 << 10

// FillAhead writes zeros behind the last page, if the next few pages have no blocks yet. It goes between
// transactions that are known to be durable. A sync that gives the file a block must record that too, which
// costs a small transaction as much as its pages do. This way one sync records the blocks of many.
func (f *File) FillAhead() {
	var end int64
	_ = f.View(func(tx *bbolt.Tx) error { // a failure leaves zero
		end = tx.Size()
		return nil
	})
	if end == 0 || f.filled >= end+fillStep/8 {
		return
	}
	start := max(end, f.filled)
	f.filled = min(start+fillStep, f.info.Size())
	// Each page is written by itself, or Linux would keep several in one piece of its cache, and write them all when one changes.
	zeros := make([]byte, f.pageSize)
	for at := start; at < f.filled; at += int64(len(zeros)) {
		if _, err := f.file.WriteAt(zeros, at); err != nil {
			return // the transaction will tell if it has no room
		}
	}
}

// DropHistory frees space on a full disk. It removes as much history as it can, and gives the unused
// pages back to the file system. It returns the size of the unused pages that the system did not take.
// The function commit makes one edit and, if that succeeds, applies it to the index.
//
// Removing records takes space too, since bbolt writes a copy of each page that it changes.
// So a step that fails is tried again at half the size.
func (f *File) DropHistory(index *Index, commit func(Edit) error) (kept int64) {
	const firstStep, largestStep = 256, 4096
	for step := firstStep; step > 0; {
		edit := index.Compaction(index.Revision(), step)
		if edit.Floor == 0 {
			break
		}
		before := f.Transaction()
		switch err := commit(edit); {
		case err == nil:
			step = min(2*step, largestStep)
		case !IsFull(err) || f.Transaction() != before:
			return 0 // the step may be on the disk or not, so no page is known to be unused
		default:
			f.freeUnusedPages()
			step /= 2
		}
	}
	return f.freeUnusedPages()
}

// freeUnusedPages returns the size of the unused pages that the file system did not take back.
func (f *File) freeUnusedPages() (kept int64) {
	used, err := f.usedPages()
	// Until the latest transaction is durable, the pages that it freed are still needed.
	if err != nil || f.file.Sync() != nil {
		return 0
	}
	size := int64(f.Info().PageSize)
	for start := metaPages; start < len(used); start++ {
		if used[start] {
			continue
		}
		count := slices.Index(used[start:], true)
		if count < 0 {
			count = len(used) - start
		}
		if f.punchHole(int64(start)*size, int64(count)*size) != nil {
			kept += int64(count) * size
		}
		start += count
	}
	// A transaction that failed may have left blocks behind the last page.
	if info, err := f.file.Stat(); err == nil {
		end := int64(len(used)) * size
		_ = f.punchHole(end, info.Size()-end) // the range may be empty
	}
	return kept
}

// usedPages says for each page whether a tree holds it. It does not ask bbolt, which would read the
// unused pages through its mapping: on a full tmpfs, reading a hole in that way ends the process.
func (f *File) usedPages() (used []bool, err error) {
	err = f.View(func(tx *bbolt.Tx) error {
		pages, buckets, err := f.readRoot(tx)
		if err != nil {
			return err
		}
		for _, bucket := range buckets {
			if err := pages.bucket(bucket, func(_, _ []byte, _ bool) error { return nil }); err != nil {
				return err
			}
		}
		used = pages.seen
		return nil
	})
	return used, err
}
