package main

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"time"

	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/coracle-k8s/coracle/internal/base/configfile"
	"github.com/coracle-k8s/coracle/internal/base/kubeconfig"
	"github.com/coracle-k8s/coracle/internal/base/newfile"
	"github.com/coracle-k8s/coracle/internal/base/pki"
	"github.com/coracle-k8s/coracle/internal/state/boltfile"
)

const caName = "coracle-ca"

// An identity holds the CA that signs a server's administrator, and the certificates that verify the server.
type identity struct {
	ca      tls.Certificate
	trusted []byte // PEM by which clients verify the server
}

// identify gives the Config its certificates. Only the CA is stored: the others are made anew at each start.
func (f *serveFlags) identify(s *setup) (*identity, error) {
	ca, err := f.ownCA()
	if err != nil {
		return nil, err
	}
	id := &identity{ca: ca, trusted: pki.CertificatePEM(ca)}
	var serving tls.Certificate
	if f.certFile == "" {
		serving, err = pki.Serving(&ca, append(ownNames(f.bindAddress), f.certNames...)...)
	} else if serving, err = configfile.ReadKeyPair(f.certFile, f.keyFile); err != nil {
		err = fmt.Errorf("--tls-cert-file %s with --tls-private-key-file %s: %w", f.certFile, f.keyFile, err)
	} else {
		id.trusted = pki.CertificatePEM(serving)
	}
	s.config.TLS = &tls.Config{Certificates: []tls.Certificate{serving}}
	trustOwnCA(s, id)
	return id, err
}

func (f *serveFlags) ownCA() (tls.Certificate, error) {
	if f.noDataDir {
		return pki.NewCA(caName)
	}
	ca, err := loadCA(f.dataDir)
	if errors.Is(err, fs.ErrNotExist) {
		return createCA(f.dataDir)
	}
	return ca, err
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

// loadCA takes an empty file, which a power cut just after the first start can leave, as missing.
func loadCA(dir string) (tls.Certificate, error) {
	certificate, key := filepath.Join(dir, caFile), filepath.Join(dir, caKeyFile)
	if info, err := os.Stat(certificate); err != nil || info.Size() == 0 {
		return tls.Certificate{}, cmp.Or(err, fs.ErrNotExist)
	}
	for path, bits := range map[string]fs.FileMode{certificate: 0o022, key: 0o077} {
		if _, err := removePermissions(path, bits); err != nil {
			return tls.Certificate{}, err
		}
	}
	ca, err := configfile.ReadKeyPair(certificate, key)
	if err != nil {
		return ca, fmt.Errorf("the CA in %s and %s cannot be used; remove both for a new one: %s", certificate, key, err.Error())
	}
	return ca, nil
}

func createCA(dir string) (tls.Certificate, error) {
	ca, err := pki.NewCA(caName)
	if err != nil {
		return ca, err
	}
	key, err := pki.KeyPEM(ca)
	if err == nil {
		err = newfile.Replace(filepath.Join(dir, caKeyFile), key)
	}
	if err == nil {
		err = newfile.Replace(filepath.Join(dir, caFile), pki.CertificatePEM(ca))
	}
	return ca, err
}

// kubeconfig returns one with a new certificate for a user.
func (id *identity) kubeconfig(url string, life time.Duration, user string, groups ...string) ([]byte, error) {
	certificate, err := pki.Client(&id.ca, life, user, groups...)
	if err != nil {
		return nil, err
	}
	key, err := pki.KeyPEM(certificate)
	if err != nil {
		return nil, err
	}
	return kubeconfig.Encode(url, id.trusted, user, &api.AuthInfo{ClientCertificateData: pki.CertificatePEM(certificate), ClientKeyData: key})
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
