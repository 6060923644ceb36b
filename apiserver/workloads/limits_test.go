package workloads_test

import (
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
)

func TestEmptyContainersAreRefusedWithinBounds(t *testing.T) {
	c := start(t, apiserver.Config{}, workloads.Options{})
	pod := func(containers int) string {
		return `{"metadata":{"name":"p"},"spec":{"containers":[` + strings.Repeat("{},", containers) + `{}]}}`
	}
	if n := c.want(422, "POST", core+"pods", pod(8000)).At("details", "causes").Len(); n != 10_000 {
		t.Errorf("8,000 containers with two mistakes each gave %d causes, want 10,000", n)
	}
	if message := c.want(400, "POST", core+"pods", pod(200_000)).At("message").Str(); !strings.Contains(message, "add more than 4 MiB") {
		t.Errorf("200,000 containers gave %q", message)
	}
}
