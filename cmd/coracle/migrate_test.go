//go:build unix

package main

import (
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/storage/bolt"
)

// keysFlag returns the flag for a file that encrypts ConfigMaps with some keys, of which "identity" is none.
func keysFlag(t *testing.T, names ...string) string {
	text := "apiVersion: apiserver.config.k8s.io/v1\nkind: EncryptionConfiguration\nresources:\n- resources: [configmaps]\n  providers:\n"
	for _, name := range names {
		if name == "identity" {
			text += "  - identity: {}\n"
		} else {
			text += fmt.Sprintf("  - aescbc: {keys: [{name: %s, secret: %s}]}\n", name, base64.StdEncoding.EncodeToString([]byte(strings.Repeat(name, 8))))
		}
	}
	path := filepath.Join(t.TempDir(), "keys.yaml")
	writeFile(t, path, text)
	return "--encryption-provider-config=" + path
}

// says expects a command to succeed with a message.
func (p *process) says(t *testing.T, want string) {
	t.Helper()
	if code, _, stderr := p.finish(); code != 0 || !strings.Contains(stderr, want) {
		t.Fatalf("%v ended with %d and %q, want %q", p.Args[1:], code, stderr, want)
	}
}

func TestEveryCommandTakesTheKeys(t *testing.T) {
	t.Parallel()
	const text = "attack-at-dawn"
	dir, other, copied := t.TempDir(), t.TempDir(), filepath.Join(t.TempDir(), "copy")
	in := "--data-dir=" + dir
	p, c := startServing(t, dir)
	c.expect(201, "POST", configMaps, `{"metadata":{"name":"plan"},"data":{"a":"`+text+`"}}`)
	p.kill()

	p, _ = startServing(t, dir, keysFlag(t, "one", "identity"))
	startCoracle(t, "migrate", in, keysFlag(t, "two")).refuses(t, "the keys that it was started with")
	startCoracle(t, "migrate", in, "nonesuch").refuses(t, `no resource is named "nonesuch"`)
	startCoracle(t, "migrate", in).says(t, "Rewrote ")
	startCoracle(t, "migrate", in).says(t, "Rewrote 0 of 0")
	startCoracle(t, "backup", in, copied).says(t, "Copied")
	p.kill()
	startCoracle(t, "compact", in).says(t, "Compacted")
	for _, path := range []string{copied, filepath.Join(dir, databaseFile)} {
		if strings.Contains(string(must(os.ReadFile(path))), text) {
			t.Errorf("%s has plaintext", path)
		}
	}

	before, wrong := digests(dir)[databaseFile], keysFlag(t, "two")
	startCoracle(t, "serve", "--secure-port=0", in).refuses(t, "no key was given")
	startCoracle(t, "migrate", in).refuses(t, "no key was given")
	for _, line := range [][]string{{"serve", "--secure-port=0"}, {"migrate"}, {"compact"}, {"backup", "--force", copied}, {"restore", "--force", copied}} {
		startCoracle(t, append(line, in, wrong)...).refuses(t, `the key "one"`)
	}
	if digests(dir)[databaseFile] != before {
		t.Error("a command without the key has changed the file")
	}

	startCoracle(t, "migrate", in, keysFlag(t, "two", "one")).says(t, "Rewrote ")
	startCoracle(t, "compact", in, keysFlag(t, "six", "two")).says(t, "Compacted")
	startCoracle(t, "restore", "--data-dir="+other, keysFlag(t, "six", "one"), copied).says(t, "Restored")
	for _, dir := range []string{dir, other} {
		_, c = startServing(t, dir, keysFlag(t, "six"))
		if got := c.expect(200, "GET", configMaps+"/plan", ""); !strings.Contains(got, text) {
			t.Errorf("under the last key there is %s", got)
		}
	}
}

