package main

import (
	"crypto/tls"
	"fmt"
	"net"
	"os"
	"path/filepath"

	"github.com/coracle-k8s/coracle/apiserver/authority"
	"github.com/coracle-k8s/coracle/internal/base/configfile"
	"github.com/coracle-k8s/coracle/internal/base/newfile"
	"github.com/coracle-k8s/coracle/internal/base/pki"
	"github.com/coracle-k8s/coracle/internal/state/boltfile"
)

// identify gives the Config its certificates, and returns the CA that signs the server's administrator.
func (f *serveFlags) identify(s *setup) (ca *authority.CA, err error) {
	if f.certFile != "" {
		serving, err := configfile.ReadKeyPair(f.certFile, f.keyFile)
		if err != nil {
			return nil, fmt.Errorf("--tls-cert-file %s with --tls-private-key-file %s: %w", f.certFile, f.keyFile, err)
		}
		s.config.TLS = &tls.Config{Certificates: []tls.Certificate{serving}}
	}
	if f.noDataDir {
		ca, err = authority.New()
	} else {
		ca, err = authority.Open(f.dataDir)
	}
	if err != nil {
		return nil, err
	}
	if f.certFile != "" {
		ca.ServerCA = pki.CertificatePEM(s.config.TLS.Certificates[0])
	}
	return ca, ca.Secure(&s.config, append(ownNames(f.bindAddress), f.certNames...)...)
}

// ownNames returns the host names and addresses for the certificate of a server that listens on bindAddress.
func ownNames(bindAddress string) []string {
	if !net.ParseIP(bindAddress).IsUnspecified() {
		return []string{bindAddress}
	}
	var names []string
	if host, err := os.Hostname(); err == nil {
		names = append(names, host)
	}
	addresses, _ := net.InterfaceAddrs() // loopback is covered without them
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok {
			names = append(names, network.IP.String())
		}
	}
	return names
}

// writeKubeconfig writes the administrator's kubeconfig, and returns its absolute path.
func writeKubeconfig(dir string, text []byte) (string, error) {
	path, err := filepath.Abs(filepath.Join(dir, kubeconfigFile))
	if err != nil {
		return "", err
	}
	err = newfile.Replace(path, text)
	if boltfile.IsFull(err) && overwrite(path, text) == nil {
		return path, nil
	}
	return path, err
}
