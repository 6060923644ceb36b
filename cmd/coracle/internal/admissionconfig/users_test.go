package admissionconfig

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	header      = "apiVersion: apiserver.config.k8s.io/v1\nkind: AdmissionConfiguration\nplugins:\n"
	pluginFile  = "{apiVersion: apiserver.config.k8s.io/v1, kind: WebhookAdmissionConfiguration, kubeConfigFile: kubeconfig}"
	mutating    = "- name: MutatingAdmissionWebhook\n  configuration: " + pluginFile + "\n"
	usersHeader = "apiVersion: v1\nkind: Config\nusers:\n"
)

// load writes files, given as names and texts, beside the configuration, and returns its folder too.
func load(t *testing.T, plugins string, files ...string) (Config, string, error) {
	t.Helper()
	dir := t.TempDir()
	for files = append(files, "admission.yaml", header+plugins); len(files) > 0; files = files[2:] {
		if err := os.WriteFile(filepath.Join(dir, files[0]), []byte(files[1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	config, err := Load(filepath.Join(dir, "admission.yaml"), nil)
	return config, dir, err
}

func wantHeader(t *testing.T, users Users, target, want string) {
	t.Helper()
	if got, err := users.Credentials(target); got.Authorization != want || err != nil {
		t.Errorf("for %s the header is %q (%v), want %q", target, got.Authorization, err, want)
	}
}

func TestTheClosestNameWins(t *testing.T) {
	kubeconfig := usersHeader
	for _, name := range []string{"a.ns.svc:443", "a.ns.svc", "b.ns.svc", "*.ns.svc", "*.svc", "*.ns.svc:8443", "*"} {
		kubeconfig += fmt.Sprintf("- {name: %q, user: {token: %[1]q}}\n", name)
	}
	config, _, err := load(t, mutating, "kubeconfig", kubeconfig)
	if err != nil {
		t.Fatal(err)
	}
	for target, name := range map[string]string{
		"a.ns.svc:443": "a.ns.svc:443", "b.ns.svc:443": "b.ns.svc", "c.ns.svc:443": "*.ns.svc", "c.other.svc:443": "*.svc",
		"b.ns.svc:8443": "*.ns.svc:8443", "b.ns.svc:9": "*", "a.ns.svc.test:443": "*",
	} {
		wantHeader(t, config.Mutating, target, "Bearer "+name)
		wantHeader(t, config.Validating, target, "")
	}
}

func TestSourcesOfCredentials(t *testing.T) {
	config, dir, err := load(t, "- {name: ValidatingAdmissionWebhook, path: plugin.yaml}", "plugin.yaml", pluginFile, "token", "\ufefffirst\r\n",
		"kubeconfig", usersHeader+`- {name: file.test, user: {tokenFile: token}}
- {name: someone, user: {username: u, password: p}}
current-context: here
contexts: [{name: here, context: {user: someone}}]`)
	if err != nil {
		t.Fatal(err)
	}
	wantHeader(t, config.Validating, "other.test:443", "Basic "+base64.StdEncoding.EncodeToString([]byte("u:p")))
	wantHeader(t, config.Validating, "file.test:443", "Bearer first")
	if err := os.WriteFile(filepath.Join(dir, "token"), []byte("second"), 0o600); err != nil {
		t.Fatal(err)
	}
	wantHeader(t, config.Validating, "file.test:443", "Bearer second")
}

func TestFaultsNameTheirLineAndNoSecret(t *testing.T) {
	const user = "- name: a\n  user:\n"
	for _, tc := range []struct{ plugins, users, want string }{
		{"- name: PodSecurity", "", `admission.yaml:4: plugins[0].name: the plugin "PodSecurity" takes no configuration`},
		{mutating + mutating, "", "admission.yaml:6: plugins[1].name: MutatingAdmissionWebhook is configured twice"},
		{"- name: MutatingAdmissionWebhook\n  path: absent.yaml", "", "admission.yaml:5: plugins[0].path: open "},
		{"- name: MutatingAdmissionWebhook\n  path: kubeconfig", "", `kubeconfig:2: kind: "Config" is not supported`},
		{mutating, user + "    exec: {command: secret}", "kubeconfig:6: users[0].user.exec: is not supported"},
		{mutating, user + `    token: "secret\nsecret"`, "kubeconfig:6: users[0].user.token: a token must be one line"},
		{mutating, user + "    token: [secret]", "kubeconfig:6: users[0].user.token: must be a string"},
		{mutating, user + "    tokenFile: absent", "kubeconfig:6: users[0].user.tokenFile: "},
		{mutating, user + "    token: secret\n    password: secret", "has both a token and a password"},
		{mutating, user + "    client-key-data: secret!", "kubeconfig:6: users[0].user.client-key-data: is not base64"},
		{mutating, user + "    client-key-data: c2VjcmV0", "are not a pair"},
		{mutating, user + user, `kubeconfig:6: users[1].name: the user "a" is listed twice`},
	} {
		_, _, err := load(t, tc.plugins, "kubeconfig", usersHeader+tc.users)
		if got := fmt.Sprint(err); !strings.Contains(got, tc.want) || strings.Contains(got, "secret") {
			t.Errorf("Load of\n%s\n%s\n= %v, want %q in it, and no secret", tc.plugins, tc.users, err, tc.want)
		}
	}
}
