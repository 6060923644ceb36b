package main

import (
	"crypto/tls"
	"crypto/x509"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coracle-k8s/coracle/internal/base/newfile"
	"github.com/coracle-k8s/coracle/internal/base/release"
)

// install runs "coracle envtest" with a PATH.
func install(t *testing.T, dir, path string) *process {
	t.Helper()
	return startProgram(t, "PATH="+path, must(os.Executable()), "envtest", dir)
}

func names(dir string) (list []string) {
	for _, entry := range must(os.ReadDir(dir)) {
		list = append(list, strings.TrimSuffix(entry.Name(), ".exe"))
	}
	return list
}

func TestEnvtestFillsAFolderAgainAndAgain(t *testing.T) {
	t.Chdir(t.TempDir())
	dir, first, second := must(filepath.Abs("my assets")), t.TempDir(), t.TempDir()
	kubectl := programPath(dir, "kubectl")
	writeFile(t, programPath(first, "kubectl"), "first")
	writeFile(t, programPath(second, "kubectl"), "second")
	run := func(path string, want ...string) {
		t.Helper()
		if said := install(t, "my assets", path).succeeds(t); said != dir+"\n" || !slices.Equal(names(dir), want) {
			t.Fatalf("printed %q and made %q, want %q and %q", said, names(dir), dir, want)
		}
	}
	run(t.TempDir(), "etcd", "kube-apiserver")

	// Another build is replaced.
	old := programPath(dir, etcdName)
	text := must(os.ReadFile(old))
	must(0, os.Remove(old))
	writeFile(t, old, string(text)+"old")
	run(first, "etcd", "kube-apiserver", "kubectl")
	if size := must(os.Stat(old)).Size(); size != int64(len(text)) {
		t.Errorf("etcd has %d bytes, want %d", size, len(text))
	}

	run(second, "etcd", "kube-apiserver", "kubectl")
	if got := string(must(os.ReadFile(kubectl))); got != "first" {
		t.Errorf("kubectl was replaced by the %s", got)
	}
	if runtime.GOOS != "windows" {
		must(0, os.RemoveAll(first))
		run(second, "etcd", "kube-apiserver", "kubectl")
		if got := string(must(os.ReadFile(kubectl))); got != "second" {
			t.Errorf("the dead link now leads to %q", got)
		}
	}
}

func TestEnvtestLeavesForeignFiles(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	writeFile(t, programPath(dir, apiserverName), "#!/bin/sh\n")
	before := digests(dir)
	install(t, dir, "").refuses(t, "kube-apiserver")
	install(t, programPath(dir, apiserverName), "").refuses(t, "kube-apiserver")
	if !maps.Equal(digests(dir), before) {
		t.Errorf("the folder has changed: %q", names(dir))
	}
}

func TestCopyProgramIsKnownAsCurrent(t *testing.T) {
	source, path := filepath.Join(t.TempDir(), "a"), filepath.Join(t.TempDir(), "b")
	writeFile(t, source, "program")
	must(0, newfile.Copy(source, path))
	copied := must(os.Stat(path))
	must(0, placeProgram(source, path))
	if !os.SameFile(copied, must(os.Stat(path))) || string(must(os.ReadFile(path))) != "program" {
		t.Error("the copy is wrong, or was replaced")
	}
}

func freeAddress() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().String()
}

func awaitListener(t *testing.T, address string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
		if connection, err := net.Dial("tcp", address); err == nil {
			_ = connection.Close()
			return
		} else if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
}

// standIns are the two programs, each below a parent of its own.
type standIns struct {
	parents []*process
	certDir string
	apiClient
}

func startStandIns(t *testing.T, variable string, flags ...string) standIns {
	dir, self := t.TempDir(), must(os.Executable())
	install(t, dir, "").succeeds(t)
	s := standIns{certDir: filepath.Join(dir, "the certs")}
	start := func(address, name string, args ...string) {
		s.parents = append(s.parents, startProgram(t, append([]string{variable, roleVariable + "=parent", self, programPath(dir, name)}, args...)...))
		awaitListener(t, address)
	}
	etcd := freeAddress()
	start(etcd, etcdName, "--data-dir=none", "--listen-client-urls=http://"+etcd, "--unsafe-no-fsync=true", "--quota-backend-bytes", "1")
	apiClient{t, "http://" + etcd, &http.Client{}}.expect(200, "GET", "/health", "")

	address, tokens := freeAddress(), filepath.Join(dir, "tokens")
	writeFile(t, tokens, "admin,admin,1,system:masters\n")
	start(address, apiserverName, append(flags, "--etcd-servers=http://"+etcd, "--etcd-prefix=/registry", "--cert-dir="+s.certDir,
		"--secure-port="+strings.TrimPrefix(address, "127.0.0.1:"), "--token-auth-file="+tokens)...)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(must(os.ReadFile(filepath.Join(s.certDir, "apiserver.crt"))))
	s.apiClient = apiClient{t, "https://" + address, &http.Client{Transport: asAdmin{&http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}}}
	return s
}

type asAdmin struct{ http.RoundTripper }

func (a asAdmin) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer admin")
	return a.RoundTripper.RoundTrip(r)
}

