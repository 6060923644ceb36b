package pki

import (
	api "k8s.io/client-go/tools/clientcmd/api/v1"
	"sigs.k8s.io/yaml"
)

// CAFile and CAKeyFile hold a server's CA, in its data folder.
const CAFile, CAKeyFile = "ca.crt", "ca.key"

// ContextName is that of a kubeconfig's one cluster and one context.
const ContextName = "coracle"

// Kubeconfig returns one user's access to one server, whose CA is in PEM.
func Kubeconfig(server string, ca []byte, user string, credentials api.AuthInfo) ([]byte, error) {
	return yaml.Marshal(api.Config{
		APIVersion: "v1", Kind: "Config", CurrentContext: ContextName,
		Clusters:  []api.NamedCluster{{Name: ContextName, Cluster: api.Cluster{Server: server, CertificateAuthorityData: ca}}},
		AuthInfos: []api.NamedAuthInfo{{Name: user, AuthInfo: credentials}},
		Contexts:  []api.NamedContext{{Name: ContextName, Context: api.Context{Cluster: ContextName, AuthInfo: user}}},
	})
}
