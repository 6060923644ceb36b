package apiserver_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	statebackup "github.com/coracle-k8s/coracle/internal/state/backup"
	"github.com/coracle-k8s/coracle/storage"
	"github.com/coracle-k8s/coracle/storage/backup"
	"github.com/coracle-k8s/coracle/storage/bolt"
	"github.com/coracle-k8s/coracle/storage/encryption"
)

func testKey(name string) encryption.Key {
	return encryption.Key{Name: name, Secret: []byte(strings.Repeat(name, 32)[:32])}
}

func encrypted(t *testing.T, keys ...encryption.Key) apiserver.Config {
	cipher, err := encryption.New(keys...)
	check(t, err)
	return apiserver.Config{Encryption: cipher}
}

func (c *caller) backup() string {
	var text strings.Builder
	check(c.t, c.Backup(c.t.Context(), &text))
	return text.String()
}

const (
	confidential    = "attack-at-dawn"
	confidentialMap = `{metadata: {name: plan}, data: {a: ` + confidential + `}}`
)

func expectNoPlaintext(t *testing.T, what, text string) {
	t.Helper()
	if strings.Contains(text, confidential) || strings.Contains(text, `"metadata"`) {
		t.Errorf("%s has plaintext", what)
	}
}

func TestEncryptionIsTurnedOnRotatedAndTurnedOff(t *testing.T) {
	p, one, two := newProgram(t), testKey("one"), testKey("two")
	rewrite := func(keys ...encryption.Key) {
		t.Helper()
		c := p.start(encrypted(t, keys...))
		check(t, c.Migrate(t.Context(), apiserver.MigrateOptions{}))
		c.mustMigrate(0)
	}
	readWith := func(config apiserver.Config) {
		t.Helper()
		contains(t, p.start(config).want(200, "GET", configMaps+"/plan", "").text, confidential)
	}
	c := p.release(gizmoKind(t, sized)) // no later release has this kind
	c.want(201, "POST", gizmos, gizmo("a", ""))
	c.want(201, "POST", configMaps, confidentialMap)
	p.refused(encrypted(t, one), "is not encrypted", "encryption.Plaintext()")

	rewrite(one, encryption.Plaintext())
	readWith(encrypted(t, one)) // the file's history still has plaintext
	expectNoPlaintext(t, "the backup", p.running.backup())
	expectNoPlaintext(t, "GET /backup", p.running.want(200, "GET", "/backup", "").text)
	check(t, p.running.Close())
	check(t, bolt.Compact(t.Context(), p.file, nil))
	expectNoPlaintext(t, "the file", readFile(t, p.file))

	p.refused(apiserver.Config{}, "it is encrypted, and no key was given")
	p.refused(encrypted(t, two), `the key "one", which is not among the keys`)
	p.refused(encrypted(t, encryption.Key{Name: "one", Secret: two.Secret}), `the key "one" does not decrypt it`)

	rewrite(two, one)
	readWith(encrypted(t, two))
	rewrite(encryption.Plaintext(), two)
	readWith(apiserver.Config{})
	p.release(gizmoKind(t, sized)).want(200, "GET", gizmos+"/a", "")
}

// The documented way to rewrite on kube-apiserver is to replace each object with itself.
func TestAWriteWithoutEffectTakesTheFirstKey(t *testing.T) {
	p := newProgram(t)
	p.release().want(201, "POST", configMaps, confidentialMap)
	c := p.start(encrypted(t, testKey("one"), encryption.Plaintext()))
	stale := c.want(200, "GET", configMaps+"/plan", "")
	first := c.want(200, "PUT", configMaps+"/plan", stale.text)
	second := c.want(200, "PUT", configMaps+"/plan", first.text)
	if first.revision() == stale.revision() || second.revision() != first.revision() {
		t.Errorf("the versions are %s, %s and %s, want only the first write to be stored", stale.revision(), first.revision(), second.revision())
	}
}

func TestRewritingEveryResourceThatIsServedLetsAKeyGo(t *testing.T) {
	const accounts = "/api/v1/namespaces/default/serviceaccounts"
	p, one, two := newProgram(t), testKey("one"), testKey("two")
	config := encrypted(t, one)
	config.Kinds = []kind.Kind{gizmoKind(t, sized)} // which has a record, and no later release
	c := p.start(config)
	c.want(201, "POST", accounts, named("robot"))
	token := jsonx.String(c.want(201, "POST", accounts+"/robot/token", `{spec: {}}`).object(), "status", "token")

	c = p.start(encrypted(t, two, one))
	state, err := statebackup.Read(strings.NewReader(c.backup()), func(int, int) {})
	check(t, err)
	var served []string
	for _, r := range state.Objects {
		if !strings.HasSuffix(r.Key.Resource, ".coracle.internal") {
			served = append(served, r.Key.Resource)
		}
	}
	check(t, c.Migrate(t.Context(), apiserver.MigrateOptions{Resources: served}))

	review := p.start(encrypted(t, two)).want(201, "POST", "/apis/authentication.k8s.io/v1/tokenreviews", `{spec: {token: `+token+`}}`)
	contains(t, review.text, `"authenticated":true`)
}

func TestAnObjectThatCannotBeConvertedStillTakesTheFirstKey(t *testing.T) {
	wide := gizmosAt(gizmoVersion(t, "v1", `size: {type: integer}, note: {type: string}`))
	moved := gizmosAt(gizmoVersion(t, "v2", `size: {type: integer}`), gizmoVersion(t, "v1", `size: {type: integer}`))
	p := newProgram(t)
	c := p.release(wide)
	c.want(201, "POST", gizmos, gizmo("a", `"note":"hello"`))
	c.want(201, "POST", gizmos, gizmo("written", `"note":"hello"`))

	config := encrypted(t, testKey("one"), encryption.Plaintext())
	config.Kinds = []kind.Kind{moved}
	c = p.start(config)
	contains(t, fmt.Sprint(c.Migrate(t.Context(), apiserver.MigrateOptions{})), `"default/a"`, "spec.note")
	c.want(200, "PATCH", gizmos+"/written/status", `{status: {phase: Up}}`)

	config = encrypted(t, testKey("one"))
	config.Kinds = []kind.Kind{wide}
	c = p.start(config)
	c.wantSpec(gizmos+"/a", `{"note":"hello"}`)
	c.wantSpec(gizmos+"/written", `{"note":"hello"}`)
}

func TestAnEncryptedBackupIsRestoredToMemory(t *testing.T) {
	config := encrypted(t, testKey("one"))
	c := boot(t, config, gadgetCRD, gadget("a", ""))
	var err error
	config.Storage, err = backup.Restore(t.Context(), storage.NewMemory(), strings.NewReader(c.backup()), backup.RestoreOptions{Encryption: config.Encryption})
	check(t, err)
	restored := boot(t, config)
	restored.wantSpec(gadgets+"/a", `{"size":1}`)
	restored.want(200, "PATCH", gadgets+"/a", `{spec: {size: 2}}`)
}

// format2.db.gz is an encrypted file with the record of a Go kind, and an object that was stored with a field unknown to its writer. It is never written again.
func TestAFileOfFormat2OpensWhole(t *testing.T) {
	config := encrypted(t, testKey("one"))
	config.Kinds = []kind.Kind{gizmosAt(gizmoVersion(t, "v1", `size: {type: integer}, note: {type: string}`))}
	p := &program{t: t, file: unpacked(t, "testdata/format2.db.gz")}
	c := p.start(config)
	c.wantSpec(gizmos+"/a", `{"note":"hello","size":2}`)
	contains(t, c.want(200, "GET", configMaps+"/plan", "").text, confidential)
}
