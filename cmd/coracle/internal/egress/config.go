// Package egress reads an EgressSelectorConfiguration, and dials through the proxies that it names.
package egress

import (
	"cmp"
	"context"
	"crypto/tls"
	"net"
	"net/url"
	"strings"

	"github.com/coracle-k8s/coracle/internal/base/callout"
	"github.com/coracle-k8s/coracle/internal/base/configfile"
)

// A DialFunc opens a connection.
type DialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

// Routes say how a server opens its connections. A nil DialFunc dials directly.
type Routes struct {
	// Cluster is for references to services, and ControlPlane for URLs, and Etcd for the storage.
	Cluster, ControlPlane, Etcd DialFunc
}

// Load reads a configuration and the certificates that it names. It opens no connection.
func Load(path string) (Routes, error) {
	root, err := configfile.Read(path)
	if err != nil {
		return Routes{}, err
	}
	root.Field("kind").OneOf("EgressSelectorConfiguration")
	root.Field("apiVersion").OneOf("apiserver.k8s.io/v1beta1", "apiserver.k8s.io/v1alpha1")

	var routes Routes
	seen := map[string]bool{}
	for _, selection := range root.Only("apiVersion", "kind", "egressSelections").Field("egressSelections").Items() {
		name := selection.Only("name", "connection").Field("name")
		key := strings.ToLower(name.Required())
		if key == "master" { // its name in v1alpha1
			key = "controlplane"
		}
		if seen[key] {
			name.Failf("%q is selected twice", key)
		}
		seen[key] = true
		dial := readConnection(selection.Field("connection"))
		switch key {
		case "cluster":
			routes.Cluster = dial
		case "controlplane":
			routes.ControlPlane = dial
		case "etcd":
			routes.Etcd = dial
		default:
			name.Failf("%q is not supported; use cluster, controlplane or etcd", name.Text())
		}
	}
	return routes, root.Err()
}

func readConnection(connection configfile.Node) DialFunc {
	transport := connection.Only("proxyProtocol", "transport").Field("transport").Only("tcp", "uds")
	tcp, uds := transport.Field("tcp"), transport.Field("uds")
	switch protocol := connection.Field("proxyProtocol").OneOf("Direct", "HTTPConnect", "GRPC"); {
	case protocol == "Direct":
		if transport.Present() {
			transport.Failf("must not be set with the proxyProtocol Direct")
		}
	case tcp.Present() == uds.Present():
		transport.Failf("must have either tcp or uds")
	case uds.Present():
		name := uds.Only("udsName").Field("udsName")
		name.Required()
		if protocol == "GRPC" {
			return through(name.Path(), konnectivity{name.Path()}.open)
		}
		return through(name.Path(), proxy{network: "unix", address: name.Path()}.open)
	case protocol == "GRPC":
		tcp.Failf("must not be set with the proxyProtocol GRPC; use uds")
	default:
		p := readTCP(tcp.Only("url", "tlsConfig"))
		return through(p.address, p.open)
	}
	return nil
}

func readTCP(tcp configfile.Node) proxy {
	u, err := url.Parse(tcp.Field("url").Required())
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil {
		tcp.Field("url").Failf("must be https://HOST:PORT or http://HOST:PORT")
		return proxy{}
	}
	settings := tcp.Field("tlsConfig").Only("caBundle", "clientCert", "clientKey")
	if u.Scheme == "https" {
		return proxy{network: "tcp", address: net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "443")), tls: readTLS(settings, u.Hostname())}
	}
	if settings.Present() {
		settings.Failf("must not be set with a url that is not https")
	}
	return proxy{network: "tcp", address: net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "80"))}
}

func readTLS(settings configfile.Node, host string) *tls.Config {
	roots, err := callout.ParseCABundle(settings.Field("caBundle").Contents())
	if err != nil {
		settings.Field("caBundle").Failf("%v", err)
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12, ServerName: host, RootCAs: roots}
	if certificate, key := settings.Field("clientCert").Contents(), settings.Field("clientKey").Contents(); certificate != nil || key != nil {
		pair, err := tls.X509KeyPair(certificate, key)
		if err != nil {
			settings.Field("clientCert").Failf("is not a pair with clientKey: %v", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config
}
