// Package release describes the Kubernetes releases that a server can answer as.
// A release is named in code by its minor number: 36 is Kubernetes 1.36.
package release

import (
	"fmt"
	"strings"
)

// A Release is one minor version of Kubernetes.
type Release struct {
	Minor int
	// Reference is the version of the kube-apiserver whose answers are the release's, such as "1.37.2". If that is a
	// later one, it runs with --emulated-version. It then has its own types, and the earlier release's feature gates.
	Reference string
}

// All returns the releases, from the oldest to the newest.
func All() []Release {
	return []Release{{34, "1.34.3"}, {35, "1.37.2"}, {36, "1.37.2"}, {37, "1.37.2"}}
}

// Newest returns the last of [All].
func Newest() Release {
	all := All()
	return all[len(all)-1]
}

// Default returns the release of a server that asks for no other.
func Default() Release { return Newest() }

// Names returns the names of [All].
func Names() []string {
	var names []string
	for _, r := range All() {
		names = append(names, r.String())
	}
	return names
}

// Parse returns the release with a name such as "1.36" or "v1.36". An empty name means the default.
func Parse(name string) (Release, error) {
	if name == "" {
		return Default(), nil
	}
	for _, r := range All() {
		if strings.TrimPrefix(name, "v") == r.String() {
			return r, nil
		}
	}
	return Release{}, fmt.Errorf("%q is not a known release of Kubernetes; the known ones are %s", name, strings.Join(Names(), ", "))
}

// String returns the release's name, such as "1.34".
func (r Release) String() string { return fmt.Sprintf("1.%d", r.Minor) }

// GitVersion returns the version that clients are shown, such as "v1.34.3+coracle".
func (r Release) GitVersion() string { return "v" + r.Reference + "+coracle" }

// ReferenceMinor returns the minor number of the Reference.
func (r Release) ReferenceMinor() string { return strings.Split(r.Reference, ".")[1] }

// Since reports whether this is the given release or a later one.
func (r Release) Since(minor int) bool { return r.Minor >= minor }

// Until reports whether this is the given release or an earlier one.
func (r Release) Until(minor int) bool { return r.Minor <= minor }

// In reports whether the release is one of a span.
func (r Release) In(s Span) bool { return r.Since(s.Since) && (s.Until == 0 || r.Until(s.Until)) }

// A Span is the releases in which something holds, with both ends. An end that is zero is open.
type Span struct{ Since, Until int }

// Since returns the span of a release and all later ones.
func Since(minor int) Span { return Span{Since: minor} }

// Until returns the span of a release and all earlier ones.
func Until(minor int) Span { return Span{Until: minor} }

// Select returns the items that a release has. It does not write to the list, and returns the list itself if it has all.
func Select[T any](r Release, items []T, span func(*T) Span) []T {
	for i := range items {
		if r.In(span(&items[i])) {
			continue
		}
		kept := append(make([]T, 0, len(items)-1), items[:i]...)
		for i++; i < len(items); i++ {
			if r.In(span(&items[i])) {
				kept = append(kept, items[i])
			}
		}
		return kept
	}
	return items
}
