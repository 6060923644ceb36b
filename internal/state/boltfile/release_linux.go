package boltfile

import (
	"syscall"

	"go.etcd.io/bbolt"
)

// Release takes the file's pages out of the process's resident memory. They stay in the page cache.
// Nothing reads them again but the few at the end of the log.
func (f *File) Release() {
	_ = f.View(func(tx *bbolt.Tx) error { // only advice: a failure costs nothing but memory
		_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, f.Info().Data, uintptr(tx.Size()), syscall.MADV_DONTNEED)
		return nil
	})
}

// punchHole gives the blocks of a range back to the file system. The file keeps its length.
func (f *File) punchHole(offset, length int64) error {
	const keepSize, punchHole = 1, 2 // the FALLOC_FL constants, which package syscall lacks
	return syscall.Fallocate(int(f.file.Fd()), keepSize|punchHole, offset, length)
}
