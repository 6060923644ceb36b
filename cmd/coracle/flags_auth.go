package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"k8s.io/client-go/rest"
	certutil "k8s.io/client-go/util/cert"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/access/authn"
	"github.com/coracle-k8s/coracle/internal/base/configfile"
	"github.com/coracle-k8s/coracle/internal/base/kubeconfig"
	"github.com/coracle-k8s/coracle/internal/base/manifest"
	"github.com/coracle-k8s/coracle/internal/base/pki"
)

// authFlags say who may use the server.
type authFlags struct {
	anonymous, bootstrapTokens bool
	clientCAFile, tokenFile    string
	signingCert, signingKey    string
	signingDuration            time.Duration
	tokenWebhook               webhookAuthFlags
	frontKubeconfig            string
	skipLookup                 bool

	proxy           proxyAuthFlags
	oidc            oidcFlags
	serviceAccounts serviceAccountFlags
	authorization   authorizationFlags
}

func (f *authFlags) bind(fs *pflag.FlagSet) {
	fs.BoolVar(&f.anonymous, "anonymous-auth", true, "authorize a request without credentials as system:anonymous, instead of answering 401")
	fs.StringVar(&f.clientCAFile, "client-ca-file", "", "CAs of users' certificates, besides the data folder's")
	fs.StringVar(&f.signingCert, "cluster-signing-cert-file", "", "CA that signs approved certificate requests; by default the data folder's")
	fs.StringVar(&f.signingKey, "cluster-signing-key-file", "", "private key of --cluster-signing-cert-file")
	fs.DurationVar(&f.signingDuration, "cluster-signing-duration", pki.Year, "longest life of the certificates that it signs")
	fs.StringVar(&f.tokenFile, "token-auth-file", "", `file of bearer tokens, with lines such as token,user,uid,"group1,group2"`)
	fs.BoolVar(&f.bootstrapTokens, "enable-bootstrap-token-auth", false, "accept the bootstrap tokens in kube-system's Secrets")
	f.tokenWebhook.bind(fs, "authentication-token-webhook", "TokenReview")
	fs.DurationVar(&f.tokenWebhook.allowedTTL, "authentication-token-webhook-cache-ttl", 2*time.Minute, "how long the token webhook's answers are remembered")
	fs.StringVar(&f.frontKubeconfig, "authentication-kubeconfig", "", "as an extension server: kubeconfig of the server in front, which knows the users")
	fs.BoolVar(&f.skipLookup, "authentication-skip-lookup", false, "do not read the proxy's and the clients' CAs from the server in front")
	f.proxy.bind(fs)
	f.oidc.bind(fs)
	f.serviceAccounts.bind(fs)
	f.authorization.bind(fs)
}

func (f *authFlags) apply(s *setup) error {
	a := &s.config.Access
	a.DisableAnonymous, a.BootstrapTokens, a.Delegation.SkipLookup = !f.anonymous, f.bootstrapTokens, f.skipLookup
	for _, step := range []func(*apiserver.Access) error{
		f.applyCertificates, f.proxy.apply, f.serviceAccounts.apply,
		f.applyTokenFile, f.oidc.apply, f.applyRemote, // in the order in which they are asked
		f.authorization.apply,
	} {
		if err := step(a); err != nil {
			return err
		}
	}
	return nil
}

func (f *authFlags) applyCertificates(a *apiserver.Access) (err error) {
	if a.ClientCAs, err = readFlagFile("client-ca-file", f.clientCAFile, certutil.ParseCertsPEM); err != nil {
		return err
	}
	if (f.signingCert == "") != (f.signingKey == "") {
		return errors.New("--cluster-signing-cert-file and --cluster-signing-key-file go together")
	}
	if f.signingDuration <= 0 {
		return errors.New("--cluster-signing-duration must be above zero")
	}
	a.SigningDuration = f.signingDuration
	if f.signingCert == "" {
		return nil
	}
	signer, err := configfile.ReadKeyPair(f.signingCert, f.signingKey)
	if err != nil {
		return fmt.Errorf("--cluster-signing-cert-file %s with --cluster-signing-key-file %s: %w", f.signingCert, f.signingKey, err)
	}
	a.ClientSigner = &signer
	return nil
}

func (f *authFlags) applyTokenFile(a *apiserver.Access) error {
	if f.tokenFile == "" {
		return nil
	}
	tokens, err := auth.ReadTokenFile(f.tokenFile)
	a.FallbackAuthenticators = append(a.FallbackAuthenticators, tokens)
	return authFlagError("token-auth-file", err)
}

