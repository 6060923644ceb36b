// Package etcdtest runs a real etcd on loopback for a test.
package etcdtest

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/coracle-k8s/coracle/test/internal/launch"
)

// A Cluster is the members of one etcd.
type Cluster []*Member

// A Member is one etcd process.
type Member struct {
	URL     string // for clients
	DataDir string

	t       testing.TB
	command []string
	log     string
	process *exec.Cmd // nil while the member is down
}

// Start returns a cluster that has a leader. It ends with the test.
func Start(t testing.TB, members int) Cluster {
	t.Helper()
	return start(t, members, "", nil)
}

// StartAlso starts a lone member that serves clients at a second URL too, with further flags.
func StartAlso(t testing.TB, url string, flags ...string) Cluster {
	t.Helper()
	return start(t, 1, ","+url, flags)
}

func start(t testing.TB, members int, moreURLs string, flags []string) Cluster {
	t.Helper()
	program, dir, urls := Program(t), t.TempDir(), FreeAddresses(t, 2*members)
	var peers []string
	for i := range members {
		peers = append(peers, fmt.Sprintf("%d=http://%s", i, urls[members+i]))
	}
	var cluster Cluster
	for i := range members {
		name, peer := strconv.Itoa(i), "http://"+urls[members+i]
		m := &Member{URL: "http://" + urls[i], DataDir: filepath.Join(dir, name), t: t, log: filepath.Join(dir, name+".log")}
		m.command = append([]string{
			program, "--name=" + name, "--data-dir=" + m.DataDir, "--log-level=warn",
			"--listen-client-urls=" + m.URL + moreURLs, "--advertise-client-urls=" + m.URL,
			"--listen-peer-urls=" + peer, "--initial-advertise-peer-urls=" + peer, "--initial-cluster=" + strings.Join(peers, ","),
		}, flags...)
		t.Cleanup(m.Kill)
		m.Start()
		cluster = append(cluster, m)
	}
	cluster.Leader()
	return cluster
}

// Program returns the path of etcd 3.6: that among the real programs if they are installed, and
// else the tool of test/tools, which the first call builds.
func Program(t testing.TB) string {
	t.Helper()
	if dir := os.Getenv("CORACLE_REFERENCE"); dir != "" {
		return filepath.Join(dir, "etcd")
	}
	var complaints strings.Builder
	build := exec.Command("go", "tool", "-n", "server")
	build.Dir, build.Stderr = filepath.Join(launch.Root(t), "test", "tools"), &complaints
	path, err := build.Output()
	if err != nil {
		t.Fatalf("building etcd: %v\n%s", err, &complaints)
	}
	return strings.TrimSpace(string(path))
}

// FreeAddresses returns addresses on loopback, all different, on which nothing listens.
func FreeAddresses(t testing.TB, count int) (addresses []string) {
	t.Helper()
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = listener.Close() }()
		addresses = append(addresses, listener.Addr().String())
	}
	return addresses
}

// URLs are those of all members.
func (c Cluster) URLs() (urls []string) {
	for _, m := range c {
		urls = append(urls, m.URL)
	}
	return urls
}

// Flag gives the cluster to the command.
func (c Cluster) Flag() string { return "--etcd-servers=" + strings.Join(c.URLs(), ",") }

// Leader waits until there is one.
func (c Cluster) Leader() *Member {
	c[0].t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		for _, m := range c {
			if m.leads() {
				return m
			}
		}
	}
	log, _ := os.ReadFile(c[0].log)
	c[0].t.Fatalf("etcd has no leader; the log ends:\n%s", log[max(0, len(log)-2000):])
	return nil
}

func (m *Member) leads() bool {
	client := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: time.Second}
	answer, err := client.Post(m.URL+"/v3/maintenance/status", "application/json", strings.NewReader("{}"))
	if err != nil {
		return false
	}
	defer func() { _ = answer.Body.Close() }()
	var status struct {
		Header struct {
			Member string `json:"member_id"`
		}
		Leader string
	}
	return json.NewDecoder(answer.Body).Decode(&status) == nil && status.Leader != "" && status.Leader == status.Header.Member
}

// Start starts a member that is down, on the data that it has. It does not wait.
func (m *Member) Start() {
	m.t.Helper()
	log, err := os.Create(m.log)
	if err != nil {
		m.t.Fatal(err)
	}
	defer func() { _ = log.Close() }() // the process has its own
	process := exec.Command(m.command[0], m.command[1:]...)
	process.Stdout, process.Stderr = log, log
	launch.Tie(process)
	if err := process.Start(); err != nil {
		m.t.Fatal(err)
	}
	m.process = process
}

// Kill ends the member with SIGKILL, and keeps its data.
func (m *Member) Kill() {
	if m.process != nil {
		_ = m.process.Process.Kill() // it may have ended by itself
		_ = m.process.Wait()         // reports the signal
		m.process = nil
	}
}
