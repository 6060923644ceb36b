//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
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

// The controller manager has only the default roles, and each of its controllers a service account of its own.
func TestControllerManagerWithServiceAccountCredentials(t *testing.T) {
	launch.Reference(t)
	tokens := filepath.Join(t.TempDir(), "tokens.csv")
	if err := os.WriteFile(tokens, []byte("admin,admin,1,system:masters\nmanager,system:kube-controller-manager,2\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	c := startCluster(t, launch.Build(t), "--controllers=-*", "--token-auth-file="+tokens)
	admin, err := os.ReadFile(c.server.Kubeconfig())
	c.check(err)
	c.ok("kubectl create namespace shop")
	c.write("manager", strings.Replace(string(admin), "token: admin", "token: manager", 1))
	c.fails("kubectl --kubeconfig=~/manager create deployment web --image=web", `User "system:kube-controller-manager" cannot create`)
	says := c.background("kube-controller-manager --kubeconfig=~/manager --use-service-account-credentials --secure-port=0 " +
		"--flex-volume-plugin-dir=~/flex --leader-elect-lease-duration=5m --leader-elect-renew-deadline=4m")

	c.ok("kubectl -n shop create deployment web --image=web --replicas=2")
	c.ok("kubectl -n shop expose deployment web --port=80")
	c.ok("kubectl -n shop create job once --image=once")
	c.ok("kubectl -n shop create quota pods --hard=pods=9")
	c.soon("kubectl -n shop get pods", `^once-`, `^web-.*\nweb-`)
	c.soon("kubectl -n shop get endpointslices,serviceaccounts,configmaps,quota", `/web-`, `/default `, `/kube-root-ca.crt `, `pods: 3/9`)
	c.soon("kubectl get clusterrole admin -o yaml", "deployments")
	c.ok("kubectl -n kube-system get serviceaccounts", "^deployment-controller ", "^replicaset-controller ", "^generic-garbage-collector ")

	c.write("range.yaml", "{apiVersion: networking.k8s.io/v1, kind: ServiceCIDR, metadata: {name: more}, spec: {cidrs: [10.9.0.0/24]}}")
	c.ok("kubectl create -f ~/range.yaml")
	c.soon("kubectl get servicecidr more -o yaml", "service-cidr-finalizer", "Service CIDR is ready")
	c.ok("kubectl -n shop create service clusterip inside --clusterip=10.9.0.5 --tcp=80")
	c.ok("kubectl delete servicecidr more --wait=false")
	c.soon("kubectl get servicecidr more -o yaml", "reason: Terminating")

	c.ok("kubectl -n shop delete deployment web")
	c.soon("kubectl -n shop get pods -l app=web", "No resources found")
	c.ok("kubectl delete namespace shop --wait=false")
	c.soon("kubectl get namespace shop", "NotFound")
	c.soon("kubectl get servicecidr more", "NotFound")
	if refusal := regexp.MustCompile(`.*(is forbidden: User|Unauthorized).*`).FindString(says()); refusal != "" {
		t.Errorf("the controller manager was refused: %s", refusal)
	}
}
