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
	"os"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"

	"github.com/coracle-k8s/coracle/internal/base/kubeconfig"
	"github.com/coracle-k8s/coracle/internal/state/etcdspace"
)

// sourceFlags say where the objects are, for backup and migrate: in a data folder, in a running server or in etcd.
type sourceFlags struct {
	dataDir, kubeconfig string
	etcd                etcdClientFlags
	encryption          encryptionFlags
}

func (f *sourceFlags) bind(cmd *cobra.Command, verb string) {
	cmd.Flags().StringVar(&f.dataDir, "data-dir", defaultDataDir, "data folder of the server to "+verb)
	cmd.Flags().StringVar(&f.kubeconfig, "kubeconfig", "", verb+" the running server that this kubeconfig names")
	f.etcd.bind(cmd.Flags())
	f.encryption.bind(cmd.Flags())
	cmd.MarkFlagsMutuallyExclusive("data-dir", "kubeconfig", "etcd-servers")
}

// usedHeader is ReadHeader for a prefix that must hold objects.
func usedHeader(ctx context.Context, space *etcdspace.Space) (etcdspace.Header, int64, error) {
	header, revision, err := space.ReadHeader(ctx)
	if err == nil && header.Written == 0 {
		err = fmt.Errorf("no server has used the prefix %q; see --etcd-prefix", space.Prefix)
	}
	return header, revision, err
}

// stoppedDatabase returns the path of the database in which a folder's stopped server has left its objects.
func stoppedDatabase(dir string) (string, error) {
	if usesEtcd(dir) {
		return "", fmt.Errorf("the server of %s is stopped, and keeps its objects in etcd; see --etcd-servers", dir)
	}
	path, err := databasePath(dir)
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("there is no database at %s; see --data-dir", path)
	}
	return path, nil
}

var errNoServer = errors.New("the server cannot be reached")

// ask sends a request to the server of a kubeconfig, and has read take a successful answer. It returns the server's URL.
func ask(ctx context.Context, kubeconfig, method, path string, query url.Values, read func(io.Reader) error) (string, error) {
	client, server, err := connect(kubeconfig)
	if err != nil {
		return "", fmt.Errorf("%w: %w", errNoServer, err)
	}
	defer client.CloseIdleConnections()
	target := server.JoinPath(path)
	target.RawQuery = query.Encode()
	request, err := http.NewRequestWithContext(ctx, method, target.String(), nil)
	if err != nil {
		return "", err
	}
	answer, err := client.Do(request)
	if err != nil {
		return "", fmt.Errorf("%w: %w", errNoServer, err)
	}
	defer func() { _ = answer.Body.Close() }() // read can tell whether the answer is whole
	name := strings.TrimSuffix(server.Redacted(), "/")
	if answer.StatusCode != http.StatusOK {
		return name, fmt.Errorf("%s refuses %s: %s", name, path, errorMessage(answer))
	}
	if err := read(answer.Body); err != nil {
		return name, fmt.Errorf("%s: %w", name, err)
	}
	return name, nil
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