func (f *authFlags) applyRemote(a *apiserver.Access) (err error) {
	if f.tokenWebhook.file != "" {
		f.tokenWebhook.refusedTTL = f.tokenWebhook.allowedTTL
		webhook, err := f.tokenWebhook.webhook()
		if err != nil {
			return err
		}
		a.FallbackAuthenticators = append(a.FallbackAuthenticators, webhook.Authenticator())
	}
	a.Delegation.Authentication, err = readKubeconfigFlag("authentication-kubeconfig", f.frontKubeconfig)
	return err
}

// webhookAuthFlags are those of a webhook for authentication or authorization.
type webhookAuthFlags struct {
	prefix, file, version  string
	allowedTTL, refusedTTL time.Duration
}

func (f *webhookAuthFlags) bind(fs *pflag.FlagSet, prefix, review string) {
	f.prefix = prefix
	fs.StringVar(&f.file, prefix+"-config-file", "", "kubeconfig of a service that answers each "+review)
	fs.StringVar(&f.version, prefix+"-version", "v1beta1", "version of the "+review+": v1 or v1beta1")
}

func (f *webhookAuthFlags) webhook() (auth.Webhook, error) {
	if f.version != "v1" && f.version != "v1beta1" {
		return auth.Webhook{}, fmt.Errorf("--%s-version: %q is neither v1 nor v1beta1", f.prefix, f.version)
	}
	config, err := readKubeconfigFlag(f.prefix+"-config-file", f.file)
	if err != nil {
		return auth.Webhook{}, err
	}
	webhook, err := authn.Webhook(config, f.allowedTTL, f.refusedTTL)
	webhook.Version = f.version
	return webhook, authFlagError(f.prefix+"-config-file", err)
}

// proxyAuthFlags describe an authenticating proxy.
type proxyAuthFlags struct {
	caFile string
	auth.Proxy
}

func (f *proxyAuthFlags) bind(fs *pflag.FlagSet) {
	fs.StringVar(&f.caFile, "requestheader-client-ca-file", "", "CAs of the authenticating proxy's certificate, without which its headers count for nothing")
	fs.StringSliceVar(&f.Names, "requestheader-allowed-names", nil, "common names that the proxy's certificate may have; by default any")
	fs.StringSliceVar(&f.UserHeaders, "requestheader-username-headers", nil, "headers in which the proxy names the user, such as X-Remote-User")
	fs.StringSliceVar(&f.UIDHeaders, "requestheader-uid-headers", nil, "headers with the user's UID, such as X-Remote-Uid")
	fs.StringSliceVar(&f.GroupHeaders, "requestheader-group-headers", nil, "headers with the user's groups, such as X-Remote-Group")
	fs.StringSliceVar(&f.ExtraHeaderPrefixes, "requestheader-extra-headers-prefix", nil, "prefixes of headers with extra values, such as X-Remote-Extra-")
}

func (f *proxyAuthFlags) apply(a *apiserver.Access) (err error) {
	if f.caFile == "" {
		return nil // as on the reference, the headers then count for nothing
	}
	// A header that is not named is not believed: the proxy may not know that it must remove it.
	for _, list := range []*[]string{&f.UserHeaders, &f.UIDHeaders, &f.GroupHeaders, &f.ExtraHeaderPrefixes} {
		*list = append([]string{}, *list...)
		for i, name := range *list {
			if (*list)[i] = strings.TrimSpace(name); (*list)[i] == "" {
				return errors.New("a --requestheader flag lists an empty header name")
			}
		}
	}
	a.Proxy = &f.Proxy
	f.CAs, err = readFlagFile("requestheader-client-ca-file", f.caFile, certutil.ParseCertsPEM)
	return err
}

// readFlagFile parses the text of the file that a flag names. Without a name it returns the zero value.
func readFlagFile[T any](flag, path string, parse func(text []byte) (T, error)) (result T, err error) {
	if path == "" {
		return result, nil
	}
	text, err := manifest.ReadText(path)
	if err != nil {
		return result, authFlagError(flag, err)
	}
	result, err = parse(text)
	return result, authFlagError(flag+" "+path, err)
}

// readKubeconfigFlag returns nil without a path.
func readKubeconfigFlag(flag, path string) (*rest.Config, error) {
	if path == "" {
		return nil, nil
	}
	config, err := kubeconfig.RESTConfig(path)
	return config, authFlagError(flag+" "+path, err)
}

func authFlagError(flag string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("--%s: %w", flag, err)
}
