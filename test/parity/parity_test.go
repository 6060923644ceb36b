package main

import (
	"crypto"
	"crypto/tls"
	"fmt"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	certutil "k8s.io/client-go/util/cert"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
	"github.com/coracle-k8s/coracle/storage"
	"github.com/coracle-k8s/coracle/storage/bolt"
	"github.com/coracle-k8s/coracle/storage/etcd"
	"github.com/coracle-k8s/coracle/test/etcdtest"
	"github.com/coracle-k8s/coracle/test/internal/launch"
)

// wordingFile lists the steps whose messages are known to differ from the reference's, in a release and the later ones.
const wordingFile = "wording.txt"

// slowdown stretches the time within which a read must come to match, for the race detector and a busy machine.
const slowdown = 10

func TestParity(t *testing.T) {
	for _, r := range release.All() {
		t.Run(r.String(), func(t *testing.T) {
			db, err := bolt.Open(filepath.Join(t.TempDir(), "state.db"))
			must(t, err)
			cases, want := loadAll(t, r)
			replay(t, r, db, cases, want)
		})
	}
}

func TestParityOnEtcd(t *testing.T) {
	t.Parallel()
	db, err := etcd.Open(etcd.Config{Endpoints: etcdtest.Start(t, 1).URLs()})
	must(t, err)
	cases, want := loadAll(t, release.All()[0])
	replay(t, release.All()[0], db, cases, want)
}

// This is the part of TestParity that is worth playing again with other versions of the libraries.
func TestParityOfWhatTheNewestReleaseChanges(t *testing.T) {
	t.Parallel()
	_, oldest := loadAll(t, release.All()[0])
	cases, want := loadAll(t, release.Newest())
	cases = slices.DeleteFunc(cases, func(c Case) bool { return reflect.DeepEqual(want[c.Name], oldest[c.Name]) })
	replay(t, release.Newest(), storage.NewMemory(), cases, want)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// serve starts a server in this process, with the settings that package launch gives the reference.
func serve(t *testing.T, r release.Release, db storage.Backend) *launch.Server {
	pki, err := launch.NewPKI(t.TempDir())
	must(t, err)
	config := apiserver.Config{
		EmulatedVersion: r.String(),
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
func replay(t *testing.T, r release.Release, db storage.Backend, cases []Case, want map[string][]Answer) {
	server := serve(t, r, db)
	for _, c := range cases {
		for i := range c.Steps {
			c.Steps[i].After *= slowdown
		}
	}
	got, known := playAll(server, false, cases, want), knownDifferences(t, r)
	for _, c := range cases {
		want, got := want[c.Name], got[c.Name]
		behaved := firstDifference(want, got, behaviour)
		if behaved != "" {
			t.Errorf("%s %s", c.Name, behaved)
			continue
		}
		for i := range want {
			step := fmt.Sprint(c.Name, " ", i+1)
			since, listed := known[step]
			switch d := difference("", wording(want[i]), wording(got[i])); {
			case d != "" && !listed:
				t.Errorf("the wording differs, and %s does not list %q (%s): %s", wordingFile, step, want[i].Step, d)
			case d == "" && listed && since == r:
				t.Errorf("the wording matches: take %q out of %s", step, wordingFile)
			}
		}
	}
	for step := range known {
		name, number, _ := strings.Cut(step, " ")
		if n, _ := strconv.Atoi(number); n < 1 || n > len(want[name]) {
			t.Errorf("%s lists %q, which is no step", wordingFile, step)
		}
	}
}

// filesUpTo returns those that match a pattern in the folders of a release and the earlier ones.
func filesUpTo(t *testing.T, last release.Release, pattern string) []string {
	files, err := filepath.Glob(filepath.Join("testdata", pattern))
	if err != nil || len(files) == 0 {
		t.Fatalf("found %d files like %s: %v", len(files), pattern, err)
	}
	later, err := filepath.Glob(filepath.Join("testdata", "1.*", pattern))
	must(t, err)
	return slices.DeleteFunc(append(files, later...), func(file string) bool {
		first, _ := homeOf(file)
		return first.Minor > last.Minor
	})
}

func loadAll(t *testing.T, r release.Release) (cases []Case, want map[string][]Answer) {
	want = map[string][]Answer{}
	for _, file := range filesUpTo(t, r, "*.yaml") {
		more, err := loadCases(file)
		must(t, err)
		answers, err := answersAs(r.Minor, file)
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

// knownDifferences returns the steps in the wordingFiles, each as a case's name and a number, with the release that lists it.
func knownDifferences(t *testing.T, r release.Release) map[string]release.Release {
	known := map[string]release.Release{}
	for _, file := range filesUpTo(t, r, wordingFile) {
		text, err := os.ReadFile(file)
		must(t, err)
		since, _ := homeOf(file)
		for line := range strings.Lines(string(text)) {
			line, _, _ = strings.Cut(line, "#")
			words := strings.Fields(line)
			for i := 1; i < len(words); i++ {
				known[words[0]+" "+words[i]] = since
			}
		}
	}
	return known
}
