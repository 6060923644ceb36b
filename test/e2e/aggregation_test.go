//go:build e2e

package e2e

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/coracle-k8s/coracle/internal/base/pki"
	"github.com/coracle-k8s/coracle/test/internal/launch"
)

const extensionKind = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer, description: How large it is.}}}}
`

// The Service comes first, and is of the type ExternalName: the reference would dial any other's cluster IP.
const extensionRegistration = `
apiVersion: v1
kind: Service
metadata: {name: widgets, namespace: default}
spec: {type: ExternalName, externalName: localhost}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.example.com}
spec:
  group: example.com
  version: v1
  groupPriorityMinimum: 1000
  versionPriority: 100
  service: {namespace: default, name: widgets, port: %s}
  insecureSkipTLSVerify: true
`

const extensionWidget = `{"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "w"}, "size": %d}`

func TestAggregation(t *testing.T) {
	programs, coracle := launch.Reference(t), launch.Build(t)
	for name, target := range map[string]launch.Target{"behind the reference": {Reference: programs}, "behind Coracle": {Coracle: coracle}} {
		t.Run(name, func(t *testing.T) {
			a := &aggregation{T: t, programs: programs, dir: t.TempDir()}
			target.Flags = a.proxyFlags()
			a.front = a.start(target)
			a.eventually("get", "-n", "kube-system", "configmap", "extension-apiserver-authentication")
			extension, port := a.startExtension(coracle)
			a.expect("created", "create", "-f", a.write("registration.yaml", fmt.Appendf(nil, extensionRegistration, port)))
			a.expect("condition met", "wait", "--for=condition=Available", "--timeout=60s", "apiservice/v1.example.com")
			a.eventually("explain", "widgets.size")
			a.useWidgets()
			a.checkRights()

			_, _ = extension.Process.Kill(), extension.Wait()
			a.expect("Error from server (ServiceUnavailable)", "get", "--raw", "/apis/example.com/v1/widgets")
			a.expect("namespace/default", "get", "namespaces", "-o", "name")
		})
	}
}

// An aggregation is a server in front, as kubectl sees it.
type aggregation struct {
	*testing.T
	programs, dir string
	front         *launch.Server
}

func (a *aggregation) useWidgets() {
	a.expect("How large it is.", "explain", "widgets.size")
	a.expect("w created", "apply", "-f", a.write("w.json", fmt.Appendf(nil, extensionWidget, 1)))
	a.expect("widget.example.com/w", "get", "widgets", "-o", "name")
	a.expect("created", "create", "namespace", "team") // which the extension does not have
	a.expect("w created", "apply", "-n", "team", "-f", filepath.Join(a.dir, "w.json"))

	watch := a.kubectl("get", "widgets", "--watch", "--request-timeout=30s", "-o", `jsonpath={.size}{"\n"}`)
	out, err := watch.StdoutPipe()
	a.check(err)
	a.check(watch.Start())
	defer func() { _, _ = watch.Process.Kill(), watch.Wait() }()
	sizes := bufio.NewScanner(out)
	for size := 1; size <= 2; size++ {
		if !sizes.Scan() || sizes.Text() != fmt.Sprint(size) {
			a.Fatalf("the watch shows %q, want %d", sizes.Text(), size)
		}
		a.expect("serverside-applied", "apply", "--server-side", "--force-conflicts", "-f", a.write("w.json", fmt.Appendf(nil, extensionWidget, 2)))
	}
}

// checkRights grants a right at the front only. The extension has no such role, so it must have asked.
func (a *aggregation) checkRights() {
	a.expect(`User "bob" cannot list resource "widgets"`, "get", "widgets", "--token=bob")
	a.expect("created", "create", "role", "reader", "--verb=list", "--resource=widgets")
	a.expect("created", "create", "rolebinding", "reader", "--role=reader", "--group=dev")
	a.eventually("get", "widgets", "--token=alice")
	a.expect(`User "alice" cannot delete resource "widgets"`, "delete", "widget", "w", "--token=alice")
}

func (a *aggregation) check(err error) {
	a.Helper()
	if err != nil {
		a.Fatal(err)
	}
}

func (a *aggregation) write(name string, data []byte) string {
	path := filepath.Join(a.dir, name)
	a.check(os.WriteFile(path, data, 0o600))
	return path
}

func (a *aggregation) proxyFlags() []string {
	ca, err := pki.NewCA("front-proxy-ca")
	a.check(err)
	proxy, err := pki.Client(&ca, time.Hour, "front-proxy")
	a.check(err)
	key, err := pki.KeyPEM(proxy)
	a.check(err)
	return []string{
		"--proxy-client-cert-file=" + a.write("proxy.crt", pki.CertificatePEM(proxy)), "--proxy-client-key-file=" + a.write("proxy.key", key),
		"--requestheader-client-ca-file=" + a.write("proxy-ca.crt", pki.CertificatePEM(ca)), "--requestheader-allowed-names=front-proxy",
		"--requestheader-username-headers=X-Remote-User", "--requestheader-group-headers=X-Remote-Group",
		"--requestheader-extra-headers-prefix=X-Remote-Extra-",
	}
}

func (a *aggregation) start(target launch.Target) *launch.Server {
	s, err := launch.Start(target)
	a.check(err)
	a.Cleanup(s.Stop)
	return s
}

func (a *aggregation) startExtension(coracle string) (cmd *exec.Cmd, port string) {
	cmd = exec.Command(coracle, "serve", "--in-memory", "--secure-port=0", "--data-dir="+a.TempDir(),
		"--authentication-kubeconfig="+a.front.Kubeconfig(), "--authorization-kubeconfig="+a.front.Kubeconfig(),
		"--controllers=-*", "--disable-admission-plugins=NamespaceLifecycle", "-f", a.write("crd.yaml", []byte(extensionKind)))
	launch.Tie(cmd)
	out, err := cmd.StdoutPipe()
	a.check(err)
	cmd.Stderr = cmd.Stdout
	a.check(cmd.Start())
	a.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	line, _ := bufio.NewReader(out).ReadString('\n')
	match := regexp.MustCompile(`https://127\.0\.0\.1:(\d+)`).FindStringSubmatch(line)
	if match == nil {
		a.Fatalf("the extension did not start: %s", line)
	}
	return cmd, match[1]
}

// kubectl has an empty cache each time, so that it sees the discovery of that moment.
func (a *aggregation) kubectl(args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(a.programs, "kubectl"), append(args, "--kubeconfig="+a.front.Kubeconfig(), "--cache-dir="+a.TempDir())...)
	launch.Tie(cmd)
	return cmd
}

func (a *aggregation) expect(want string, args ...string) {
	a.Helper()
	if out, err := a.kubectl(args...).CombinedOutput(); !strings.Contains(string(out), want) {
		a.Fatalf("kubectl %s: %v\n%s\nwant %s", strings.Join(args, " "), err, out, want)
	}
}

// eventually repeats a command until it succeeds, for what the reference does in the background.
func (a *aggregation) eventually(args ...string) {
	a.Helper()
	for deadline := time.Now().Add(90 * time.Second); ; time.Sleep(250 * time.Millisecond) {
		out, err := a.kubectl(args...).CombinedOutput()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			a.Fatalf("kubectl %s: %v\n%s", strings.Join(args, " "), err, out)
		}
	}
}
