package main

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

func TestEachSortOfWebhookGetsItsOwnCredentials(t *testing.T) {
	var (
		mu   sync.Mutex
		seen []string
	)
	hook := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		seen = append(seen, fmt.Sprintf("%s %q %d", r.URL.Path, r.Header.Get("Authorization"), len(r.TLS.PeerCertificates)))
		var review struct{ Request struct{ UID string } }
		_ = json.NewDecoder(r.Body).Decode(&review)
		_, _ = fmt.Fprintf(w, `{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","response":{"uid":%q,"allowed":true}}`, review.Request.UID)
	}))
	hook.TLS = &tls.Config{ClientAuth: tls.RequestClientCert}
	hook.StartTLS()
	defer hook.Close()
	encode := func(kind string, der []byte) string {
		return base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
	}
	key, _ := x509.MarshalPKCS8PrivateKey(hook.TLS.Certificates[0].PrivateKey)
	certificate := encode("CERTIFICATE", hook.Certificate().Raw)

	dir, manifests := t.TempDir(), ""
	files := map[string]string{"admission.yaml": "apiVersion: apiserver.config.k8s.io/v1\nkind: AdmissionConfiguration\nplugins:\n"}
	for sort, user := range map[string]string{
		"Mutating":   "{token: abc}",
		"Validating": "{client-certificate-data: " + certificate + ", client-key-data: " + encode("PRIVATE KEY", key) + "}",
	} {
		files[sort] = fmt.Sprintf("{apiVersion: v1, kind: Config, users: [{name: %q, user: %s}]}", hook.Listener.Addr(), user)
		files["admission.yaml"] += fmt.Sprintf("- {name: %sAdmissionWebhook, configuration: "+
			"{apiVersion: apiserver.config.k8s.io/v1, kind: WebhookAdmissionConfiguration, kubeConfigFile: %[1]s}}\n", sort)
		manifests += fmt.Sprintf(`---
{apiVersion: admissionregistration.k8s.io/v1, kind: %sWebhookConfiguration, metadata: {name: hook}, webhooks: [{
  name: hook.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "%s/%[1]s", caBundle: %[3]s},
  rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [secrets]}]}]}
`, sort, hook.URL, certificate)
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}

	var s setup
	if err := (&admissionFlags{configFile: filepath.Join(dir, "admission.yaml")}).apply(&s); err != nil {
		t.Fatal(err)
	}
	server := servertest.Start(t, s.config)
	for _, text := range []string{manifests, "{apiVersion: v1, kind: Secret, metadata: {name: s}}"} {
		if err := server.Apply(t.Context(), fstest.MapFS{"m.yaml": {Data: []byte(text)}}); err != nil {
			t.Fatal(err)
		}
	}
	mu.Lock()
	defer mu.Unlock()
	if want := []string{`/Mutating "Bearer abc" 0`, `/Validating "" 1`}; !slices.Equal(seen, want) {
		t.Errorf("the webhook saw %q, want %q", seen, want)
	}
}
