package front

import "strings"

// Deprecation reports whether a request was for a deprecated version. For a built-in kind
// it also gives the release that no longer has the version, such as "1.22", if one is known.
func (x *Exchange) Deprecation() (removedIn string, deprecated bool) {
	view := x.Outcome.View
	if view == nil || view.Version.Warning == "" {
		return "", false
	}
	if _, rest, found := strings.Cut(view.Version.Warning, "unavailable in v"); found && !view.Resource.Traits.Redefinable {
		removedIn, _, _ = strings.Cut(rest, "+")
	}
	return removedIn, true
}
