package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// TestAPIFlags wants an error, or what is served of four resources.
func TestAPIFlags(t *testing.T) {
	const all = "[pods jobs cronjobs]"
	for args, want := range map[string]string{
		"": all,
		"--runtime-config=apiextensions.k8s.io/v1beta1=true":                        "[pods jobs cronjobs oldCRDs]",
		"--runtime-config=api/all=false,apiextensions.k8s.io/v1beta1":               "[oldCRDs]",
		"--runtime-config=apiextensions.k8s.io/v1beta1=false,api/beta=false":        all,
		"--runtime-config=api/ga=true,api/all=false":                                all,
		"--runtime-config=api/all=true,api/alpha=false,api/beta=false":              all,
		"--runtime-config=imagepolicy.k8s.io/v1alpha1=true,api/legacy=false":        all,
		"--runtime-config=api/ga=false,v1":                                          "[pods]",
		"--runtime-config=api/v1=false":                                             "[jobs cronjobs]",
		"--runtime-config=batch/v1/jobs=true,batch/v1=false":                        "[pods jobs]",
		"--runtime-config=/v1/pods=false":                                           "[jobs cronjobs]",
		"--runtime-config=v1/pods=false":                                            "or /v1/pods for the resource",
		"--runtime-config=batch/v1/Jobs=false":                                      "in lower case",
		"--runtime-config=bach/v1=false":                                            `no built-in API "bach/v1"`,
		"--runtime-config=api/all=true":                                             `"api/all=true" is not supported`,
		"--runtime-config=apiextensions.k8s.io/v1beta1=perhaps":                     "neither true nor false",
		"--runtime-config=resource.k8s.io/v1beta2=true":                             `"resource.k8s.io/v1beta2=true" is not supported`,
		"--feature-gates=kube:WatchList=true,NodeSwap=false":                        all,
		"--feature-gates=WatchList=true --feature-gates=CBORServingAndStorage=true": "CBORServingAndStorage=true is not implemented",
	} {
		var (
			flags apiFlags
			s     setup
		)
		fs := pflag.NewFlagSet("serve", pflag.ContinueOnError)
		flags.bind(fs)
		if err := fs.Parse(strings.Fields(args)); err != nil {
			t.Fatal(err)
		}
		if err := flags.apply(&s); err != nil {
			if !strings.Contains(err.Error(), want) {
				t.Errorf("%s gives %q, want %q", args, err, want)
			}
			continue
		}
		var served []string
		for _, r := range [][2]string{{"", "pods"}, {"batch", "jobs"}, {"batch", "cronjobs"}} {
			if !s.config.DisableAPI(schema.GroupVersionResource{Group: r[0], Version: "v1", Resource: r[1]}) {
				served = append(served, r[1])
			}
		}
		if s.config.V1beta1CRDs != nil {
			served = append(served, "oldCRDs")
		}
		if got := fmt.Sprint(served); got != want {
			t.Errorf("%s serves %s, want %s", args, got, want)
		}
	}
}

func TestObjectsOutlastTheSwitchingOffOfTheirAPI(t *testing.T) {
	t.Parallel()
	const leases = "/apis/coordination.k8s.io/v1/namespaces/default/leases"
	dir := t.TempDir()
	p, c := startServing(t, dir)
	c.expect(201, "POST", leases, `{"metadata":{"name":"kept"}}`)
	p.kill()
	p, c = startServing(t, dir, "--runtime-config=api/all=false,v1=true")
	c.expect(404, "GET", leases+"/kept", "")
	c.expect(404, "GET", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", "")
	c.expect(201, "POST", configMaps, `{"metadata":{"name":"c"}}`)
	p.kill()
	_, c = startServing(t, dir)
	c.expect(200, "GET", leases+"/kept", "")
}
