package kustomize

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

const configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"

// enter makes a folder with some files the working directory.
func enter(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(".", fsys); err != nil {
		t.Fatal(err)
	}
}

func TestBuiltObjectsKeepTheirPlace(t *testing.T) {
	enter(t, map[string]string{
		"base/kustomization.yaml": "\ufeffresources: [maps.yaml]\r\nconfigMapGenerator: [{name: g, files: [raw.yaml]}]\r\n",
		"base/maps.yaml":          configMap + "---\n" + strings.Replace(configMap, "name: a", "name: ab", 1),
		"base/raw.yaml":           "&*[\r\n",
		"prod/kustomization.yaml": "resources: [../base]\nnamePrefix: p-\npatches: [{path: patch.yaml}]\ntransformers: [suffix.yaml]\n",
		"prod/patch.yaml":         configMap + "data: {size: big}\n",
		"prod/suffix.yaml":        "{apiVersion: builtin, kind: SuffixTransformer, metadata: {name: s}, suffix: -s, fieldSpecs: [{path: metadata/name}]}",
	})
	for _, path := range []string{"prod", "prod/kustomization.yaml"} {
		batch, err := Read(nil, path)
		if err != nil {
			t.Fatal(err)
		}
		var got string
		for _, d := range batch.Documents {
			got += fmt.Sprintf("%s:%d %.6s %q %v\n", d.File, d.Line, jsonx.String(d.Object, "metadata", "name"), jsonx.Map(d.Object, "data"), jsonx.Get(d.Object, "metadata", "annotations"))
		}
		want := `base/maps.yaml:1 p-a-s map["size":"big"] <nil>
base/maps.yaml:5 p-ab-s map[] <nil>
base/kustomization.yaml:1 p-g-s- map["raw.yaml":"&*[\r\n"] <nil>
`
		if got != want {
			t.Errorf("%s gives\n%swant\n%s", path, got, want)
		}
	}
}

func TestNothingIsFetchedOrRun(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was fetched", r.URL) }))
	defer server.Close()
	t.Setenv("PATH", "") // a build that gets past the check finds neither git nor helm
	const builtin = "{apiVersion: builtin, metadata: {name: p}, "
	for _, tc := range []struct{ kustomization, plugin, want string }{
		{"resources: [URL]", "", "remote"},
		{"Resources: [URL]", "", "remote"},
		{"bases: [URL]", "", "remote"},
		{"components: [URL]", "", "remote"},
		{"resources: ['git@127.0.0.1:a/b']", "", "remote"},
		{"resources: ['file:///a/b']", "", "remote"},
		{"crds: [URL]", "", "remote"},
		{"configurations: [URL]", "", "remote"},
		{"openapi: {path: URL}", "", "remote"},
		{"patches: [{path: URL}]", "", "remote"},
		{"patchesJson6902: [{path: URL, target: {name: a}}]", "", "remote"},
		{"patchesStrategicMerge: [URL]", "", "remote"},
		{"replacements: [{path: URL}]", "", "remote"},
		{"configMapGenerator: [{name: a, files: ['k=ADDRESS']}]", "", "remote"},
		{"secretGenerator: [{name: a, env: URL}]", "", "remote"},
		{"validators: [URL]", "", "remote"},
		{"transformers: [p.yaml]", builtin + "kind: PatchTransformer, path: URL}", "remote"},
		{"transformers: [p.yaml]", builtin + "kind: ReplacementTransformer, replacements: [{path: URL}]}", "remote"},
		{"generators: [p.yaml]", builtin + "kind: SecretGenerator, envs: [URL]}", "remote"},
		{`transformers: ["` + builtin + `kind: PatchStrategicMergeTransformer, paths: [URL]}"]`, "", "remote"},
		{"transformers: [../prod]", "", "cannot be checked"},
		{"helmCharts: [{name: a}]", "", "Helm"},
		{"generators: [p.yaml]", builtin + "kind: HelmChartInflationGenerator}", "needs a program"},
		{"generators: [p.yaml]", "{apiVersion: example.com/v1, kind: Script, metadata: {name: p}}", "needs a program"},
		{"patches: [{path: p.yaml}]", "x: &x " + strings.Repeat("x", 1<<15) + "\ny: [" + strings.Repeat("*x,", 600) + "]", "excessive aliasing"},
	} {
		fill := strings.NewReplacer("URL", "'"+server.URL+"/a/b'", "ADDRESS", server.URL).Replace
		enter(t, map[string]string{
			"prod/kustomization.yaml": "resources: [../base]", "base/kustomization.yaml": fill(tc.kustomization), "base/p.yaml": fill(tc.plugin),
		})
		if _, err := Read(nil, "prod"); err == nil || !strings.HasPrefix(err.Error(), "base/") || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%s with %.80q: got %v, want %q", tc.kustomization, tc.plugin, err, tc.want)
		}
	}
}

func TestALinkedKustomizationIsChecked(t *testing.T) {
	enter(t, map[string]string{"other.yaml": "helmCharts: [{name: a}]"})
	if err := os.Symlink("other.yaml", "kustomization.yaml"); err != nil {
		t.Skip(err)
	}
	if _, err := Read(nil, "."); err == nil || !strings.Contains(err.Error(), "no program is run") {
		t.Errorf("got %v", err)
	}
}

func TestRemote(t *testing.T) {
	for path, want := range map[string]bool{
		"github.com/a/b?ref=v1": true, "GitHub.com:a/b": true, "git::x": true, "ssh://x/a/b": true, "HTTPS://x": true, "me@x/a/b": true,
		"../base": false, "a@b.yaml": false, "github.com.yaml": false,
	} {
		if remote.MatchString(path) != want {
			t.Errorf("%q is remote: got %v", path, !want)
		}
	}
}
