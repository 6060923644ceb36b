// Package kubeconfig reads and writes kubectl's files. Package apiserver does not import it, as clientcmd is large.
package kubeconfig

import (
	"errors"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
)

// Name is that of the one cluster and the one context.
const Name = "coracle"

// Encode returns one user's access to one server, whose CA is in PEM.
func Encode(server string, ca []byte, user string, credentials *api.AuthInfo) ([]byte, error) {
	return clientcmd.Write(api.Config{
		Clusters:       map[string]*api.Cluster{Name: {Server: server, CertificateAuthorityData: ca}},
		AuthInfos:      map[string]*api.AuthInfo{user: credentials},
		Contexts:       map[string]*api.Context{Name: {Cluster: Name, AuthInfo: user}},
		CurrentContext: Name,
	})
}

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
