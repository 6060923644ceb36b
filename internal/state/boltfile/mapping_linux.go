package boltfile

import (
	"strconv"
	"syscall"

	"go.etcd.io/bbolt"
)

// initialMapping is 1 GiB of address space on a 64-bit system, which spares bbolt mapping the file
// anew as it grows.
const initialMapping = strconv.IntSize / 64 << 30

// Release takes the file's pages out of the process's resident memory. They stay in the page cache.
// Nothing reads them again but the few at the end of the log.
func (f *File) Release() {
	_ = f.View(func(tx *bbolt.Tx) error { // only advice: a failure costs nothing but memory
		_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, f.Info().Data, uintptr(tx.Size()), syscall.MADV_DONTNEED)
		return nil
	})
}
