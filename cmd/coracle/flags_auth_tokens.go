package main

import (
	"crypto"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/spf13/pflag"
	certutil "k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/auth/oidc"
)

type serviceAccountFlags struct {
	apiserver.ServiceAccounts
	keyFiles                   []string
	extend                     bool
	signingKeyFile, rootCAFile string
	lookup                     bool
}

func (f *serviceAccountFlags) bind(fs *pflag.FlagSet) {
	fs.StringArrayVar(&f.Issuers, "service-account-issuer", nil, "issuer of service account tokens; further ones are only accepted (default https://kubernetes.default.svc)")
	fs.StringSliceVar(&f.Audiences, "api-audiences", nil, "audiences of which a token must have one; by default the issuers")
	fs.StringVar(&f.signingKeyFile, "service-account-signing-key-file", "", "RSA or ECDSA key that signs tokens; by default one is generated and kept in the database")
	fs.StringArrayVar(&f.keyFiles, "service-account-key-file", nil, "further keys or certificates that verify tokens; may be repeated")
	fs.DurationVar(&f.MaxExpiration, "service-account-max-token-expiration", 0, "longest life of a requested token, an hour or more; 0 is no limit")
	fs.BoolVar(&f.lookup, "service-account-lookup", true, "refuse the token of a Secret once that Secret or its account is gone")
	fs.StringVar(&f.KeysURL, "service-account-jwks-uri", "", "URL of the keys in the issuer's discovery document; by default this server's")
	fs.BoolVar(&f.extend, "service-account-extend-token-expiration", true, "let the token that is mounted in a pod last a year, and not 3,607 seconds")
	fs.StringVar(&f.rootCAFile, "root-ca-file", "", "what token Secrets and the ConfigMaps kube-root-ca.crt get as ca.crt; by default what verifies the serving certificate")
}

func (f *serviceAccountFlags) apply(a *apiserver.Access) (err error) {
	a.ServiceAccounts = f.ServiceAccounts
	c := &a.ServiceAccounts
	c.SkipLookup, c.DisableExtension = !f.lookup, !f.extend
	for _, path := range f.keyFiles {
		keys, err := readFlagFile("service-account-key-file", path, keyutil.ParsePublicKeysPEM)
		if err != nil {
			return err
		}
		for _, key := range keys {
			c.Keys = append(c.Keys, key)
		}
	}
	key, err := readFlagFile("service-account-signing-key-file", f.signingKeyFile, keyutil.ParsePrivateKeyPEM)
	if err != nil {
		return err
	}
	if c.SigningKey, _ = key.(crypto.Signer); key != nil && c.SigningKey == nil {
		return fmt.Errorf("--service-account-signing-key-file %s: a %T cannot sign", f.signingKeyFile, key)
	}
	c.RootCA, err = readFlagFile("root-ca-file", f.rootCAFile, func(text []byte) ([]byte, error) {
		certificates, err := certutil.ParseCertsPEM(text)
		if err != nil {
			return nil, err
		}
		return certutil.EncodeCertificates(certificates...) // without a key that the file may hold too
	})
	return err
}

type oidcFlags struct {
	oidc.Config
	caFile         string
	requiredClaims []string
}

func (f *oidcFlags) bind(fs *pflag.FlagSet) {
	fs.StringVar(&f.IssuerURL, "oidc-issuer-url", "", "HTTPS URL of an OpenID Connect provider whose ID tokens are accepted")
	fs.StringVar(&f.ClientID, "oidc-client-id", "", "audience that an ID token must have")
	fs.StringVar(&f.caFile, "oidc-ca-file", "", "CAs of the provider's certificate; by default the system's")
	fs.StringVar(&f.UsernameClaim, "oidc-username-claim", "sub", "claim with the user's name")
	fs.StringVar(&f.UsernamePrefix, "oidc-username-prefix", "", "put before the name; - is none; by default the issuer and #, unless the claim is email")
	fs.StringVar(&f.GroupsClaim, "oidc-groups-claim", "", "claim with the user's groups")
	fs.StringVar(&f.GroupsPrefix, "oidc-groups-prefix", "", "put before each group")
	fs.StringArrayVar(&f.requiredClaims, "oidc-required-claim", nil, "NAME=VALUE that an ID token must have; may be repeated")
	fs.StringSliceVar(&f.SigningAlgorithms, "oidc-signing-algs", []string{"RS256"}, "algorithms that an ID token may be signed with")
}

func (f *oidcFlags) apply(a *apiserver.Access) error {
	if (f.IssuerURL == "") != (f.ClientID == "") {
		return errors.New("--oidc-issuer-url and --oidc-client-id go together")
	}
	if f.IssuerURL == "" {
		return nil
	}
	f.RequiredClaims = map[string]string{}
	for _, claim := range f.requiredClaims {
		name, value, ok := strings.Cut(claim, "=")
		if !ok {
			return fmt.Errorf("--oidc-required-claim: %q is not NAME=VALUE", claim)
		}
		f.RequiredClaims[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	roots, err := readFlagFile("oidc-ca-file", f.caFile, certutil.NewPoolFromBytes)
	if err != nil {
		return err
	}
	f.Client = &http.Client{Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: &tls.Config{RootCAs: roots}}}
	authenticator, err := oidc.New(f.Config)
	a.FallbackAuthenticators = append(a.FallbackAuthenticators, authenticator)
	return err
}
