package offline

import (
	"context"
	"fmt"

	"github.com/coracle-k8s/coracle/internal/base/release"
)

// Validate checks the objects as each of some releases. With several, every finding names those in
// which it appears. Its error means that it could not check, as when one of the Definitions is invalid.
func Validate(ctx context.Context, in Input, releases []release.Release) (*Report, error) {
	if len(releases) == 1 {
		return validateAs(ctx, in, releases[0])
	}
	whole := &Report{Objects: len(in.Objects), Errors: []Finding{}, Warnings: []Finding{}}
	for _, r := range releases {
		report, err := validateAs(ctx, in, r)
		if err != nil {
			return nil, fmt.Errorf("as Kubernetes %s: %w", r, err)
		}
		whole.Errors, whole.Warnings = merge(whole.Errors, report.Errors, r), merge(whole.Warnings, report.Warnings, r)
	}
	whole.finish()
	return whole, nil
}

// merge adds one release's findings to those of others.
func merge(all, found []Finding, r release.Release) []Finding {
	places := map[string][]int{}
	for i, f := range all {
		f.Releases = nil
		places[f.String()] = append(places[f.String()], i)
	}
	for _, f := range found {
		if known := places[f.String()]; len(known) > 0 {
			all[known[0]].Releases = append(all[known[0]].Releases, r.String())
			places[f.String()] = known[1:]
		} else {
			f.Releases = []string{r.String()}
			all = append(all, f)
		}
	}
	return all
}
