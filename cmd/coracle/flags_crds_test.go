package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

func TestCRDFlags(t *testing.T) {
	for args, want := range map[string]string{
		"": "false map[]",
		"--runtime-config=apiextensions.k8s.io/v1beta1=true":              "true map[]",
		"--runtime-config=api/ga=true,apiextensions.k8s.io/v1beta1":       "true map[]",
		"--runtime-config=apiextensions.k8s.io/v1beta1=false":             "false map[]",
		"--runtime-config=apiextensions.k8s.io/v1beta1=perhaps":           "neither true nor false",
		"--runtime-config=batch/v2alpha1=true":                            `"batch/v2alpha1=true" is not supported`,
		"--service-address=a/b=127.0.0.1:1 --service-address=a/c=[::1]:2": "false map[a/b:127.0.0.1:1 a/c:[::1]:2]",
		"--service-address=a/b=127.0.0.1:1,a/b=127.0.0.1:2":               "is given both",
		"--service-address=a/b":                                           "is not NAMESPACE/NAME=HOST:PORT",
		"--service-address=b=127.0.0.1:1":                                 "is not NAMESPACE/NAME",
		"--service-address=a/b=https://127.0.0.1:1":                       "is not HOST:PORT",
	} {
		var (
			flags crdFlags
			s     setup
		)
		fs := pflag.NewFlagSet("serve", pflag.ContinueOnError)
		flags.bind(fs)
		if err := fs.Parse(strings.Fields(args)); err != nil {
			t.Fatal(err)
		}
		err := flags.apply(&s)
		got := fmt.Sprint(s.config.V1beta1CRDs != nil, s.config.ServiceAddresses)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s gives %q, want %q", args, got, want)
		}
	}
}