func TestStandInsServeAndEndWithTheirParents(t *testing.T) {
	t.Chdir(t.TempDir())
	s := startStandIns(t, ignoreVariable+"=event-ttl, --cors-allowed-origins",
		"--event-ttl=1s", "--cors-allowed-origins", ".*", "--advertise-address=127.0.0.1", "--watch_cache", "--v=0",
		"--feature-gates=WatchList=true,", "--feature-gates=kube:CBORServingAndStorage=false,NodeSwap=false",
		"--runtime-config=apps/v1=true,batch/v1/jobs,storage.k8s.io/v1beta1=false", "--audit-log-path=audit.log",
		"--enable-admission-plugins=MutatingAdmissionPolicy,OwnerReferencesPermissionEnforcement",
		"--disable-admission-plugins=ServiceAccount", "--disable-admission-plugins=NodeRestriction")
	s.expect(201, "POST", "/api/v1/namespaces", `{"metadata":{"name":"shop"}}`)
	s.expect(200, "DELETE", "/api/v1/namespaces/shop", "")
	time.Sleep(100 * time.Millisecond) // time for controllers, had there been any
	s.expect(200, "GET", "/api/v1/namespaces/shop", "")
	s.expect(404, "GET", "/api/v1/namespaces/default/serviceaccounts/default", "")
	if made := slices.Concat(names("."), names(s.certDir)); !slices.Equal(made, []string{".gitignore", "apiserver.crt", "apiserver.key"}) {
		t.Errorf("the programs made %q", made)
	}
	for _, parent := range s.parents {
		must(0, parent.Process.Kill())
		began := time.Now()
		_ = parent.Wait()
		if time.Since(began) >= parent.WaitDelay { // it waits for all who hold its standard error
			t.Errorf("%s outlived its parent", parent.Args[1])
		}
	}
}

func TestAVariableTurnsControllersOn(t *testing.T) {
	t.Parallel()
	s := startStandIns(t, controllersVariable+"=*")
	watch := must(s.http.Get(s.url + "/api/v1/namespaces/default/serviceaccounts?watch=true&timeoutSeconds=30"))
	defer watch.Body.Close()
	if _, err := watch.Body.Read(make([]byte, 1)); err != nil {
		t.Fatalf("no service account came: %v", err)
	}
	s.expect(200, "GET", "/api/v1/namespaces/default/serviceaccounts/default", "")
}

func TestStandInsRefuseByName(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	install(t, dir, "").succeeds(t)
	etcd := httptest.NewServer(http.HandlerFunc(answerAsEtcd))
	defer etcd.Close()
	for flag, want := range map[string]string{
		"--feature-gates=CBORServingAndStorage=true": "CBORServingAndStorage=true is not implemented",
		"--feature-gates=WatchList=false":            "WatchList=false is not implemented",
		"--feature-gates=Nonesuch=true":              `no gate "Nonesuch"`,
		"--feature-gates=WatchList":                  "is not NAME=true",
		"--runtime-config=api/all=true":              "api/all=true",
		"--runtime-config=apps/v2=false":             "apps/v2=false",
		"--enable-admission-plugins=EventRateLimit":  "EventRateLimit",
		"--disable-admission-plugins=Nonesuch":       "Nonesuch",
		"--event-ttl=5m":                             "only 1h is implemented",
		"--encryption-provider-config=file":          "--encryption-provider-config",
		"--insecure-port=0":                          "--insecure-port",
		"--data-dir=d":                               "--data-dir",
		"stray":                                      "stray",
	} {
		startProgram(t, programPath(dir, apiserverName), "--secure-port=0", "--etcd-servers="+etcd.URL, flag).refuses(t, want)
	}
	startProgram(t, programPath(dir, apiserverName), "--secure-port=0").refuses(t, "--etcd-servers")
	startProgram(t, programPath(dir, etcdName), "--listen-client-urls=https://127.0.0.1:0").refuses(t, "--listen-client-urls")
	startProgram(t, programPath(dir, etcdName), "--config-file=etcd.yaml").refuses(t, "--config-file")
	for _, name := range []string{etcdName, apiserverName} {
		if help := startProgram(t, programPath(dir, name), "--help").succeeds(t); !strings.Contains(help, "Coracle") || strings.Contains(help, "insecure-port") {
			t.Errorf("%s --help says:\n%s", name, help)
		}
	}
}

func TestOnlyTheStandInMeansMemory(t *testing.T) {
	standIn := httptest.NewServer(http.HandlerFunc(answerAsEtcd))
	defer standIn.Close()
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer other.Close()
	gone := httptest.NewServer(nil)
	gone.Close()
	for url, want := range map[string]bool{standIn.URL: true, standIn.URL + "/": true, other.URL: false, gone.URL: false} {
		if got := isStandIn(t.Context(), url); got != want {
			t.Errorf("isStandIn(%s) = %t", url, got)
		}
	}
}

func TestTheManualListsWhatIsAccepted(t *testing.T) {
	manual := string(must(os.ReadFile("../../docs/envtest.md")))
	for word := range strings.FieldsSeq(ignoredFlags + fixedFlags) {
		if want := "`--" + strings.TrimSuffix(word, "?") + "`"; !strings.Contains(manual, want) {
			t.Errorf("docs/envtest.md lacks %s", want)
		}
	}
}

func FuzzStandInFlags(f *testing.F) {
	for _, seed := range []string{"", "WatchList=true", "kube:AllAlpha=false", "apps/v1", "a/v1beta1/b=false", "=", "/"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, item string) {
		if checkGate(release.Default(), item) == nil && !strings.Contains(item, "=") {
			t.Errorf("the gate %q needs no value", item)
		}
		if switches, _ := parseAPISwitches([]string{item}); len(switches) > 0 && !strings.Contains(item, "v") && !strings.Contains(item, "a") {
			t.Errorf("%q names no API", item)
		}
		if args := strings.Fields(item); !slices.Equal(dropFlags(args, nil), args) {
			t.Errorf("some of %q was dropped unasked", args)
		}
	})
}
