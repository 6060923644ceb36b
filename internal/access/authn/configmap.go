package authn

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"slices"
	"time"

	certutil "k8s.io/client-go/util/cert"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// The ConfigMap in kube-system through which a server tells its extension servers whom to trust.
const (
	configMapName = "extension-apiserver-authentication"
	clientCAKey   = "client-ca-file"
	proxyCAKey    = "requestheader-client-ca-file"
)

// proxyLists returns a proxy's lists by their keys in the ConfigMap.
func proxyLists(p *auth.Proxy) map[string]*[]string {
	return map[string]*[]string{
		"requestheader-allowed-names":        &p.Names,
		"requestheader-username-headers":     &p.UserHeaders,
		"requestheader-uid-headers":          &p.UIDHeaders,
		"requestheader-group-headers":        &p.GroupHeaders,
		"requestheader-extra-headers-prefix": &p.ExtraHeaderPrefixes,
	}
}

// readTrust reads the data of the ConfigMap.
func readTrust(data map[string]any) (clientCAs []*x509.Certificate, p auth.Proxy, err error) {
	for key, list := range map[string]*[]*x509.Certificate{clientCAKey: &clientCAs, proxyCAKey: &p.CAs} {
		if text := jsonx.String(data, key); text != "" {
			if *list, err = certutil.ParseCertsPEM([]byte(text)); err != nil {
				return nil, auth.Proxy{}, fmt.Errorf("%s: %w", key, err)
			}
		}
	}
	for key, list := range proxyLists(&p) {
		if text := jsonx.String(data, key); text != "" {
			if err := json.Unmarshal([]byte(text), list); err != nil {
				return nil, auth.Proxy{}, fmt.Errorf("%s: %w", key, err)
			}
		}
		if *list == nil {
			*list = []string{} // no header, rather than the usual one
		}
	}
	return clientCAs, p, nil
}

// addTrust adds to the data of the ConfigMap. What is there stays until it expires, as on
// the reference: it may be that of another replica, while a CA is being replaced.
func addTrust(data map[string]any, t Trust) {
	clientCAs, merged, _ := readTrust(data) // what cannot be read is written afresh
	if len(t.ClientCAs) > 0 {
		data[clientCAKey] = bundle(append(clientCAs, t.ClientCAs...))
	}
	for _, p := range t.Proxies {
		p = withDefaultHeaders(p)
		merged.CAs = append(merged.CAs, p.CAs...)
		data[proxyCAKey] = bundle(merged.CAs)
		own := proxyLists(&p)
		for key, list := range proxyLists(&merged) {
			for _, item := range *own[key] {
				if !slices.Contains(*list, item) {
					*list = append(*list, item)
				}
			}
			data[key] = string(jsonx.Append(nil, jsonx.FromStrings(*list)))
		}
	}
}

// bundle encodes the certificates that have not expired, once each.
func bundle(certificates []*x509.Certificate) string {
	var text []byte
	for i, c := range certificates {
		if time.Now().Before(c.NotAfter) && !slices.ContainsFunc(certificates[:i], c.Equal) {
			text = append(text, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: c.Raw})...)
		}
	}
	return string(text)
}
