package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/coracle-k8s/coracle/cel"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/manifest"
	"github.com/coracle-k8s/coracle/internal/object/celenv"
	"github.com/coracle-k8s/coracle/schema"
)

func newCostCommand() *cobra.Command {
	var version string
	command := &cobra.Command{
		Use:   "cost PATH...",
		Short: "Show what the CEL rules of CRDs cost, and how to fit their budget",
		Long: `Cost prints the estimated cost of each CEL rule as a share of its budget, the
largest first. For a rule that is over budget it names the lists, maps and
strings that drive the cost, with the largest bound that would fit.

A PATH is a file, a folder, or - for standard input. The exit code is 0 if all
rules fit, 1 if one does not fit or compile, and 2 if the input cannot be read.`,
		Example: `  coracle cost config/crd
  helm template ./chart --include-crds | coracle cost -`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			r, err := parseEmulatedVersion(version)
			if err != nil {
				return exitError{2, err}
			}
			versions, err := readCosts(cel.Release(r), cmd.InOrStdin(), cmd.ErrOrStderr(), paths)
			if err != nil {
				return exitError{2, err}
			}
			var report strings.Builder
			fits := true
			for _, v := range versions {
				fits = v.print(&report) && fits
			}
			if _, err := io.WriteString(cmd.OutOrStdout(), strings.TrimSuffix(report.String(), "\n")); err != nil {
				return exitError{2, err}
			}
			if !fits {
				return exitError{code: 1}
			}
			return nil
		},
	}
	bindEmulatedVersion(command.Flags(), &version)
	return command
}

// versionCosts are the costs of one schema, which has a budget of its own.
type versionCosts struct {
	title string
	costs []cel.Cost
}

func (v versionCosts) largest() uint64 {
	if len(v.costs) == 0 {
		return 0
	}
	return v.costs[0].Estimate
}

func readCosts(r cel.Release, stdin io.Reader, stderr io.Writer, paths []string) (all []versionCosts, err error) {
	if len(paths) == 0 {
		return nil, errors.New("name a file or a folder with CustomResourceDefinitions (see 'coracle cost --help')")
	}
	documents, err := readManifests(stdin, stderr, paths)
	if err != nil {
		return nil, err
	}
	for _, d := range documents {
		versions, err := costsOf(r, d)
		if err != nil {
			return nil, err
		}
		all = append(all, versions...)
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("there is no CustomResourceDefinition with a version in %s", strings.Join(paths, ", "))
	}
	slices.SortStableFunc(all, func(a, b versionCosts) int { return cmp.Compare(b.largest(), a.largest()) })
	return all, nil
}

// costsOf returns nothing for a document that is no CRD.
func costsOf(r cel.Release, d manifest.Document) (all []versionCosts, err error) {
	if d.Object["kind"] != "CustomResourceDefinition" || !strings.HasPrefix(jsonx.String(d.Object, "apiVersion"), "apiextensions.k8s.io/") {
		return nil, nil
	}
	spec := jsonx.Map(d.Object, "spec")
	versions := jsonx.Maps(spec, "versions")
	if name := jsonx.String(spec, "version"); len(versions) == 0 && name != "" { // v1beta1
		versions = []map[string]any{{"name": name}}
	}
	for _, version := range versions {
		title := fmt.Sprintf("%s:%d: %s %s", d.File, d.Line, jsonx.String(d.Object, "metadata", "name"), jsonx.String(version, "name"))
		value := jsonx.Map(version, "schema", "openAPIV3Schema")
		if value == nil {
			value = jsonx.Map(spec, "validation", "openAPIV3Schema")
		}
		root, err := schema.FromValue(value)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", title, err)
		}
		all = append(all, versionCosts{title, r.Estimate(root)})
	}
	return all, nil
}

// print reports whether all rules compile and fit.
func (v versionCosts) print(out *strings.Builder) (fits bool) {
	if len(v.costs) == 0 {
		fmt.Fprintf(out, "%s: no rules\n\n", singleLine(v.title))
		return true
	}
	var total uint64
	for _, c := range v.costs {
		total = celenv.Add(total, c.Estimate)
	}
	fits = total <= cel.SchemaBudget
	fmt.Fprintf(out, "%s: %s of the schema's budget\n", singleLine(v.title), budgetShare(total, cel.SchemaBudget))
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	row := func(cells ...string) { _, _ = fmt.Fprintln(table, "  "+strings.Join(cells, "\t")) } // a Builder does not fail
	row("BUDGET", "COST", "FIELD", "RULE")
	for _, c := range v.costs {
		fits = fits && c.Err == nil && c.Estimate <= cel.RuleBudget
		share, cost, text := budgetShare(c.Estimate, cel.RuleBudget), fmt.Sprint(c.Estimate), singleLine(c.Expression)
		if c.Err != nil {
			share, cost = "-", "-"
		} else if c.Estimate > 1e18 {
			cost = "unbounded"
		}
		if c.Message {
			text = "messageExpression: " + text
		}
		row(share, cost, cmp.Or(singleLine(c.Field), "(root)"), text)
		for _, line := range costAdvice(c) {
			row("", "", "", "-> "+singleLine(line))
		}
	}
	_ = table.Flush()
	out.WriteString("\n")
	return fits
}

func budgetShare(cost, budget uint64) string {
	switch percent := 100 * float64(cost) / float64(budget); {
	case percent >= 1e6:
		return ">999999%"
	case cost > budget && percent < 100.05:
		return ">100%"
	case cost > 0 && percent < 0.05:
		return "<0.1%"
	default:
		return fmt.Sprintf("%.1f%%", percent)
	}
}

func costAdvice(c cel.Cost) (lines []string) {
	if c.Err != nil {
		first, _, _ := strings.Cut(c.Err.Error(), "\n")
		return []string{first}
	}
	if c.Estimate > cel.RuleBudget && len(c.Remedies) == 0 {
		return []string{"no bound helps: the rule reads a value of unknown size, such as the result of string(), orValue() or filter()"}
	}
	for i, r := range c.Remedies {
		var settings []string
		for _, b := range r.Bounds {
			now := "unbounded"
			if b.Current != nil {
				now = fmt.Sprint("now ", *b.Current)
			}
			settings = append(settings, fmt.Sprintf("%s: %d on %s (%s)", b.Keyword, r.Max, cmp.Or(b.Field, "the root"), now))
		}
		lead := "fits with "
		if i > 0 {
			lead = "or with "
		}
		lines = append(lines, lead+strings.Join(settings, " and "))
	}
	return lines
}

// singleLine keeps a manifest's text from breaking the table or steering the terminal.
func singleLine(s string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(s, "?"), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}
