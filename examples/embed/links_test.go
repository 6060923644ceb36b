package main

import (
	"os/exec"
	"regexp"
	"testing"
)

func TestWhatIsLinked(t *testing.T) {
	for _, tc := range []struct {
		args             []string
		present, missing string
	}{
		{[]string{"list", "-deps", "."}, `go\.etcd\.io/bbolt`, `go\.etcd\.io/etcd|go-oidc|spf13/cobra|kustomize|k8s\.io/client-go/kubernetes\b|santhosh-tekuri`},
		{[]string{"list", "-m", "-e", "all"}, `k8s\.io/client-go`, `k8s\.io/(apiserver|apiextensions-apiserver|kube-aggregator|component-base|kubernetes) `},
	} {
		out, err := exec.Command("go", tc.args...).CombinedOutput()
		if err != nil || !regexp.MustCompile(tc.present).Match(out) {
			t.Fatalf("go %v: %v\n%s", tc.args, err, out)
		}
		if found := regexp.MustCompile(tc.missing).FindAllString(string(out), -1); found != nil {
			t.Errorf("go %v shows %q", tc.args, found)
		}
	}
}
