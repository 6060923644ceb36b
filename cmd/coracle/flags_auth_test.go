package main

import (
	"bytes"
	"crypto/tls"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/authority"
	"github.com/coracle-k8s/coracle/internal/base/newfile"
	"github.com/coracle-k8s/coracle/internal/base/pki"
)

// accessFiles writes files for the access flags into the working directory, which it makes a temporary one.
func accessFiles(t *testing.T, webhook *httptest.Server) {
	t.Chdir(t.TempDir())
	ca, err := authority.Open(".")
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"tokens.csv": "a,alice,1\r\nb,bob,2\r\n",
		"bad.csv":    "a,alice,1\nb\n",
		"abac.jsonl": `{"apiVersion":"abac.authorization.kubernetes.io/v1beta1","kind":"Policy","spec":{"user":"alice","namespace":"*","resource":"secrets"}}`,
		"empty":      "",
		"bom.crt":    "\ufeff" + string(pki.CertificatePEM(ca.Certificate)),
		"peer.crt":   string(pki.CertificatePEM(webhook.TLS.Certificates[0])),
		"webhook": fmt.Sprintf(`{current-context: w, contexts: [{name: w, context: {cluster: w, user: w}}], users: [{name: w, user: {token: own}}],
  clusters: [{name: w, cluster: {server: %q, certificate-authority: peer.crt}}]}`, webhook.URL+"/review"),
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAccessFlags(t *testing.T) {
	webhook := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body bytes.Buffer
		_, _ = body.ReadFrom(r.Body)
		if r.RequestURI != "/review" || r.Header.Get("Authorization") != "Bearer own" {
			t.Errorf("the webhook got %s with %v", r.RequestURI, r.Header)
		}
		_, _ = fmt.Fprintf(w, `{"status":{"authenticated":true,"user":{"username":"bob"},"allowed":%t,"denied":%t}}`,
			strings.Contains(body.String(), `"bob"`), !strings.Contains(body.String(), `"bob"`))
	}))
	defer webhook.Close()
	accessFiles(t, webhook)

	// What is wanted is an error, or the codes of /healthz without a token and of a list of Secrets with the tokens a, b and c.
	const webhookFile, policyFile = " --authorization-webhook-config-file=webhook", " --authorization-policy-file=abac.jsonl"
	for flags, want := range map[string]string{
		"":                                       "200 403 403 401",
		"--anonymous-auth=false":                 "401 403 403 401",
		"--authorization-mode=AlwaysAllow":       "401 200 200 401",
		"--authorization-mode=AlwaysDeny":        "403 403 403 401",
		"--authorization-mode=ABAC" + policyFile: "403 200 403 401",
		"--authorization-mode=RBAC,ABAC,Webhook" + policyFile + webhookFile:           "200 200 200 401",
		"--authorization-mode=Webhook,ABAC,RBAC" + policyFile + webhookFile:           "403 403 200 401",
		"--authentication-token-webhook-config-file=webhook":                          "200 403 403 403",
		"--client-ca-file=bom.crt --requestheader-client-ca-file=ca.crt":              "200 403 403 401",
		"--service-account-key-file=ca.crt --service-account-signing-key-file=ca.key": "200 403 403 401",

		"--token-auth-file=bad.csv":                             "bad.csv: line 2: want at least 3 columns",
		"--authorization-mode=Nodes,RBAC":                       `"Nodes" is not implemented`,
		"--authorization-mode=RBAC,RBAC":                        "twice",
		"--authorization-mode=ABAC":                             "go together",
		webhookFile:                                             "go together",
		"--authentication-kubeconfig=empty":                     "--authentication-kubeconfig empty: it has no current-context",
		"--client-ca-file=ca.key":                               "--client-ca-file ca.key: ",
		"--service-account-signing-key-file=ca.crt":             "--service-account-signing-key-file ca.crt: ",
		"--oidc-issuer-url=https://127.0.0.1":                   "go together",
		"--oidc-issuer-url=http://127.0.0.1 --oidc-client-id=c": "must be an https URL",
	} {
		if got := tryAccessFlags(t, flags); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", flags, got, want)
		}
	}
}

func tryAccessFlags(t *testing.T, flags string) string {
	f, fs, s := &authFlags{}, pflag.NewFlagSet("", pflag.ContinueOnError), &setup{}
	f.bind(fs)
	if err := fs.Parse(strings.Fields("--token-auth-file=tokens.csv " + flags)); err != nil {
		t.Fatal(err)
	}
	if err := f.apply(s); err != nil {
		return err.Error()
	}
	server, err := apiserver.New(s.config)
	if err != nil {
		return err.Error()
	}
	defer func() { _ = server.Close() }()
	code := func(path, token string) int {
		request, reply := httptest.NewRequest("GET", path, nil), httptest.NewRecorder()
		request.Header.Set("Authorization", "Bearer "+token)
		server.ServeHTTP(reply, request)
		return reply.Code
	}
	return fmt.Sprint(code("/healthz", ""), code("/api/v1/secrets", "a"), code("/api/v1/secrets", "b"), code("/api/v1/secrets", "c"))
}

func TestKubeconfigForAUser(t *testing.T) {
	f := &kubeconfigFlags{dataDir: t.TempDir(), user: "alice", groups: []string{"dev"}, duration: pki.Year}
	if _, err := f.kubeconfig(); err == nil || !strings.Contains(err.Error(), "run 'coracle serve' first") {
		t.Errorf("without a CA: %v", err)
	}
	ca, err := authority.Open(f.dataDir)
	if err != nil {
		t.Fatal(err)
	}
	admin, err := ca.Kubeconfig("https://127.0.0.1:1", pki.Year, "admin")
	if err != nil || newfile.Replace(filepath.Join(f.dataDir, kubeconfigFile), admin) != nil {
		t.Fatal("writing the administrator's kubeconfig failed", err)
	}
	text, err := f.kubeconfig()
	if err != nil {
		t.Fatal(err)
	}
	config, err := clientcmd.RESTConfigFromKubeConfig(text)
	if err != nil {
		t.Fatal(err)
	}
	pair, err := tls.X509KeyPair(config.CertData, config.KeyData)
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprintln(config.Host, pair.Leaf.Subject, pair.Leaf.CheckSignatureFrom(ca.Certificate.Leaf), bytes.Equal(config.CAData, ca.ServerCA))
	if want := "https://127.0.0.1:1 CN=alice,O=dev <nil> true\n"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
