//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/test/internal/launch"
)

const readyNode = `{apiVersion: v1, kind: Node, metadata: {name: deck}, status: {
  capacity: {cpu: "8", memory: 8Gi, pods: "100"}, conditions: [{type: Ready, status: "True"}]}}`

const secondScheduler = `
apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
clientConnection: {kubeconfig: %q}
profiles: [{schedulerName: second}]
leaderElection: {leaderElect: true, resourceNamespace: kube-system, resourceName: second, leaseDuration: 5m, renewDeadline: 4m}
`

// None of the programs listens. No kubelet runs, so the Pods stay Pending on their Node.
func TestControllerManagerAndSchedulers(t *testing.T) {
	launch.Reference(t)
	c := startCluster(t, launch.Build(t))
	admin, err := os.ReadFile(c.server.Kubeconfig())
	c.check(err)
	c.write("admin", string(admin))
	// The scheduler has only the default roles.
	c.write("scheduler", strings.Replace(string(admin), "token: admin", `token: admin, as: "system:kube-scheduler"`, 1))
	// A starved machine must not cost anyone a lease, or the Node its health.
	const common = " --secure-port=0 --leader-elect --leader-elect-lease-duration=5m --leader-elect-renew-deadline=4m"
	c.background("kube-controller-manager --kubeconfig=~/admin --flex-volume-plugin-dir=~/flex --node-monitor-grace-period=1h" + common)
	c.background("kube-scheduler --kubeconfig=~/scheduler" + common)

	c.write("node.yaml", readyNode)
	c.ok("kubectl create -f ~/node.yaml")
	c.ok("kubectl create deployment web --image=web:1 --replicas=3")
	const nodes = "kubectl get pods -o jsonpath={.items[*].spec.nodeName} -l app="
	c.soon(nodes+"web", "^deck deck deck$")
	c.ok("kubectl -n kube-system get leases", `^kube-controller-manager +\S+_\S+ `, `^kube-scheduler +\S+_\S+ `)
	c.soon("kubectl get deployment web", `^web +0/3 +3 +0`)
	c.soon("kubectl describe pods -l app=web", `Scheduled .* default-scheduler +Successfully assigned`)

	c.ok("kubectl set image deployment/web web=web:2")
	c.soon("kubectl rollout history deployment/web", `^1 +<none>\n2 +<none>$`)
	c.ok("kubectl rollout history deployment/web --revision=1", `Image:\s+web:1`)
	c.ok("kubectl rollout undo deployment/web", "rolled back")
	c.soon("kubectl rollout history deployment/web", `^2 +<none>\n3 +<none>$`)

	c.write("own.yaml", `{apiVersion: apps/v1, kind: Deployment, metadata: {name: own}, spec: {replicas: 2, selector: {matchLabels: {app: own}},
  template: {metadata: {labels: {app: own}}, spec: {schedulerName: second, containers: [{name: own, image: own}]}}}}`)
	c.ok("kubectl create -f ~/own.yaml")
	c.soon("kubectl get deployment own", `^own +0/2 +2`)
	c.ok("kubectl run later --image=later -l app=later")
	c.soon(nodes+"later", "^deck$")
	c.ok(nodes+"own", `\A\s*\z`) // the first scheduler has passed them by
	c.write("second.yaml", fmt.Sprintf(secondScheduler, filepath.Join(c.home, "admin")))
	c.background("kube-scheduler --secure-port=0 --config=~/second.yaml")
	c.soon(nodes+"own", "^deck deck$")
	c.soon("kubectl describe pods -l app=own", `Scheduled .* second +Successfully assigned`)

	c.ok("kubectl delete deployment own")
	c.soon("kubectl get replicasets -l app=own", "No resources found")
	c.soon("kubectl get pods -l app=own", `Terminating.*\n.*Terminating`) // only a kubelet would finish that
}
