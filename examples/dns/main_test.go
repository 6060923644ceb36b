package main

import (
	"bufio"
	"crypto/rand"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	dns "golang.org/x/net/dns/dnsmessage"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

const recordsPath = "/apis/dns.example.com/v1/records"

// TestMain lets the test's program stand in for the daemon, so that it can be killed.
func TestMain(m *testing.M) {
	switch os.Getenv("DNS_TEST_ROLE") {
	case "daemon":
		main()
	case "migration":
		migrateUntilKilled()
	default:
		os.Exit(m.Run())
	}
}

// install gives a test the folder and the key that the daemon's releases share.
func install(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("DNS_KEY", rand.Text())
}

func command(t *testing.T, role string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), must(os.Executable()))
	cmd.Env = append(os.Environ(), "DNS_TEST_ROLE="+role, "API_PORT=0", "DNS_PORT=0")
	return cmd
}

// A daemon is main in a process of its own.
type daemon struct {
	*servertest.Client
	t       *testing.T
	address string
	kill    func()
}

func startDaemon(t *testing.T) *daemon {
	t.Helper()
	cmd := command(t, "daemon")
	log := bufio.NewReader(must(cmd.StderrPipe()))
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	d := &daemon{t: t, kill: func() { _, _ = cmd.Process.Kill(), cmd.Wait() }}
	t.Cleanup(d.kill)
	line, _ := log.ReadString('\n')
	if d.address = regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(line); d.address == "" {
		t.Fatalf("the daemon says: %s", line)
	}
	d.Client = servertest.NewClient(t, must(clientcmd.BuildConfigFromFlags("", "kubeconfig")))
	return d
}

// await watches a record until an event has a text.
func (d *daemon) await(name, text string) {
	d.t.Helper()
	response, err := d.Open("GET", recordsPath+"?watch=1&timeoutSeconds=60&fieldSelector=metadata.name="+name, "")
	if err != nil {
		d.t.Fatal(err)
	}
	defer response.Body.Close()
	for events := bufio.NewScanner(response.Body); events.Scan(); {
		if strings.Contains(events.Text(), text) {
			return
		}
	}
	d.t.Fatalf("no event of %s has %s", name, text)
}

// wantAnswer compares a host's address, or else the reply's code.
func (d *daemon) wantAnswer(host, want string) {
	d.t.Helper()
	conn, reply := must(net.Dial("udp", d.address)), make([]byte, 512)
	defer conn.Close()
	m := dns.Message{Questions: []dns.Question{{Name: dns.MustNewName(host + "."), Type: dns.TypeA, Class: dns.ClassINET}}}
	_, _ = conn.Write([]byte("no question"))
	_, _ = conn.Write(must(m.Pack()))
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	n, err := conn.Read(reply)
	if err != nil || m.Unpack(reply[:n]) != nil {
		d.t.Fatalf("%s: %v in %q", host, err, reply[:n])
	}
	got := m.RCode.String()
	if len(m.Answers) > 0 {
		got = netip.AddrFrom4(m.Answers[0].Body.(*dns.AResource).A).String()
	}
	if got != want {
		d.t.Errorf("%s: got %s, want %s", host, got, want)
	}
}

func record(name, spec string) string {
	return "{apiVersion: dns.example.com/v1, kind: Record, metadata: {name: " + name + "}, spec: {" + spec + "}}"
}

func TestTheDaemonAnswers(t *testing.T) {
	install(t)
	d := startDaemon(t)
	d.Want(201, "POST", recordsPath, record("www.example.com", "address: 192.0.2.1"))
	d.Want(422, "POST", recordsPath, record("bad.example.com", "address: '::192.0.2.1'"))
	d.wantAnswer("WWW.example.com", "192.0.2.1")
	d.wantAnswer("bad.example.com", "RCodeNameError")
}

func TestTheDaemonIsShort(t *testing.T) {
	if lines := strings.Count(string(must(os.ReadFile("main.go"))), "\n"); lines > 120 {
		t.Errorf("main.go has %d lines, and the docs promise at most 120", lines)
	}
}
