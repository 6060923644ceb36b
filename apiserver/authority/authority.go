// Package authority gives a server the certificates that the command has: a CA that is kept in a
// folder, a serving certificate that renews itself, and kubeconfigs for users.
package authority

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	api "k8s.io/client-go/tools/clientcmd/api/v1"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/base/configfile"
	"github.com/coracle-k8s/coracle/internal/base/newfile"
	"github.com/coracle-k8s/coracle/internal/base/pki"
)

// A CA signs the certificates of a server and of its users.
type CA struct {
	// Certificate is the CA's own, with its key. It lasts ten years.
	Certificate tls.Certificate
	// ServerCA is the PEM by which clients verify the server. It starts as that of
	// the Certificate; replace it if the server has a certificate from elsewhere.
	ServerCA []byte
}

// New returns a CA that is kept nowhere.
func New() (*CA, error) {
	certificate, err := pki.NewCA("coracle-ca")
	if err != nil {
		return nil, err
	}
	return &CA{certificate, pki.CertificatePEM(certificate)}, nil
}

// Open returns the CA in a folder's ca.crt and ca.key. If there is none it makes one, and the folder too.
// A key that lacks its certificate is kept as ca.key.old.
func Open(dir string) (*CA, error) {
	certificateFile, keyFile := filepath.Join(dir, pki.CAFile), filepath.Join(dir, pki.CAKeyFile)
	// A power cut just after the first start can leave an empty file.
	if info, err := os.Stat(certificateFile); errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		return create(certificateFile, keyFile)
	}
	for path, bits := range map[string]fs.FileMode{certificateFile: 0o022, keyFile: 0o077} {
		if _, err := configfile.RemovePermissions(path, bits); err != nil {
			return nil, err
		}
	}
	certificate, err := configfile.ReadKeyPair(certificateFile, keyFile)
	if err != nil {
		return nil, fmt.Errorf("the CA in %s and %s cannot be used; remove both for a new one: %w", certificateFile, keyFile, err)
	}
	return &CA{certificate, pki.CertificatePEM(certificate)}, nil
}

// create writes the certificate last, so that it never exists without its key.
func create(certificateFile, keyFile string) (*CA, error) {
	ca, err := New()
	if err != nil {
		return nil, err
	}
	key, err := pki.KeyPEM(ca.Certificate)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(keyFile), 0o700); err != nil {
		return nil, err
	}
	// A key without a certificate is left over from a start that was cut short, or has lost its certificate by mistake.
	if err := os.Rename(keyFile, keyFile+".old"); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if err := newfile.Replace(keyFile, key); err != nil {
		return nil, err
	}
	if err := newfile.Replace(certificateFile, ca.ServerCA); err != nil {
		return nil, err
	}
	return ca, nil
}

// Secure adds the CA to a Config's ClientCAs, and fills in those of its TLS, ClientSigner and ServiceAccounts.RootCA that are
// empty. The serving certificate is for loopback and the given host names and addresses, and is renewed every six months.
func (ca *CA) Secure(c *apiserver.Config, hosts ...string) error {
	if c.TLS == nil {
		serving := ca.serving(hosts)
		if _, err := serving(nil); err != nil {
			return err
		}
		c.TLS = &tls.Config{GetCertificate: serving, ClientAuth: tls.RequestClientCert}
	}
	c.ClientCAs = append(slices.Clip(c.ClientCAs), ca.Certificate.Leaf)
	if c.ClientSigner == nil {
		c.ClientSigner = &ca.Certificate
	}
	if c.ServiceAccounts.RootCA == nil {
		c.ServiceAccounts.RootCA = ca.ServerCA
	}
	return nil
}

// serving returns a function that makes a certificate at its first call, and again when half of its life has passed.
func (ca *CA) serving(hosts []string) func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	var (
		mu      sync.Mutex
		current *tls.Certificate
	)
	return func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		mu.Lock()
		defer mu.Unlock()
		if current == nil || time.Until(current.Leaf.NotAfter) < pki.Year/2 {
			fresh, err := pki.Serving(&ca.Certificate, hosts...)
			if err != nil {
				return nil, err
			}
			current = &fresh
		}
		return current, nil
	}
}

// Kubeconfig returns the text of one for the server at a URL, with a new certificate for a user. The group
// system:masters may do anything. A certificate cannot be revoked, so keep the text private and its life short.
func (ca *CA) Kubeconfig(url string, life time.Duration, user string, groups ...string) ([]byte, error) {
	if user == "" || life <= 0 {
		return nil, errors.New("a kubeconfig needs a user, and a life above zero")
	}
	certificate, err := pki.Client(&ca.Certificate, life, user, groups...)
	if err != nil {
		return nil, err
	}
	key, err := pki.KeyPEM(certificate)
	if err != nil {
		return nil, err
	}
	return pki.Kubeconfig(url, ca.ServerCA, user, api.AuthInfo{ClientCertificateData: pki.CertificatePEM(certificate), ClientKeyData: key})
}
