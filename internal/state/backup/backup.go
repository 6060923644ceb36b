// Package backup writes and reads a copy of every object at one revision. Format 1 is:
//
//	"coracle backup 1\n"
//	revision  8 bytes
//	count     8 bytes
//	objects   for each, a length of 4 bytes and a record (package record)
//	checksum  SHA-256 of all before it
//
// Numbers are big-endian. Format 2 is the same, but its values may be encrypted.
package backup

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"io"

	"github.com/coracle-k8s/coracle/internal/state/record"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

const (
	magic                        = "coracle backup "
	plainFormat, encryptedFormat = "1", "2"
)

// Write writes a backup of a state. It calls progress with the objects written and their total.
func Write(w io.Writer, state storage.State, progress func(done, total int)) error {
	return write(w, state, nil, progress)
}

// WriteSnapshot writes a backup of a Store's objects, which a cipher encrypts unless it is nil.
func WriteSnapshot(w io.Writer, snapshot *store.Snapshot, cipher storage.Cipher) error {
	state := storage.State{Revision: snapshot.Revision()}
	for resource := range snapshot.Resources() {
		for e := range snapshot.Range(resource, "", storage.Key{}) {
			state.Objects = append(state.Objects, storage.Record{Key: e.Key, Revision: e.Revision, Value: e.Data})
		}
	}
	return write(w, state, cipher, func(int, int) {})
}

// write encrypts each object as it comes to it, so that they are not all copied at once.
func write(w io.Writer, state storage.State, cipher storage.Cipher, progress func(done, total int)) (err error) {
	format := plainFormat
	if cipher != nil || record.AnyEncrypted(state.Objects) {
		format = encryptedFormat
	}
	sum := sha256.New()
	out := bufio.NewWriterSize(io.MultiWriter(w, sum), 64<<10)
	buffer := binary.BigEndian.AppendUint64([]byte(magic+format+"\n"), uint64(state.Revision))
	if _, err := out.Write(binary.BigEndian.AppendUint64(buffer, uint64(len(state.Objects)))); err != nil {
		return err
	}
	for i, r := range state.Objects {
		if r.Key == record.RestoreMark() {
			return record.ErrUnfinishedRestore
		}
		if r.Value, err = record.Encrypt(cipher, r.Key, r.Value); err != nil {
			return err
		}
		buffer = record.Append(buffer[:4], r)
		binary.BigEndian.PutUint32(buffer, uint32(len(buffer)-4))
		if _, err := out.Write(buffer); err != nil {
			return err
		}
		progress(i+1, len(state.Objects))
	}
	if err := out.Flush(); err != nil {
		return err
	}
	_, err = w.Write(sum.Sum(nil))
	return err
}
