package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"go.etcd.io/etcd/client/pkg/v3/fileutil"

	"github.com/coracle-k8s/coracle/internal/base/pki"
)

// The data folder and its files.
const (
	defaultDataDir = ".coracle"
	databaseFile   = "coracle.db"
	kubeconfigFile = "kubeconfig"
	// lockFile is locked by the folder's server. It holds etcdMark if the objects are in etcd.
	lockFile = "coracle.lock"
	etcdMark = "etcd\n"
)

func makeDataDir(dir string) error {
	if err := makePrivateDir(dir, databaseFile, kubeconfigFile, pki.CAFile, pki.CAKeyFile, pki.CAKeyFile+".old", lockFile); err != nil {
		return fmt.Errorf("--data-dir: %w", err)
	}
	return nil
}

// lockDataDir makes the caller the folder's one server until it closes the file.
// It waits briefly, for a server that is just ending.
func lockDataDir(dir string) (*fileutil.LockedFile, error) {
	for range 8 {
		lock, err := fileutil.TryLockFile(filepath.Join(dir, lockFile), os.O_RDWR|os.O_CREATE, 0o600)
		if !errors.Is(err, fileutil.ErrLocked) {
			return lock, err
		}
		time.Sleep(50 * time.Millisecond)
	}
	return nil, fmt.Errorf("the data folder %s is in use by another server: stop that, or name another with --data-dir", dir)
}

// hasServer reports whether a server holds the folder's lock.
func hasServer(dir string) bool {
	lock, err := fileutil.TryLockFile(filepath.Join(dir, lockFile), os.O_RDWR, 0)
	if err == nil {
		_ = lock.Close() // nothing was written
	}
	return errors.Is(err, fileutil.ErrLocked)
}

// noteStorage records whether the folder's objects are in etcd, which makes any database there out of date.
func noteStorage(lock *os.File, inEtcd bool) {
	// A full disk must not stop the server, so errors are ignored.
	if inEtcd {
		_, _ = lock.WriteAt([]byte(etcdMark), 0)
	} else {
		_ = lock.Truncate(0)
	}
}

func usesEtcd(dir string) bool {
	mark, _ := os.ReadFile(filepath.Join(dir, lockFile)) // a folder without the file has had no server
	return string(mark) == etcdMark
}

// databasePath refuses a database of no bytes in a folder that a server has used.
// Anywhere else such a file is a new database.
func databasePath(dir string) (string, error) {
	path := filepath.Join(dir, databaseFile)
	if info, err := os.Stat(path); err != nil || info.Size() > 0 || !fileutil.Exist(filepath.Join(dir, kubeconfigFile)) {
		return path, nil
	}
	return "", fmt.Errorf("%s: the file is truncated to no bytes: restore a backup, or remove it to start anew", path)
}
