package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/coracle-k8s/coracle/internal/base/newfile"
	"github.com/coracle-k8s/coracle/internal/base/release"
)

// releaseFile lies beside the stand-ins, and names the release that they answer as unless a suite passes the flag.
const releaseFile = "coracle-emulated-version"

// pinRelease makes the stand-ins in a folder answer as a release. The default needs no file.
func pinRelease(dir string, r release.Release) error {
	path := filepath.Join(dir, releaseFile)
	if r != release.Default() {
		return newfile.Replace(path, []byte(r.String()+"\n"))
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// pinnedRelease returns the text that pinRelease has left beside this program, or "".
func pinnedRelease() (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", err
	}
	text, err := os.ReadFile(filepath.Join(filepath.Dir(program), releaseFile))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(text), err
}
