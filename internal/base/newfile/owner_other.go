//go:build !unix

package newfile

import (
	"io/fs"
	"os"
)

func inheritOwner(*os.File, fs.FileInfo) {}
