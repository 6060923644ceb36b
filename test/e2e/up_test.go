//go:build e2e

package e2e

import (
	"context"
	"testing"

	"github.com/coracle-k8s/coracle/test/internal/launch"
)

const migration = `apiVersion: batch/v1
kind: Job
metadata:
  name: migrate-{{ .Release.Revision }}
  annotations: {helm.sh/hook: "pre-install,pre-upgrade"}
spec:
  backoffLimit: 0
  template:
    metadata: {annotations: {coracle.test/pod: "exit={{ .Values.migrationExit | default 0 }}"}}
    spec: {restartPolicy: Never, containers: [{name: migrate, image: migrate}]}
`

func TestHelmAndKubectlOnALocalCluster(t *testing.T) {
	c := &cluster{t: t, programs: launch.Reference(t), home: t.TempDir(), coracle: launch.Build(t)}
	t.Cleanup(func() {
		if out, err := c.command(context.Background(), "coracle down --delete").CombinedOutput(); err != nil {
			t.Errorf("down: %v\n%s", err, out)
		}
	})
	c.ok("coracle up")
	c.ok("kubectl config current-context", "^dev$")
	c.ok("kubectl get nodes", `^node-3\s+Ready`)

	c.ok("helm create ~/chart")
	c.write("chart/templates/migration.yaml", migration)
	c.ok("helm install web ~/chart --wait --set replicaCount=3", "^STATUS: deployed$")
	c.ok("kubectl get job migrate-1", `Complete\s+1/1`)
	c.ok("helm test web", `^Phase:\s+Succeeded$`)
	c.fails("helm upgrade web ~/chart --wait --set migrationExit=1", "pre-upgrade hooks failed")

	const image = "kubectl get deployment web-chart -o jsonpath={.spec.template.spec.containers[0].image}"
	first := c.ok(image)
	c.ok("kubectl set image deployment/web-chart chart=nginx:next")
	c.ok("kubectl rollout status deployment/web-chart", "successfully rolled out")
	c.ok("kubectl rollout undo deployment/web-chart", "rolled back")
	c.ok("kubectl rollout status deployment/web-chart", "successfully rolled out")
	c.ok(image, "^"+first+"$")

	c.ok("kubectl create pdb web --selector=app.kubernetes.io/instance=web --min-available=1")
	c.ok("kubectl drain node-1 --force", "node-1 drained")
	c.ok("kubectl wait deployment/web-chart --for=jsonpath={.status.availableReplicas}=3")
	c.ok("kubectl get pods --field-selector=spec.nodeName=node-1", "No resources found")
}
