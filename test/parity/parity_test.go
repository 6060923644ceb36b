package main

import (
	"crypto"
	"crypto/tls"
	"fmt"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	certutil "k8s.io/client-go/util/cert"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
	"github.com/coracle-k8s/coracle/storage"
	"github.com/coracle-k8s/coracle/storage/bolt"
	"github.com/coracle-k8s/coracle/storage/etcd"
	"github.com/coracle-k8s/coracle/test/etcdtest"
	"github.com/coracle-k8s/coracle/test/internal/launch"
)

// wordingFile lists the steps whose messages are known to differ from the reference's.
const wordingFile = "testdata/wording.txt"

// slowdown stretches the time within which a read must come to match, for the race detector and a busy machine.
const slowdown = 10

func TestParity(t *testing.T) {
	t.Parallel()
	db, err := bolt.Open(filepath.Join(t.TempDir(), "state.db"))
	must(t, err)
	replay(t, db)
}

func TestParityOnEtcd(t *testing.T) {
	t.Parallel()
	db, err := etcd.Open(etcd.Config{Endpoints: etcdtest.Start(t, 1).URLs()})
	must(t, err)
	replay(t, db)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// serve starts a server in this process, with the settings that package launch gives the reference.
func serve(t *testing.T, db storage.Backend) *launch.Server {
	pki, err := launch.NewPKI(t.TempDir())
	must(t, err)
	config := apiserver.Config{
		EmulatedVersion: "1.34",
		Storage:         db, TLS: &tls.Config{Certificates: []tls.Certificate{pki.Serving}}, DisablePlugins: []string{"ServiceAccount"},
		Kinds: workloads.Kinds(workloads.Options{RefusePrivileged: true, ServiceRanges: []netip.Prefix{netip.MustParsePrefix(launch.ServiceRange)}}),
	}
	config.FallbackAuthenticators = []auth.Authenticator{auth.Tokens(map[string]auth.User{
		"admin": {Name: "admin", UID: "1", Groups: []string{"system:masters"}},
		"alice": {Name: "alice", UID: "2", Groups: []string{"dev"}},
		"bob":   {Name: "bob", UID: "3", Groups: []string{"ops"}},
	})}
	config.ServiceAccounts = apiserver.ServiceAccounts{SigningKey: pki.Serving.PrivateKey.(crypto.Signer), RootCA: pki.CAPEM}
	config.ClientCAs, err = certutil.ParseCertsPEM(pki.CAPEM)
	must(t, err)
	server := servertest.Start(t, config)

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	var serving sync.WaitGroup
	serving.Go(func() {
		if err := server.Serve(t.Context(), listener); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(serving.Wait)
	return &launch.Server{URL: "https://" + listener.Addr().String(), PKI: pki}
}

// replay wants every case to match in behaviour, and in wording just where wordingFile does not say otherwise.
func replay(t *testing.T, db storage.Backend) {
	server := serve(t, db)
	cases, want := loadAll(t)
	for _, c := range cases {
		for i := range c.Steps {
			c.Steps[i].After *= slowdown
		}
	}
	got, known := playAll(server, false, cases, want), knownDifferences(t)
	for _, c := range cases {
		want, got := want[c.Name], got[c.Name]
		behaved := firstDifference(want, got, behaviour)
		if behaved != "" {
			t.Errorf("%s %s", c.Name, behaved)
		}
		for i := range want {
			step := fmt.Sprint(c.Name, " ", i+1)
			listed := known[step]
			delete(known, step)
			if behaved != "" {
				continue
			}
			switch d := difference("", wording(want[i]), wording(got[i])); {
			case d != "" && !listed:
				t.Errorf("the wording differs, and %s does not list %q (%s): %s", wordingFile, step, want[i].Step, d)
			case d == "" && listed:
				t.Errorf("the wording matches: take %q out of %s", step, wordingFile)
			}
		}
	}
	for step := range known {
		t.Errorf("%s lists %q, which is no step", wordingFile, step)
	}
}

func loadAll(t *testing.T) (cases []Case, want map[string][]Answer) {
	files, err := filepath.Glob("testdata/*.yaml")
	if err != nil || len(files) == 0 {
		t.Fatalf("found %d files of cases: %v", len(files), err)
	}
	want = map[string][]Answer{}
	for _, file := range files {
		more, err := loadCases(file)
		must(t, err)
		answers, err := loadAnswers(file)
		must(t, err)
		for _, c := range more {
			if _, taken := want[c.Name]; taken {
				t.Fatalf("%s: a second case is named %s", file, c.Name)
			}
			cases, want[c.Name] = append(cases, c), answers[c.Name]
		}
	}
	return cases, want
}

// knownDifferences returns the steps in wordingFile, each as a case's name and a number.
func knownDifferences(t *testing.T) map[string]bool {
	text, err := os.ReadFile(wordingFile)
	must(t, err)
	known := map[string]bool{}
	for line := range strings.Lines(string(text)) {
		line, _, _ = strings.Cut(line, "#")
		words := strings.Fields(line)
		for i := 1; i < len(words); i++ {
			known[words[0]+" "+words[i]] = true
		}
	}
	return known
}
