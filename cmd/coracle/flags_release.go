package main

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/coracle-k8s/coracle/internal/base/release"
)

func bindEmulatedVersion(fs *pflag.FlagSet, name *string) {
	fs.StringVar(name, "emulated-version", release.Default().String(), "the `RELEASE` of Kubernetes to answer as: "+strings.Join(release.Names(), ", "))
}

// parseEmulatedVersion reads a value of --emulated-version, which may name the component as kube-apiserver's does.
func parseEmulatedVersion(value string) (release.Release, error) {
	r, err := release.Parse(strings.TrimPrefix(strings.TrimSpace(value), "kube="))
	if err != nil {
		return r, fmt.Errorf("--emulated-version: %w", err)
	}
	return r, nil
}
