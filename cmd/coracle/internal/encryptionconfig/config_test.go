package encryptionconfig

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/internal/access/serviceaccount"
	"github.com/coracle-k8s/coracle/storage"
)

func TestEachResourceGetsTheFirstKeyOfItsRule(t *testing.T) {
	cipher, err := Read("testdata/keys.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for resource, want := range map[string]string{
		"secrets": "coracle:enc:1:new:", serviceaccount.KeyResource: "coracle:enc:1:new:", "widgets.example.com": "coracle:enc:1:new:",
		"deployments.apps": "coracle:enc:1:apps:", "events": "{}", "configmaps": "coracle:enc:1:core:", "jobs.batch": "{}",
	} {
		key := storage.Key{Resource: resource, Name: "a"}
		value, err := cipher.Encrypt(key, []byte("{}"))
		if err != nil || !strings.HasPrefix(string(value), want) {
			t.Errorf("%s are stored as %q, with %v; want %q", resource, value, err, want)
		}
		if object, stale, err := cipher.Decrypt(key, value); string(object) != "{}" || stale || err != nil {
			t.Errorf("%s come back as %q, %v, %v", resource, object, stale, err)
		}
	}
	if _, _, err := cipher.Decrypt(storage.Key{Resource: "jobs.batch"}, []byte("coracle:enc:1:new:")); err == nil {
		t.Error("an encrypted object of a resource without keys was read")
	}
}

func TestFaultsAreNamedWithTheirLine(t *testing.T) {
	sample, err := os.ReadFile("testdata/keys.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for _, tc := range []struct{ from, to, want string }{
		{"EncryptionConfiguration", "AdmissionConfiguration", ":2: kind"},
		{"- secrets", "- secret", `:5: resources[0].resources[0]: the core group has no resource "secret"`},
		{"- secrets", "- Secrets", "in lower case"},
		{"- secrets", "- secrets.*", "is not like"},
		{"- secrets", "- '*'", "for every resource"},
		{"- secrets", "- events.events.k8s.io", "stored as events"},
		{"- secrets", "- '*.*'", "has no effect after a wildcard"},
		{"aesgcm", "kms", ":8: resources[0].providers[0].kms: is not supported"},
		{"name: new", "name: a:b", "no colon"},
		{"secret: bmV3", "secret: mV3", "is not base64"},
		{"secret: bmV3", "secret: ", "has 29 bytes"},
		{"identity: {}", "identity: {keys: []}", "has no fields"},
		{"- identity: {}", "- {identity: {}, aesgcm: {}}", "exactly one"},
		{"[events]", "[]", "at least one"},
	} {
		path := filepath.Join(t.TempDir(), "keys.yaml")
		if err := os.WriteFile(path, []byte(strings.Replace(string(sample), tc.from, tc.to, 1)), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(path); !strings.Contains(fmt.Sprint(err), tc.want) || strings.Contains(fmt.Sprint(err), "bmV3") {
			t.Errorf("with %s: got %v, want %q and no secret", tc.to, err, tc.want)
		}
	}
}
