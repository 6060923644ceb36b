package apply

import "strings"

// paths are in the keys of fieldsV1.
type paths = [][]string

// unowned returns the paths that a write neither owns nor conflicts over, because the server resets them.
func (a *attempt) unowned(m *model) paths {
	listed, isListed := a.tracker.kind.Traits.Unowned[a.Subresource]
	switch {
	case isListed:
		var all paths
		for _, path := range listed {
			all = append(all, strings.Split("f:"+strings.ReplaceAll(path, ".", ".f:"), "."))
		}
		return all
	case !m.version.Status:
		return nil
	case a.Subresource == "status":
		return onlySpec
	}
	return onlyStatus
}

var onlyStatus, onlySpec = paths{{"f:status"}}, paths{{"f:spec"}}
