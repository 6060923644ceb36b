package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"k8s.io/client-go/rest"

	"github.com/coracle-k8s/coracle/internal/base/kubeconfig"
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
	header, revision, err := space.ReadHeader(ctx)
	if err != nil {
		return storage.State{}, err
	}
	if header.Written == 0 {
		return storage.State{}, fmt.Errorf("no server has used the prefix %q; see --etcd-prefix", space.Prefix)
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
	if usesEtcd(dir) {
		return storage.State{}, "", fmt.Errorf("the server of %s is stopped, and keeps its objects in etcd; see --etcd-servers", dir)
	}
	path, err := databasePath(dir)
	if err != nil {
		return storage.State{}, "", err
	}
	contents, err := boltfile.Read(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return storage.State{}, "", fmt.Errorf("there is no database at %s; see --data-dir", path)
	case err != nil:
		return storage.State{}, "", fmt.Errorf("%s: %w", path, err)
	}
	return contents.Latest(), path, nil
}

var errNoServer = errors.New("the server cannot be reached")

// downloadStallTimeout is how long a server may send nothing.
const downloadStallTimeout = time.Minute

func download(ctx context.Context, kubeconfig string, progress func(done, total int)) (storage.State, string, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stalled := time.AfterFunc(downloadStallTimeout, func() { cancel(errors.New("the server has stopped answering")) })
	defer stalled.Stop()

	client, server, err := connect(kubeconfig)
	if err != nil {
		return storage.State{}, "", fmt.Errorf("%w: %w", errNoServer, err)
	}
	defer client.CloseIdleConnections()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, server.JoinPath(backup.Path).String(), nil)
	if err != nil {
		return storage.State{}, "", err
	}
	answer, err := client.Do(request)
	if err != nil {
		return storage.State{}, "", fmt.Errorf("%w: %w", errNoServer, err)
	}
	defer func() { _ = answer.Body.Close() }() // the backup's checksum tells whether it is whole
	source := strings.TrimSuffix(server.Redacted(), "/")
	if answer.StatusCode != http.StatusOK {
		return storage.State{}, "", fmt.Errorf("%s gives no backup: %s", source, errorMessage(answer))
	}
	state, err := backup.Read(answer.Body, func(done, total int) {
		stalled.Reset(downloadStallTimeout)
		progress(done, total)
	})
	if err != nil {
		return state, "", fmt.Errorf("%s: %w", source, err)
	}
	return state, source, nil
}

func connect(path string) (*http.Client, *url.URL, error) {
	config, err := kubeconfig.RESTConfig(path)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	server, _, err := rest.DefaultServerUrlFor(config)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	client, err := rest.HTTPClientFor(config)
	return client, server, err
}

// errorMessage is the message of the Status in an answer, or else its HTTP status.
func errorMessage(answer *http.Response) string {
	var status struct{ Message string }
	if json.NewDecoder(io.LimitReader(answer.Body, 64<<10)).Decode(&status) != nil || status.Message == "" {
		return answer.Status
	}
	return status.Message
}
