package part

import (
	"fmt"
	"slices"
	"strings"
)

// A Selection lists controllers as kube-controller-manager's flag does: "*" stands for all,
// and "-NAME" leaves one out. A list that only leaves out starts from all, unless it has "-*".
type Selection []string

// Has reports whether a controller is selected.
func (s Selection) Has(name string) bool {
	includes := func(item string) bool { return !strings.HasPrefix(item, "-") || item == "-*" }
	byDefault := slices.Contains(s, "*") || !slices.ContainsFunc(s, includes)
	return (byDefault || slices.Contains(s, name)) && !slices.Contains(s, "-"+name)
}

func (s Selection) selects(c Controller) bool {
	selected := s.Has(c.Name) && (!c.OnRequest || slices.Contains(s, c.Name))
	return selected || c.With != "" && s.Has(c.With) && !slices.Contains(s, "-"+c.Name)
}

// Choose returns the controllers that are to run. One that several parts bring runs once.
// A name that is not among them is an error.
func (s Selection) Choose(all []Controller) (chosen []Controller, err error) {
	var names []string
	for _, c := range all {
		if !c.Essential {
			names = append(names, c.Name)
		}
		repeated := slices.ContainsFunc(chosen, func(other Controller) bool { return other.Name == c.Name && other.Resource == c.Resource })
		if c.Essential || s.selects(c) && !repeated {
			chosen = append(chosen, c)
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	for _, item := range s {
		if name := strings.TrimPrefix(item, "-"); name != "*" && !slices.Contains(names, name) {
			return nil, fmt.Errorf("there is no controller %q; there are %s", name, strings.Join(names, ", "))
		}
	}
	return chosen, nil
}
