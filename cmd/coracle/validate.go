package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/coracle-k8s/coracle/cmd/coracle/internal/offline"
	"github.com/coracle-k8s/coracle/internal/base/manifest"
	"github.com/coracle-k8s/coracle/internal/base/release"
)

type validateOptions struct {
	crds, old, versions []string
	output              string
}

func newValidateCommand() *cobra.Command {
	var o validateOptions
	cmd := &cobra.Command{
		Use:   "validate [--crds PATH]... [--old PATH] PATH...",
		Short: "Check manifests as a cluster would, with no server running",
		Long: `Check manifests as a cluster would, with no server running.

A PATH is a file, a folder, or - for standard input. A kustomization is built. CRDs among
the manifests define kinds too. Each error is printed as file:line:column: kind/name: field: message.
Unknown fields and unknown kinds are errors. With several releases, each line ends in those
that it holds for.

The exit status is 0 if all is valid, 1 if not, and 2 if the check could not run.`,
		Example: `  coracle validate --crds config/crd/bases config/samples
  helm template ./chart | coracle validate --crds crds -
  coracle validate --crds crds --old deployed.yaml proposed.yaml
  coracle validate --emulated-version=all deploy`,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, paths []string) error {
			valid, err := o.run(cmd, paths)
			switch {
			case err != nil:
				return exitError{2, err}
			case !valid:
				return exitError{1, nil}
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&o.crds, "crds", nil, "a `PATH` with the CRDs of the manifests' kinds; may be repeated")
	flags.StringArrayVar(&o.old, "old", nil, "a `PATH` with the objects' earlier state: check them as updates, with transition rules and ratcheting")
	flags.StringSliceVar(&o.versions, "emulated-version", []string{release.Default().String()},
		"the `RELEASES` of Kubernetes to check against: all, or some of "+strings.Join(release.Names(), ","))
	flags.StringVarP(&o.output, "output", "o", "text", "the `FORMAT` of the report: text or json")
	return cmd
}

func (o *validateOptions) run(cmd *cobra.Command, paths []string) (valid bool, err error) {
	if o.output != "text" && o.output != "json" {
		return false, fmt.Errorf("--output is %q, and must be text or json", o.output)
	}
	releases, err := parseEmulatedVersions(o.versions)
	if err != nil {
		return false, err
	}
	in, err := o.read(cmd.InOrStdin(), cmd.ErrOrStderr(), paths)
	if err != nil {
		return false, err
	}
	report, err := offline.Validate(cmd.Context(), in, releases)
	if err != nil {
		return false, err
	}
	if o.output == "text" {
		return report.Valid, printFindings(cmd.OutOrStdout(), cmd.ErrOrStderr(), report)
	}
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return report.Valid, encoder.Encode(report)
}

func (o *validateOptions) read(stdin io.Reader, stderr io.Writer, paths []string) (in offline.Input, err error) {
	if len(paths) == 0 {
		return in, errors.New("name a file or a folder to validate, or - for standard input")
	}
	all := slices.Concat(o.crds, o.old, paths)
	if i := slices.Index(all, "-"); i >= 0 && slices.Contains(all[i+1:], "-") {
		return in, errors.New("standard input can be read only once")
	}
	read := func(paths ...string) ([]manifest.Document, error) { return readManifests(stdin, stderr, paths) }
	if in.Definitions, err = read(o.crds...); err != nil {
		return in, fmt.Errorf("--crds: %w", err)
	}
	if len(o.crds) > 0 && !slices.ContainsFunc(in.Definitions, func(d manifest.Document) bool { return d.Object["kind"] == "CustomResourceDefinition" }) {
		return in, fmt.Errorf("--crds: there is no CustomResourceDefinition in %s", strings.Join(o.crds, ", "))
	}
	if in.Old, err = read(o.old...); err != nil {
		return in, fmt.Errorf("--old: %w", err)
	}
	if in.Objects, err = read(paths...); err != nil && !errors.As(err, &in.Faults) {
		return in, err
	}
	if len(in.Objects) == 0 && len(in.Faults) == 0 {
		return in, fmt.Errorf("there is no object to validate in %s", strings.Join(paths, ", "))
	}
	return in, nil
}

// printFindings prints the errors alone to stdout, for editors and scripts.
func printFindings(stdout, stderr io.Writer, report *offline.Report) error {
	out, aside := bufio.NewWriter(stdout), bufio.NewWriter(stderr) // each keeps its first error for Flush
	for _, f := range report.Errors {
		_, _ = fmt.Fprintln(out, f)
	}
	for _, f := range report.Warnings {
		_, _ = fmt.Fprintln(aside, "warning:", f)
	}
	count := func(n int, noun string) string {
		if n != 1 {
			noun += "s"
		}
		return fmt.Sprint(n, " ", noun)
	}
	_, _ = fmt.Fprintf(aside, "%s checked, %s\n", count(report.Objects, "object"), count(len(report.Errors), "error"))
	return errors.Join(out.Flush(), aside.Flush())
}
