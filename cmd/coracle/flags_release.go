package main

import (
	"fmt"
	"slices"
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

// parseEmulatedVersions reads a list of releases, in which "all" stands for each. It returns them in their order, each once.
func parseEmulatedVersions(values []string) (releases []release.Release, err error) {
	for _, value := range values {
		if strings.TrimSpace(value) == "all" {
			releases = append(releases, release.All()...)
		} else if strings.TrimSpace(value) != "" {
			r, err := parseEmulatedVersion(value)
			if err != nil {
				return nil, err
			}
			releases = append(releases, r)
		}
	}
	if releases == nil {
		return []release.Release{release.Default()}, nil
	}
	slices.SortFunc(releases, func(a, b release.Release) int { return a.Minor - b.Minor })
	return slices.Compact(releases), nil
}
