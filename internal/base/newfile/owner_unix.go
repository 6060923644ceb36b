//go:build unix

package newfile

import (
	"io/fs"
	"os"
	"syscall"
)

// inheritOwner keeps a file that root replaces readable for the server's user.
func inheritOwner(file *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(stat.Uid), int(stat.Gid)) // only root may give a file away
	}
}
