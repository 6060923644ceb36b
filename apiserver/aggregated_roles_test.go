package apiserver_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/coracle-k8s/coracle/apiserver"
)

const allClusterRoles = "/apis/rbac.authorization.k8s.io/v1/clusterroles"

func viewRole(i int) string {
	return fmt.Sprintf(`{"metadata":{"name":"r%d","labels":{"rbac.authorization.k8s.io/aggregate-to-view":"true"}},
"rules":[{"apiGroups":["g%[1]d.example.com"],"resources":["things"],"verbs":["get"]}]}`, i)
}

func TestConcurrentRolesAreAggregatedWhenTheirWritesReturn(t *testing.T) {
	c := boot(t, apiserver.Config{})
	var writers sync.WaitGroup
	for i := range 16 {
		writers.Go(func() {
			inAdmin := func() bool {
				return strings.Contains(c.do("GET", allClusterRoles+"/admin", "").text, fmt.Sprintf(`"g%d.example.com"`, i))
			}
			if a := c.do("POST", allClusterRoles, viewRole(i)); a.code != 201 || !inAdmin() {
				t.Errorf("the rule of r%d is not in admin after its creation got %d", i, a.code)
			}
		})
	}
	writers.Wait()
}

func TestOneMoreAggregatedRoleDoesNotDecodeTheOthers(t *testing.T) {
	c, roles := boot(t, apiserver.Config{}), 0
	add := func() {
		roles++
		c.want(201, "POST", allClusterRoles, viewRole(roles))
	}
	add()
	few := testing.AllocsPerRun(10, add)
	for roles < 150 {
		add()
	}
	if many := testing.AllocsPerRun(10, add); many > 1.5*few {
		t.Errorf("one more role takes %.0f allocations among 150, and %.0f among 10", many, few)
	}
}
