// Package newfile makes a file appear whole or not at all.
package newfile

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// Write has fill write a temporary file, syncs it, and gives it the name path. Unless replace is
// set, it fails with fs.ErrExist if the name is taken. The file has mode 0600. If it replaces
// another, it has that one's owner where possible.
func Write(path string, replace bool, fill func(*os.File) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	old, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case !old.Mode().IsRegular():
		return &fs.PathError{Op: "write", Path: path, Err: errors.New("it is not a regular file")}
	case !replace:
		return &fs.PathError{Op: "write", Path: path, Err: fs.ErrExist}
	}
	if err := place(path, replace, func(file *os.File) error { return finish(file, old, fill) }); err != nil {
		return err
	}
	return SyncDir(path)
}

// Replace is Write for a file that can be made again, and that a start should not wait
// for. It syncs nothing, so a power cut may leave the file empty. It follows no link.
func Replace(path string, data []byte) error {
	return place(path, true, func(file *os.File) error {
		_, err := file.Write(data)
		return err
	})
}

// Link is Replace with a hard link to another file or, where that cannot be made, with a [Copy].
func Link(source, path string) error {
	temporary := path + "." + rand.Text() + ".partial"
	if os.Link(source, temporary) != nil {
		return Copy(source, path)
	}
	defer func() { _ = os.Remove(temporary) }() // it stays if path was such a link already
	return giveName(temporary, path, true)
}

// Copy is Replace with the contents, the mode and the time of another file.
func Copy(source, path string) error {
	from, err := os.Open(source)
	if err != nil {
		return err
	}
	defer func() { _ = from.Close() }() // it is only read
	info, err := from.Stat()
	if err != nil {
		return err
	}
	return place(path, true, func(to *os.File) error {
		_, err := io.Copy(to, from)
		return errors.Join(err, to.Chmod(info.Mode().Perm()), os.Chtimes(to.Name(), info.ModTime(), info.ModTime()))
	})
}

func place(path string, replace bool, fill func(*os.File) error) error {
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.partial")
	if err != nil {
		return &fs.PathError{Op: "write", Path: path, Err: errors.Unwrap(err)}
	}
	defer func() { _ = os.Remove(file.Name()) }() // fails once the file is renamed
	if err := errors.Join(fill(file), file.Close()); err != nil {
		return err
	}
	return giveName(file.Name(), path, replace)
}

func finish(file *os.File, old fs.FileInfo, fill func(*os.File) error) error {
	if err := fill(file); err != nil {
		return err
	}
	if old != nil {
		inheritOwner(file, old)
	}
	return file.Sync()
}

func giveName(temporary, path string, replace bool) error {
	if !replace {
		// A link fails if the name was taken meanwhile. Some file systems have no links.
		if err := os.Link(temporary, path); err == nil || errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return os.Rename(temporary, path)
}

// SyncDir makes the name of a file durable.
func SyncDir(path string) error {
	if runtime.GOOS == "windows" { // which cannot sync a directory, and journals names
		return nil
	}
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
