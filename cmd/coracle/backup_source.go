package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"time"

	"github.com/coracle-k8s/coracle/internal/state/backup"
	"github.com/coracle-k8s/coracle/internal/state/boltfile"
	"github.com/coracle-k8s/coracle/internal/state/etcdspace"
	"github.com/coracle-k8s/coracle/storage"
)

// read returns the state to back up, and says where it came from.
func (f *backupFlags) read(ctx context.Context, progress func(done, total int)) (storage.State, string, error) {
	space, err := f.etcd.dial()
	switch {
	case err != nil:
		return storage.State{}, "", err
	case space != nil:
		defer func() { _ = space.Close() }() // nothing was written
		state, err := readEtcd(ctx, space, progress)
		if err != nil {
			return state, "", fmt.Errorf("etcd: %w", err)
		}
		return state, "etcd", nil
	case f.kubeconfig != "":
		return download(ctx, f.kubeconfig, progress)
	}
	return readDataDir(ctx, f.dataDir, progress)
}

func readEtcd(ctx context.Context, space *etcdspace.Space, progress func(done, total int)) (storage.State, error) {
	header, revision, err := usedHeader(ctx, space)
	if err != nil {
		return storage.State{}, err
	}
	return space.Load(ctx, header, revision, progress)
}

// readDataDir asks the folder's server if it has one, and else reads its database. It never takes
// one for the other: a stopped server's port may be another's, and a running server may not use the database.
func readDataDir(ctx context.Context, dir string, progress func(done, total int)) (storage.State, string, error) {
	if !hasServer(dir) {
		state, path, err := readDatabase(dir)
		if !errors.Is(err, boltfile.ErrInUse) {
			return state, path, err
		}
	}
	state, source, err := download(ctx, filepath.Join(dir, kubeconfigFile), progress)
	if errors.Is(err, errNoServer) {
		err = fmt.Errorf("%s is in use, and %w; see --kubeconfig", dir, err)
	}
	return state, source, err
}

func readDatabase(dir string) (storage.State, string, error) {
	path, err := stoppedDatabase(dir)
	if err != nil {
		return storage.State{}, "", err
	}
	contents, err := boltfile.Read(path)
	if err != nil {
		return storage.State{}, "", fmt.Errorf("%s: %w", path, err)
	}
	return contents.Latest(), path, nil
}

// downloadStallTimeout is how long a server may send nothing.
const downloadStallTimeout = time.Minute

func download(ctx context.Context, kubeconfig string, progress func(done, total int)) (state storage.State, source string, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stalled := time.AfterFunc(downloadStallTimeout, func() { cancel(errors.New("the server has stopped answering")) })
	defer stalled.Stop()
	source, err = ask(ctx, kubeconfig, http.MethodGet, backup.Path, nil, func(answer io.Reader) (err error) {
		state, err = backup.Read(answer, func(done, total int) {
			stalled.Reset(downloadStallTimeout)
			progress(done, total)
		})
		return err
	})
	return state, source, err
}
