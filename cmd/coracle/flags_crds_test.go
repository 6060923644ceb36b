package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

func TestCRDFlags(t *testing.T) {
	for args, want := range map[string]string{
		"": "map[]",
		"--service-address=a/b=127.0.0.1:1 --service-address=a/c=[::1]:2": "map[a/b:127.0.0.1:1 a/c:[::1]:2]",
		"--service-address=a/b=127.0.0.1:1,a/b=127.0.0.1:2":               "is given both",
		"--service-address=a/b":                     "is not NAMESPACE/NAME=HOST:PORT",
		"--service-address=b=127.0.0.1:1":           "is not NAMESPACE/NAME",
		"--service-address=a/b=https://127.0.0.1:1": "is not HOST:PORT",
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
		got := fmt.Sprint(s.config.ServiceAddresses)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s gives %q, want %q", args, got, want)
		}
	}
}
