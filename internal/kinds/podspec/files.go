package podspec

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// maxPath is the longest path that a node can write, and the longest that is compared with others.
const maxPath = 4096

// files are the paths in a volume, each with the text that stands for it in a warning.
type files struct{ exact, below map[string]string }

// add puts in a path, and returns an earlier one that is the same, above it or below it.
func (f files) add(path, text string) (clash string) {
	if path = strings.TrimRight(path, "/"); path == "" || len(path) > maxPath {
		return ""
	}
	clash = cmp.Or(f.exact[path], f.below[path])
	f.exact[path] = cmp.Or(f.exact[path], text)
	for i := range path {
		dir := path[:i]
		if path[i] == '/' {
			clash, f.below[dir] = cmp.Or(clash, f.exact[dir]), cmp.Or(f.below[dir], text)
		}
	}
	return clash
}

// warnFiles warns of the files in a volume that are in each other's way.
func warnFiles(volume rule.Value) {
	name := volume.At("name").Str()
	if origin, paths := fileSource(volume); len(paths) > 1 {
		all := files{map[string]string{}, map[string]string{}}
		for _, path := range paths {
			if clash := all.add(path, fmt.Sprintf("%q", path)); clash != "" {
				volume.Note("volume %q (%s): overlapping paths: %q with %s", name, origin, path, clash)
			}
		}
	}
	all := files{map[string]string{}, map[string]string{}}
	for source := range volume.At("projected", "sources").Items() {
		if !source.Given() {
			volume.Note("volume %q (Projected) has no sources provided", name)
		}
		origin, paths := fileSource(source)
		for _, path := range paths {
			text := fmt.Sprintf("%q (%s)", path, origin)
			if clash := all.add(path, text); clash != "" {
				volume.Note("volume %q (Projected): overlapping paths: %s with %s", name, text, clash)
			}
		}
	}
}

// fileSource says where the files of a volume, or of a projected source, come from, and lists their paths.
func fileSource(holder rule.Value) (origin string, paths []string) {
	switch {
	case holder.Has("configMap"):
		return fmt.Sprintf("ConfigMap %.253q", holder.At("configMap", "name")), holder.At("configMap", "items").Strings("path")
	case holder.Has("secret"):
		secret := holder.At("secret")
		return fmt.Sprintf("Secret %.253q", cmp.Or(secret.At("secretName").Str(), secret.At("name").Str())), secret.At("items").Strings("path")
	case holder.Has("serviceAccountToken"):
		return "ServiceAccountToken", []string{holder.At("serviceAccountToken", "path").Str()}
	}
	return "DownwardAPI", holder.At("downwardAPI", "items").Strings("path")
}
