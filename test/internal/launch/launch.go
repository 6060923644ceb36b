// Package launch starts Coracle or the reference (kube-apiserver on etcd) on
// loopback with the same flags, certificates and users.
package launch

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Target names the server to start. Exactly one of Coracle and Reference is set.
type Target struct {
	Coracle         string   // path of the coracle binary
	Reference       string   // folder with etcd, kube-apiserver and kube-controller-manager
	Release         string   // of Kubernetes, such as "1.36"; empty means 1.34, which the recorded answers and figures are of
	Controllers     bool     // reference only: also run garbage collection and its kin
	ServiceAccounts bool     // leave the ServiceAccount admission plugin on
	Flags           []string // further API server flags
}

// Bind adds -coracle, -reference and -release to fs.
func (t *Target) Bind(fs *flag.FlagSet) {
	fs.StringVar(&t.Coracle, "coracle", "", "path of the coracle binary")
	fs.StringVar(&t.Release, "release", "", "release of Kubernetes to answer as (default 1.34)")
	fs.StringVar(&t.Reference, "reference", "", "folder with etcd, kube-apiserver and kube-controller-manager")
}

// Server is a running Target. Each user's bearer token is its name: admin
// (system:masters), alice (dev) and bob (ops).
type Server struct {
	URL     string
	Dir     string
	PKI     *PKI
	Startup time.Duration // from the first exec until /readyz answered 200

	target                    Target
	port, etcdPort, etcdPeers int
	procs                     []*exec.Cmd
}

// ServiceRange holds the cluster IPs of every server.
const ServiceRange = "10.0.0.0/16"

const tokens = `admin,admin,1,system:masters
alice,alice,2,dev
bob,bob,3,ops
`

