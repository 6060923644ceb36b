//go:build e2e

package e2e

import (
	"context"
	"crypto/rand"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/test/internal/launch"
)

// A library that looks a method up by a name that is not constant has the linker keep every method, which costs 7 MB.
func TestEmbeddersStaySmall(t *testing.T) {
	for example, limit := range map[string]int64{"embed": 40e6, "dns": 42e6} {
		path := filepath.Join(t.TempDir(), example)
		if out, err := exec.Command("go", "build", "-C", launch.Root(t), "-ldflags=-s -w", "-o", path, "./examples/"+example).CombinedOutput(); err != nil {
			t.Fatalf("building %s: %v\n%s", example, err, out)
		}
		if info, err := os.Stat(path); err != nil {
			t.Error(err)
		} else if info.Size() > limit {
			t.Errorf("%s has %d bytes, want at most %d", example, info.Size(), limit)
		}
	}
}

// TestDaemon drives examples/dns.
func TestDaemon(t *testing.T) {
	c := &cluster{t: t, programs: launch.Reference(t), home: t.TempDir()}
	c.coracle = launch.BuildProgram(t, "./examples/dns")
	daemon := c.command(t.Context(), "coracle")
	log, err := os.Create(filepath.Join(c.home, "log"))
	c.check(err)
	daemon.Dir, daemon.Stderr, daemon.Env = c.home, log, []string{"DNS_KEY=" + rand.Text()}
	c.check(daemon.Start())
	t.Cleanup(func() { _, _ = daemon.Wait(), log.Close() }) // the test's context has killed it
	read := func(name string) string { text, _ := os.ReadFile(filepath.Join(c.home, name)); return string(text) }
	address := regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(c.poll("the daemon", []string{"DNS is on"}, func() string { return read("log") }))
	resolver := net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) { return net.Dial("udp", address) }}
	wantAddresses := func(host string, want ...string) {
		t.Helper()
		if got, err := resolver.LookupHost(t.Context(), host+"."); !slices.Equal(got, want) {
			t.Errorf("%s has the addresses %v (%v), want %v", host, got, err, want)
		}
	}

	const kubectl = "kubectl --kubeconfig=~/kubeconfig "
	record := func(spec string) {
		c.write("www.yaml", "{apiVersion: dns.example.com/v1, kind: Record, metadata: {name: www.example.com}, spec: {"+spec+"}}")
	}
	c.ok(kubectl+"version", `^Server Version: v1\.0\.0$`)
	c.ok(kubectl+"api-resources --no-headers", `\Arecords +dns.example.com/v1 +false +Record\n\z`)
	c.ok(kubectl+"explain records.spec.address", "<string>", "The host's IPv4 address")
	c.fails(kubectl+"get secrets", `doesn't have a resource type "secrets"`)
	c.fails(kubectl+"get --raw /api/v1/secrets", "NotFound")
	for spec, want := range map[string]string{
		"ttl: 5":                       "spec.address: Required",
		"address: nowhere":             `spec.address: Invalid value: "nowhere"`,
		"address: '2001:db8::1'":       "must be an IPv4 address",
		"address: 192.0.2.1, color: 1": `unknown field "spec.color"`,
	} {
		record(spec)
		c.fails(kubectl+"apply -f ~/www.yaml", want)
	}

	record("address: 192.0.2.1")
	c.ok(kubectl+"apply -f ~/www.yaml", "created")
	c.ok(kubectl+"get records", `^NAME +ADDRESS +TTL +EXPIRES +AGE$`, `^www.example.com +192.0.2.1 +300 `)
	wantAddresses("www.example.com", "192.0.2.1")
	record("address: 192.0.2.2, lease: 3600")
	c.ok(kubectl+"apply --server-side -f ~/www.yaml", "serverside-applied")
	c.ok(kubectl+"wait --for=jsonpath={.status.expires} record/www.example.com", "condition met")
	c.ok(kubectl+"describe record www.example.com", `Address: +192.0.2.2`, `Expires: +2`)
	wantAddresses("www.example.com", "192.0.2.2")
	if file := read("dns.db"); file == "" || strings.Contains(file, "192.0.2.") {
		t.Error("the file is missing, or has an address in plain text")
	}

	c.ok(kubectl+`patch record www.example.com --type=merge -p {"spec":{"lease":1}}`, "patched")
	c.ok(kubectl + "wait --for=delete record/www.example.com")
	wantAddresses("www.example.com")
}
