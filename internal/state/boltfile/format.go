// Package boltfile reads and writes the database file. Format 1 is a bbolt file with two buckets:
//
//	coracle   "format" and "floor", each a number
//	log       a record (package record) under its revision
//
// Numbers take 8 bytes, big-endian. The records up to the floor are the objects
// as they were at the floor. Those after it are every change since, with no gap.
// A bbolt file without buckets is an empty database, at revision 1.
//
// Format 2 is the same, but its values may be encrypted. A file gets it with the first that is.
//
// Keys are revisions, not names, so that a transaction appends to one leaf of
// the tree instead of rewriting one for each object.
package boltfile

import (
	"encoding/binary"

	"go.etcd.io/bbolt"

	"github.com/coracle-k8s/coracle/internal/state/record"
	"github.com/coracle-k8s/coracle/storage"
)

const (
	plainFormat, encryptedFormat = 1, 2

	headerBucket = "coracle"
	logBucket    = "log"
	formatKey    = "format"
	floorKey     = "floor"
)

func number(n int64) []byte { return binary.BigEndian.AppendUint64(make([]byte, 0, 8), uint64(n)) }

// parseNumber returns zero for anything but a number above zero.
func parseNumber(data []byte) int64 {
	if len(data) != 8 {
		return 0
	}
	return max(0, int64(binary.BigEndian.Uint64(data)))
}

// An Edit is what one transaction does.
type Edit struct {
	Append []storage.Record
	Floor  int64   // the new floor, or zero to leave it
	Remove []int64 // the revisions of the records that the new floor makes obsolete
}

// Stage makes the edit in a transaction. It encodes into buffer, and returns it for use after the
// transaction has ended.
func (e Edit) Stage(tx *bbolt.Tx, buffer []byte) ([]byte, error) {
	log, err := openLog(tx)
	if err != nil {
		return buffer, err
	}
	log.FillPercent = 1 // nothing is ever inserted between two keys
	buffer = buffer[:0]
	for _, r := range e.Append {
		start := len(buffer)
		buffer = record.Append(buffer, r)
		if err := log.Put(number(r.Revision), buffer[start:]); err != nil {
			return buffer, err
		}
	}
	for _, revision := range e.Remove {
		if err := log.Delete(number(revision)); err != nil {
			return buffer, err
		}
	}
	header := tx.Bucket([]byte(headerBucket))
	if record.AnyEncrypted(e.Append) && parseNumber(header.Get([]byte(formatKey))) < encryptedFormat {
		if err := header.Put([]byte(formatKey), number(encryptedFormat)); err != nil {
			return buffer, err
		}
	}
	if e.Floor != 0 {
		err = header.Put([]byte(floorKey), number(e.Floor))
	}
	return buffer, err
}

// openLog makes the buckets with the first write, which spares a new file a transaction.
func openLog(tx *bbolt.Tx) (*bbolt.Bucket, error) {
	if log := tx.Bucket([]byte(logBucket)); log != nil {
		return log, nil
	}
	header, err := tx.CreateBucket([]byte(headerBucket))
	if err != nil {
		return nil, err
	}
	if err := header.Put([]byte(formatKey), number(plainFormat)); err != nil {
		return nil, err
	}
	if err := header.Put([]byte(floorKey), number(1)); err != nil {
		return nil, err
	}
	return tx.CreateBucket([]byte(logBucket))
}
