package contexts

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

const work = `# Ask before you change this.
apiVersion: v1
kind: Config
clusters:
- name: prod # the real one
  cluster:
    server: https://127.0.0.1:1
    certificate-authority: certs/ca.crt
users:
- name: me
  user: {token: secret}
contexts:
- name: prod
  context: {cluster: prod, user: me}
current-context: prod
x-tool: kept
`

func save(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func addTwice(t *testing.T, path, name string) (previous string) {
	t.Helper()
	previous, err := Add(path, name, &rest.Config{Host: "https://127.0.0.1:2"})
	if err == nil {
		_, err = Add(path, name, &rest.Config{Host: "https://127.0.0.1:3"})
	}
	if err != nil {
		t.Fatal(err)
	}
	config, err := clientcmd.LoadFromFile(path)
	if err != nil || config.CurrentContext != name || config.Clusters[config.Contexts[name].Cluster].Server != "https://127.0.0.1:3" {
		t.Fatalf("the kubeconfig is %+v, with error %v", config, err)
	}
	return previous
}

func TestRemoveUndoesAdd(t *testing.T) {
	for name, text := range map[string]string{"clean": work, "from Windows": "\ufeff" + strings.ReplaceAll(work, "\n", "\r\n")} {
		path := save(t, text)
		wasCurrent, err := Remove(path, "dev", addTwice(t, path, "dev"))
		if got, _ := os.ReadFile(path); err != nil || !wasCurrent || string(got) != work {
			t.Errorf("%s: got %v, %v and\n%s", name, wasCurrent, err, got)
		}
	}
}

func TestAddToAnyKubeconfig(t *testing.T) {
	for _, text := range []string{
		"", "\n", "# nothing yet\n", "---\n", "{}", "clusters: null\ncontexts: []\nusers:\ncurrent-context: \"\"\n",
		`{"apiVersion": "v1", "kind": "Config", "clusters": [{"name": "a", "cluster": {"server": "https://127.0.0.1:1"}}]}`,
	} {
		for _, name := range []string{"dev", "no", "1"} { // YAML 1.1 reads the others as no strings
			addTwice(t, save(t, text), name)
		}
	}
	addTwice(t, filepath.Join(t.TempDir(), "new", "config"), "dev")
}

func TestAnotherClustersContextIsLeftAlone(t *testing.T) {
	path := save(t, work)
	t.Setenv("KUBECONFIG", save(t, "")+string(filepath.ListSeparator)+path)
	if _, err := FileFor("prod"); err == nil || !strings.Contains(err.Error(), "for another cluster") {
		t.Errorf("FileFor gave %v", err)
	}
	_, err := Remove(path, "prod", "")
	if got, _ := os.ReadFile(path); err != nil || string(got) != work {
		t.Errorf("Remove gave %v, and left\n%s", err, got)
	}
}
