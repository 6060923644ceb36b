package main

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/internal/state/boltfile"
)

const gitignoreFile = ".gitignore"

// makePrivateDir makes a folder for the named files, and keeps git from adding them. If the folder
// holds nothing else, it gets mode 0700 and git ignores all of it. Otherwise it is the user's, and
// only those names are added to its .gitignore.
func makePrivateDir(dir string, names ...string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	isForeign := func(entry fs.DirEntry) bool {
		return entry.Name() != gitignoreFile && !slices.Contains(names, entry.Name())
	}
	var patterns []string
	if slices.ContainsFunc(entries, isForeign) {
		for _, name := range names {
			patterns = append(patterns, "/"+name, "/"+name+".*.partial")
		}
	} else {
		patterns = []string{"*"}
		if info, err := os.Stat(dir); err == nil && info.Mode()&fs.ModeSticky == 0 { // a sticky folder is meant to be shared
			_ = os.Chmod(dir, 0o700) // a mounted volume may belong to another user
		}
	}
	if err := addToGitignore(filepath.Join(dir, gitignoreFile), patterns); !boltfile.IsFull(err) {
		return err
	}
	return nil // a server must start on a full disk, where no new key can be written either
}

func addToGitignore(path string, patterns []string) error {
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	present := strings.Fields(string(text))
	patterns = slices.DeleteFunc(patterns, func(pattern string) bool { return slices.Contains(present, pattern) })
	if len(patterns) == 0 || slices.Contains(present, "*") {
		return nil
	}
	lines := strings.Join(patterns, "\n") + "\n"
	if len(text) > 0 {
		lines = "\n" + lines
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(lines)
	return errors.Join(err, file.Close())
}

// makeOutputPrivate closes a file to other users if the shell has redirected the output there.
func makeOutputPrivate(stdout io.Writer) {
	file, ok := stdout.(*os.File)
	if !ok {
		return
	}
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		_ = file.Chmod(0o600) // only its owner may, and some file systems have no modes
	}
}

// overwrite writes over the blocks that a file has, which a full disk usually allows.
func overwrite(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if err = file.Chmod(0o600); err == nil {
		_, err = file.Write(data)
	}
	if err == nil {
		err = file.Truncate(int64(len(data)))
	}
	return errors.Join(err, file.Close())
}
