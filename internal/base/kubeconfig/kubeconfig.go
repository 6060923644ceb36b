// Package kubeconfig reads kubectl's files. Package apiserver does not import it, as clientcmd is large.
package kubeconfig

import (
	"errors"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
)

// Load reads a file, and makes the paths in it absolute.
func Load(path string) (*api.Config, error) {
	config, err := clientcmd.LoadFromFile(path)
	if err != nil {
		// For a repeated name, clientcmd's error goes on to print the whole list, with its tokens.
		message, _, _ := strings.Cut(err.Error(), " in list: ")
		return nil, errors.New(message)
	}
	return config, clientcmd.ResolveLocalPaths(config)
}

// RESTConfig returns the current context of a file. It never falls back on the user's own kubeconfig or on a pod's.
func RESTConfig(path string) (*rest.Config, error) {
	file, err := Load(path)
	if err != nil {
		return nil, err
	}
	config, err := clientcmd.NewDefaultClientConfig(*file, nil).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		err = errors.New("it has no current-context with a cluster")
	}
	return config, err
}
