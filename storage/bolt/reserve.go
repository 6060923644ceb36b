package bolt

import (
	"errors"
	"os"
	"path/filepath"
)

// A reserve holds space on the database's disk, for the transactions that make room when the disk
// is full. It is a file without a name, so the space is free again however the process ends.
type reserve struct {
	file *os.File // nil if the system or the folder's permissions allow no such file
	size int64
}

// reserveFor is the space that removing one record may take. bbolt copies the record's leaf and may
// merge it with a neighbour, and a leaf holds up to four records of any size.
func reserveFor(largestRecord int) int64 { return 256<<10 + 8*int64(largestRecord) }

func newReserve(database string) reserve {
	file, err := os.CreateTemp(filepath.Dir(database), filepath.Base(database)+".*.reserve")
	if err != nil {
		return reserve{}
	}
	if os.Remove(file.Name()) != nil { // Windows cannot remove an open file
		_, _ = file.Close(), os.Remove(file.Name())
		return reserve{}
	}
	return reserve{file: file}
}

// resize keeps as much as it could get if it fails.
func (r *reserve) resize(size int64) error {
	switch {
	case r.file == nil || size == r.size:
		return nil
	case size < r.size:
		r.size = size
		return r.file.Truncate(size)
	}
	zeros := make([]byte, 32<<10)
	for r.size < size {
		n, err := r.file.WriteAt(zeros[:min(int64(len(zeros)), size-r.size)], r.size)
		r.size += int64(n)
		if err != nil {
			return errors.Unwrap(err) // the file's name means nothing to the user
		}
	}
	return nil
}

func (r *reserve) close() {
	if r.file != nil {
		_ = r.file.Close() // it holds no data
	}
}