func TestMigrateMovesTheObjectsOfAStoppedServer(t *testing.T) {
	t.Parallel()
	version := func(name string, stored bool) string {
		return fmt.Sprintf(`{"name":%q,"served":true,"storage":%t,"schema":{"openAPIV3Schema":{"type":"object"}}}`, name, stored)
	}
	definition := func(versions string) string {
		path := filepath.Join(t.TempDir(), "crd.json")
		writeFile(t, path, `{"apiVersion":"apiextensions.k8s.io/v1","kind":"CustomResourceDefinition","metadata":{"name":"boats.example.com"},
			"spec":{"group":"example.com","scope":"Cluster","names":{"plural":"boats","kind":"Boat"},"versions":[`+versions+`]}}`)
		return "--filename=" + path
	}
	dir := t.TempDir()
	startCoracle(t, "migrate", "--data-dir="+dir).refuses(t, "there is no database")
	p, c := startServing(t, dir, definition(version("v1", true)))
	c.expect(201, "POST", "/apis/example.com/v1/boats", `{"apiVersion":"example.com/v1","kind":"Boat","metadata":{"name":"a","labels":{"a":"b"}}}`)
	p.kill()
	p, _ = startServing(t, dir, definition(version("v1", false)+","+version("v2", true)))
	p.kill()

	startCoracle(t, "migrate", "--data-dir="+dir).says(t, "Rewrote 1 of 1 ")
	_, c = startServing(t, dir, definition(version("v2", true)))
	if got := c.expect(200, "GET", "/apis/example.com/v2/boats/a", ""); strings.Contains(got, "example.com/v1") {
		t.Errorf("the old version is left in %s", got)
	}
}

// The stored definition tells neither of a program's conversion, nor of a kind in Go that has taken its place.
func TestMigrateLosesNothingThatOnlyTheProgramKnows(t *testing.T) {
	t.Parallel()
	const version = `{name: %s, served: true, storage: %t, schema: {openAPIV3Schema: {type: object, properties: {%s: {type: integer}}}}}`
	const definition = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: boats.example.com},
		spec: {group: example.com, scope: Cluster, names: {plural: boats, kind: Boat}, versions: [` + version + `, ` + version + `]}}`
	const boat = `{apiVersion: example.com/%s, kind: Boat, metadata: {name: a}, %s: 4}`
	inGo := func(version string) []kind.Kind {
		return []kind.Kind{{Group: "example.com", Name: "Boat", Plural: "boats", Versions: []kind.Version{{Name: version}}}}
	}
	for _, tc := range []struct {
		name, version, field, want string
		kinds                      []kind.Kind
	}{
		{"a conversion", "v1", "oars", "would lose oars, which example.com/v2 lacks", nil},
		{"a field of a kind", "v1", "masts", "would lose masts, which example.com/v1 lacks", inGo("v1")},
		{"a version of a kind", "v3", "paddles", "lacks the version", inGo("v3")},
	} {
		t.Run(tc.name, func(t *testing.T) {
			dir := t.TempDir()
			apply := func(kinds []kind.Kind, manifest string) {
				server := must(apiserver.New(apiserver.Config{Storage: must(bolt.Open(filepath.Join(dir, databaseFile))), Kinds: kinds}))
				err := server.Apply(t.Context(), fstest.MapFS{"a.yaml": {Data: []byte(manifest)}})
				if err := errors.Join(err, server.Close()); err != nil {
					t.Fatal(err)
				}
			}
			apply(nil, fmt.Sprintf(definition, "v1", true, "oars", "v2", false, "paddles"))
			apply(tc.kinds, fmt.Sprintf(boat, tc.version, tc.field))
			apply(nil, fmt.Sprintf(definition, "v1", false, "oars", "v2", true, "paddles"))

			before := digests(dir)[databaseFile]
			code, _, stderr := startCoracle(t, "migrate", "--data-dir="+dir, "boats.example.com").finish()
			if code != 1 || !strings.Contains(stderr, tc.want) || digests(dir)[databaseFile] != before {
				t.Errorf("migrate ended with %d and %q, want %q and the file as it was", code, stderr, tc.want)
			}
		})
	}
}
