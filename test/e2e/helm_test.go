//go:build e2e

package e2e

import (
	"testing"

	"github.com/coracle-k8s/coracle/test/internal/launch"
)

func TestHelm(t *testing.T) {
	launch.Reference(t)
	c := startCluster(t, launch.Build(t))
	const (
		objects  = "kubectl -n shop get deployments,services,ingresses,hpa -o name"
		replicas = "kubectl -n shop get deployment web-chart -o jsonpath={.spec.replicas}"
		plain    = `\Adeployment.apps/web-chart\nservice/web-chart\n\z`
	)
	c.ok("helm create ~/chart")
	c.ok("helm -n shop install web ~/chart --create-namespace", "^STATUS: deployed$", "^REVISION: 1$")
	c.ok(objects, plain)
	c.ok("kubectl -n shop get deployment web-chart -o jsonpath={.metadata.managedFields[*]['manager','operation']}", "^helm Apply$")

	c.ok("helm -n shop upgrade web ~/chart --set replicaCount=3,ingress.enabled=true", "^REVISION: 2$")
	c.ok(replicas, "^3$")
	c.ok(objects, "^ingress.networking.k8s.io/web-chart$")

	c.ok("helm -n shop rollback web 1", "Rollback was a success")
	c.ok(replicas, "^1$")
	c.ok(objects, plain)
	c.ok("helm -n shop history web", `^2\s.*superseded`, `^3\s.*deployed.*Rollback to 1`)

	c.ok("helm -n shop uninstall web --wait", "uninstalled")
	c.ok(objects+" --ignore-not-found", `\A\z`)
	c.ok("kubectl -n shop get secrets", "No resources found")
	c.fails("kubectl -n shop get serviceaccount web-chart", "NotFound")
}
