// Package served lists what a server's discovery shows, so that two servers can be compared.
package served

import (
	"fmt"
	"slices"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// Resources returns a line for each resource and subresource, in the order in which the server prefers their group versions.
func Resources(get func(path string) (map[string]any, error)) (lines []string, err error) {
	groups, err := get("/apis")
	if err != nil {
		return nil, err
	}
	paths := []string{"/api/v1"}
	for _, group := range jsonx.Maps(groups, "groups") {
		for _, version := range jsonx.Maps(group, "versions") {
			paths = append(paths, "/apis/"+jsonx.String(version, "groupVersion"))
		}
	}
	for _, path := range paths {
		list, err := get(path)
		if err != nil {
			return nil, err
		}
		first := len(lines)
		for _, r := range jsonx.Maps(list, "resources") {
			name := r["name"]
			delete(r, "name")
			lines = append(lines, fmt.Sprintf("%s/%s\t%s", path, name, jsonx.AppendObject(nil, r)))
		}
		slices.Sort(lines[first:])
	}
	return lines, nil
}
