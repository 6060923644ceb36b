package boltfile

import (
	"syscall"

	"go.etcd.io/bbolt"
	"golang.org/x/sys/unix"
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
	return unix.Fallocate(int(f.file.Fd()), unix.FALLOC_FL_KEEP_SIZE|unix.FALLOC_FL_PUNCH_HOLE, offset, length)
}

// keepAccessTime has reads leave the file's access time alone. Otherwise each Verify
// after a commit would change the inode, and the next sync would write that to the disk too.
func (f *File) keepAccessTime() {
	if flags, err := unix.FcntlInt(f.file.Fd(), unix.F_GETFL, 0); err == nil {
		_, _ = unix.FcntlInt(f.file.Fd(), unix.F_SETFL, flags|unix.O_NOATIME) // only the file's owner may
	}
}

// looksUnchanged reports whether the path is known to lead to the file of f.info, at the same size.
//
// It does not ask for the file's times, as os.Stat would. Once somebody has read them, Linux
// stamps the next write anew, and the next sync must then write the inode to the disk too.
func (f *File) looksUnchanged() bool {
	const wanted = unix.STATX_INO | unix.STATX_SIZE
	var named unix.Statx_t
	known, ok := f.info.Sys().(*syscall.Stat_t)
	return ok && unix.Statx(unix.AT_FDCWD, f.path, 0, wanted, &named) == nil && named.Mask&wanted == wanted &&
		named.Ino == known.Ino && unix.Mkdev(named.Dev_major, named.Dev_minor) == known.Dev && int64(named.Size) == f.info.Size()
}
