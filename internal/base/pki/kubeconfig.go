package pki

import (
	"crypto/tls"

	"sigs.k8s.io/yaml"
)

// A Kubeconfig is one user's access to one server, by a certificate or a token.
type Kubeconfig struct {
	Server      string
	CA          []byte // PEM
	User        string
	Certificate *tls.Certificate
	Token       string
}

// YAML returns the file that kubectl reads.
func (k Kubeconfig) YAML() ([]byte, error) {
	type object = map[string]any
	credential := object{"token": k.Token}
	if k.Certificate != nil {
		key, err := KeyPEM(*k.Certificate)
		if err != nil {
			return nil, err
		}
		credential = object{"client-certificate-data": CertificatePEM(*k.Certificate), "client-key-data": key}
	}
	return yaml.Marshal(object{
		"apiVersion": "v1", "kind": "Config", "current-context": "coracle",
		"clusters": []object{{"name": "coracle", "cluster": object{"server": k.Server, "certificate-authority-data": k.CA}}},
		"users":    []object{{"name": k.User, "user": credential}},
		"contexts": []object{{"name": "coracle", "context": object{"cluster": "coracle", "user": k.User}}},
	})
}
