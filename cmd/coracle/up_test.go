package main

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// A home is a user with a kubeconfig and local clusters.
type home struct {
	t               *testing.T
	dir, kubeconfig string
}

const ownKubeconfig = `# mine
apiVersion: v1
kind: Config
clusters:
- name: prod
  cluster: {server: 'https://127.0.0.1:1'}
users: []
contexts:
- name: prod
  context: {cluster: prod}
current-context: prod
`

func newHome(t *testing.T) home {
	h := home{t, t.TempDir(), filepath.Join(t.TempDir(), "config")}
	writeFile(t, h.kubeconfig, ownKubeconfig)
	t.Cleanup(func() {
		for _, c := range must(filepath.Glob(filepath.Join(h.dir, "clusters", "*"))) {
			if err := must(readCluster(c)).stop(context.Background()); err != nil {
				t.Error(err)
			}
		}
	})
	return h
}

func (h home) run(args ...string) *process {
	return startProgram(h.t, append([]string{homeVariable + "=" + h.dir, "KUBECONFIG=" + h.kubeconfig, must(os.Executable())}, args...)...)
}

// client uses the current context.
func (h home) client() apiClient {
	config := must(clientcmd.BuildConfigFromFlags("", h.kubeconfig))
	return apiClient{h.t, config.Host, must(rest.HTTPClientFor(config))}
}

func TestUpDownAndReset(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	first := h.run("up").succeeds(t)
	c := h.client()
	c.expect(200, "GET", "/api/v1/nodes/node-3", "")
	c.expect(201, "POST", "/api/v1/namespaces/default/pods",
		`{"metadata":{"name":"p"},"spec":{"containers":[{"name":"a","image":"i","securityContext":{"privileged":true}}]}}`)
	if again := h.run("up").succeeds(t); again != first {
		t.Errorf("a second up said %q, and the first %q", again, first)
	}
	h.run("up", "--nodes=5").refuses(t, "running with other flags")
	if list := strings.Fields(h.run("list").succeeds(t)); strings.Join(list[5:9], " ") != "dev up 3 "+c.url {
		t.Errorf("list gave %q", list)
	}

	h.run("down").succeeds(t)
	if got := string(must(os.ReadFile(h.kubeconfig))); got != ownKubeconfig {
		t.Errorf("down left the kubeconfig as\n%s", got)
	}
	h.run("down").succeeds(t)
	h.run("up").succeeds(t)
	c.expect(200, "GET", "/api/v1/namespaces/default/pods/p", "") // on the same port
	h.run("reset").succeeds(t)
	c.expect(404, "GET", "/api/v1/namespaces/default/pods/p", "")
	h.run("down", "--delete").succeeds(t)
	if list := h.run("list").succeeds(t); strings.Contains(list, "dev") {
		t.Errorf("a deleted cluster is in the list:\n%s", list)
	}
}

func TestUpMovesFromAPortThatIsTaken(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.run("up").succeeds(t)
	address := strings.TrimPrefix(h.client().url, "https://")
	h.run("down").succeeds(t)
	other := must(net.Listen("tcp", address))
	defer other.Close()
	h.run("up").succeeds(t)
	h.client().expect(200, "GET", "/api/v1/nodes/node-1", "")
}

func TestUpRefusesAndChangesNothing(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.run("up", "--name=prod").refuses(t, `a context "prod" for another cluster`)
	h.run("up", "--name=../x").refuses(t, "--name")
	h.run("up", "other").refuses(t, "--name")
	h.run("up", "--", "--data-dir=x").refuses(t, "--data-dir")
	h.run("up", "--", "-f", "absent.yaml").refuses(t, "absent.yaml")
	h.run("reset").refuses(t, "there is no cluster dev")
	if got := string(must(os.ReadFile(h.kubeconfig))); got != ownKubeconfig {
		t.Errorf("the kubeconfig became\n%s", got)
	}
}