// Start runs t in a new temporary folder and waits until it is ready.
func Start(t Target) (*Server, error) {
	if (t.Coracle == "") == (t.Reference == "") {
		return nil, errors.New("give one of -coracle and -reference")
	}
	dir, err := os.MkdirTemp("", "coracle-test-")
	if err != nil {
		return nil, err
	}
	s := &Server{Dir: dir, target: t, port: freePort(), etcdPort: freePort(), etcdPeers: freePort()}
	s.URL = fmt.Sprintf("https://127.0.0.1:%d", s.port)
	if s.PKI, err = NewPKI(dir); err != nil {
		return nil, err
	}
	err = errors.Join(
		os.WriteFile(s.path("tokens.csv"), []byte(tokens), 0o600),
		os.WriteFile(s.Kubeconfig(), fmt.Appendf(nil, kubeconfig, s.URL, s.path("ca.crt")), 0o600))
	if err == nil {
		err = s.Restart()
	}
	if err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

const kubeconfig = `apiVersion: v1
kind: Config
current-context: local
clusters: [{name: local, cluster: {server: %q, certificate-authority: %q}}]
users: [{name: admin, user: {token: admin}}]
contexts: [{name: local, context: {cluster: local, user: admin}}]
`

// Kubeconfig is the path of a kubeconfig for admin.
func (s *Server) Kubeconfig() string { return s.path("kubeconfig") }

// DataDir is the folder that holds the stored objects.
func (s *Server) DataDir() string { return s.path("data") }

// Restart starts the processes on the existing data, after Start or Kill.
func (s *Server) Restart() error {
	flags := append([]string{
		"--emulated-version=" + cmp.Or(s.target.Release, "1.34"),
		"--bind-address=127.0.0.1",
		"--secure-port=" + strconv.Itoa(s.port),
		"--tls-cert-file=" + s.path("serving.crt"),
		"--tls-private-key-file=" + s.path("serving.key"),
		"--client-ca-file=" + s.path("ca.crt"),
		"--token-auth-file=" + s.path("tokens.csv"),
		"--authorization-mode=RBAC",
		"--service-account-issuer=https://kubernetes.default.svc",
		"--service-account-key-file=" + s.path("sa.key"),
		"--service-account-signing-key-file=" + s.path("sa.key"),
		"--service-cluster-ip-range=" + ServiceRange,
	}, s.target.Flags...)
	if !s.target.ServiceAccounts {
		flags = append(flags, "--disable-admission-plugins=ServiceAccount")
	}

	began := time.Now()
	var err error
	if s.target.Coracle != "" {
		err = s.run(s.target.Coracle, append([]string{"serve", "--data-dir=" + s.DataDir()}, flags...)...)
	} else {
		err = s.runReference(flags)
	}
	if err == nil {
		err = s.await(s.URL + "/readyz")
	}
	s.Startup = time.Since(began)
	if err != nil || s.target.Reference == "" || !s.target.Controllers {
		return err
	}
	return s.run(filepath.Join(s.target.Reference, "kube-controller-manager"),
		"--kubeconfig="+s.Kubeconfig(), "--secure-port=0", "--leader-elect=false",
		"--kube-api-qps=1000", "--kube-api-burst=2000",
		"--controllers=garbagecollector,namespace,clusterrole-aggregation,serviceaccount")
}

// RunCluster starts the kube-scheduler in dir and then the kube-controller-manager, each with further flags.
func (s *Server) RunCluster(dir string, scheduler, controllers []string) error {
	flags := []string{"--kubeconfig=" + s.Kubeconfig(), "--secure-port=0", "--leader-elect=false"}
	return errors.Join(
		s.run(filepath.Join(dir, "kube-scheduler"), slices.Concat(flags, scheduler)...),
		s.run(filepath.Join(dir, "kube-controller-manager"), slices.Concat(flags, controllers)...))
}

func (s *Server) runReference(flags []string) error {
	clients := fmt.Sprintf("http://127.0.0.1:%d", s.etcdPort)
	peers := fmt.Sprintf("http://127.0.0.1:%d", s.etcdPeers)
	err := s.run(filepath.Join(s.target.Reference, "etcd"), "--data-dir="+s.DataDir(),
		"--listen-client-urls="+clients, "--advertise-client-urls="+clients,
		"--listen-peer-urls="+peers, "--initial-advertise-peer-urls="+peers, "--initial-cluster=default="+peers)
	if err == nil {
		err = s.await(clients + "/health")
	}
	if err != nil {
		return err
	}
	return s.run(filepath.Join(s.target.Reference, "kube-apiserver"), append(flags, "--etcd-servers="+clients)...)
}

func (s *Server) run(program string, args ...string) error {
	log, err := os.OpenFile(s.path("log"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.Dir, log, log
	if cmd.Path, err = filepath.Abs(cmd.Path); err != nil {
		return err
	}
	Tie(cmd)
	if err := cmd.Start(); err != nil {
		return err
	}
	s.procs = append(s.procs, cmd)
	return nil
}

// await polls url at a twentieth of the time waited so far, which keeps the
// error of Startup near 5% without loading a slow starter.
func (s *Server) await(url string) error {
	client := s.Client()
	client.Timeout = 5 * time.Second
	defer client.CloseIdleConnections()
	for began := time.Now(); time.Since(began) < 90*time.Second; {
		if resp, err := client.Get(url); err == nil {
			resp.Body.Close()
			if resp.StatusCode == http.StatusOK {
				return nil
			}
		}
		if s.lastExited() {
			break
		}
		time.Sleep(max(time.Millisecond, time.Since(began)/20))
	}
	log, _ := os.ReadFile(s.path("log"))
	return fmt.Errorf("%s never answered 200; the log ends:\n%s", url, log[max(0, len(log)-1500):])
}

func (s *Server) lastExited() bool {
	var pid int
	var name string
	var state rune
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", s.procs[len(s.procs)-1].Process.Pid))
	_, _ = fmt.Sscanf(string(stat), "%d %s %c", &pid, &name, &state)
	return state == 'Z'
}

// Client returns a new HTTP/2 client that trusts the server and sends no credentials.
func (s *Server) Client() *http.Client {
	return &http.Client{Transport: &http.Transport{
		TLSClientConfig:    s.PKI.ClientTLS(),
		ForceAttemptHTTP2:  true,
		DisableCompression: true,
	}}
}

// PIDs lists the server's processes.
func (s *Server) PIDs() (pids []int) {
	for _, cmd := range s.procs {
		pids = append(pids, cmd.Process.Pid)
	}
	return pids
}

// Kill ends the processes with SIGKILL and keeps the data.
func (s *Server) Kill() {
	for _, cmd := range s.procs {
		_ = cmd.Process.Kill()
	}
	for _, cmd := range s.procs {
		_ = cmd.Wait()
	}
	s.procs = nil
}

// Stop ends the processes and removes the data. It panics if the race detector has reported
// in one of them, since a process that is killed cannot say so by its exit code.
func (s *Server) Stop() {
	s.Kill()
	log, _ := os.ReadFile(s.path("log")) // there is none if nothing was started
	_ = os.RemoveAll(s.Dir)
	if _, report, raced := strings.Cut(string(log), "WARNING: DATA RACE"); raced {
		panic(fmt.Sprintf("the server had a data race:%.8000s", report))
	}
}

func (s *Server) path(name string) string { return filepath.Join(s.Dir, name) }

func freePort() int {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	defer l.Close()
	return l.Addr().(*net.TCPAddr).Port
}
