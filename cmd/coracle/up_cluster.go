package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"go.etcd.io/etcd/client/pkg/v3/fileutil"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/rest"

	"github.com/coracle-k8s/coracle/internal/base/kubeconfig"
	"github.com/coracle-k8s/coracle/internal/base/newfile"
)

// homeVariable names the folder of the local clusters.
const homeVariable = "CORACLE_HOME"

// A local cluster's folder holds these, and its server's data folder.
const (
	settingsFile = "cluster.json"
	logFile      = "log"
)

// A localCluster is one that "coracle up" runs in the background.
type localCluster struct {
	name, dir string
	settings
}

// settings are what a cluster remembers from one start to the next.
type settings struct {
	Nodes int `json:"nodes"`
	// EmulatedVersion is the release of Kubernetes. Empty means the default.
	EmulatedVersion string `json:"emulatedVersion,omitempty"`
	// Flags are further ones of serve, whose paths start from Folder.
	Flags  []string `json:"flags,omitempty"`
	Folder string   `json:"folder,omitempty"`
	// Kubeconfigs are the files that have its context, each with the context that was current before.
	Kubeconfigs map[string]string `json:"kubeconfigs,omitempty"`
}

func clustersHome() (string, error) {
	if home := os.Getenv(homeVariable); home != "" {
		return filepath.Abs(home)
	}
	config, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("%w: set %s", err, homeVariable)
	}
	return filepath.Join(config, "coracle"), nil
}

// lockCluster reads a cluster, which need not exist. Other commands on local clusters wait until unlock is called.
func lockCluster(name string) (c *localCluster, unlock func(), err error) {
	if validation.IsDNS1123Label(name) != nil {
		return nil, nil, exitError{2, fmt.Errorf("--name: %q is not up to 63 lower-case letters, digits and inner hyphens", name)}
	}
	home, err := clustersHome()
	if err == nil {
		err = os.MkdirAll(home, 0o700)
	}
	if err != nil {
		return nil, nil, err
	}
	lock, err := fileutil.LockFile(filepath.Join(home, "clusters.lock"), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, nil, err
	}
	unlock = func() { _ = lock.Close() } // nothing was written
	if c, err = readCluster(filepath.Join(home, "clusters", name)); err != nil {
		unlock()
	}
	return c, unlock, err
}

func readCluster(dir string) (*localCluster, error) {
	c, path := &localCluster{name: filepath.Base(dir), dir: dir}, filepath.Join(dir, settingsFile)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return c, nil
	} else if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(text, &c.settings); err != nil {
		return nil, fmt.Errorf("%s cannot be read; remove it to get the default settings: %w", path, err)
	}
	return c, nil
}

func allClusters() (all []*localCluster, err error) {
	home, err := clustersHome()
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(filepath.Join(home, "clusters"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		c, err := readCluster(filepath.Join(home, "clusters", entry.Name()))
		if err != nil {
			return nil, err
		}
		if c.exists() {
			all = append(all, c)
		}
	}
	return all, nil
}

func (c *localCluster) save() error {
	text, err := json.MarshalIndent(c.settings, "", "  ")
	return cmp.Or(err, newfile.Replace(filepath.Join(c.dir, settingsFile), append(text, '\n')))
}

func (c *localCluster) dataDir() string { return filepath.Join(c.dir, "data") }

// exists reports whether the cluster has ever started.
func (c *localCluster) exists() bool {
	return fileutil.Exist(filepath.Join(c.dir, settingsFile)) || c.running()
}

func (c *localCluster) running() bool { return hasServer(c.dataDir()) }

// access returns the administrator's, as of the last start.
func (c *localCluster) access() (*rest.Config, error) {
	return kubeconfig.RESTConfig(filepath.Join(c.dataDir(), kubeconfigFile))
}

// url is that of the last start, or empty.
func (c *localCluster) url() string {
	if access, err := c.access(); err == nil {
		return access.Host
	}
	return ""
}
