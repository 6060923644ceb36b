package podspec

import (
	"cmp"
	"fmt"
	"iter"
	"strings"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// maxPath is the longest path that a node can write, and the longest that is compared with others.
const maxPath = 4096

// A fileEntry is a path in a volume, with the volume or the projected source that brings it.
type fileEntry struct {
	path   string
	holder rule.Value
}

// warnFiles warns of the files in a volume that are in each other's way.
func warnFiles(volume rule.Value) {
	name := volume.At("name").Str()
	for later, earlier := range overlaps(appendFiles(nil, volume)) {
		volume.Note("volume %q (%s): overlapping paths: %q with %q", name, origin(volume), later.path, earlier.path)
	}
	var files []fileEntry
	for source := range volume.At("projected", "sources").Items() {
		if !source.Given() {
			volume.Note("volume %q (Projected) has no sources provided", name)
		}
		files = appendFiles(files, source)
	}
	for later, earlier := range overlaps(files) {
		volume.Note("volume %q (Projected): overlapping paths: %q (%s) with %q (%s)",
			name, later.path, origin(later.holder), earlier.path, origin(earlier.holder))
	}
}

// overlaps yields each file with each earlier one that is the same, above it or below it.
// It bounds the pairs that it tries and that it yields, which would grow with the square of the files.
func overlaps(files []fileEntry) iter.Seq2[fileEntry, fileEntry] {
	const maxEarlier, maxPairs = 256, 64
	within := func(path, dir string) bool {
		rest, ok := strings.CutPrefix(path, dir)
		return ok && (rest == "" || rest[0] == '/')
	}
	return func(yield func(later, earlier fileEntry) bool) {
		pairs := 0
		for i, later := range files {
			for _, earlier := range files[max(0, i-maxEarlier):i] {
				if !within(later.path, earlier.path) && !within(earlier.path, later.path) {
					continue
				}
				if pairs++; pairs > maxPairs || !yield(later, earlier) {
					return
				}
			}
		}
	}
}

// appendFiles adds the files of a volume or of a projected source.
func appendFiles(files []fileEntry, holder rule.Value) []fileEntry {
	add := func(item any) {
		if path := strings.TrimRight(rule.Value{V: item}.At("path").Str(), "/"); path != "" && len(path) <= maxPath {
			files = append(files, fileEntry{path, holder})
		}
	}
	add(holder.Map()["serviceAccountToken"])
	for _, key := range []string{"configMap", "secret", "downwardAPI"} {
		for _, item := range jsonx.List(holder.Map(), key, "items") {
			add(item)
		}
	}
	return files
}

// origin says where the files of a volume, or of a projected source, come from.
func origin(holder rule.Value) string {
	switch secret := holder.At("secret"); {
	case holder.Has("configMap"):
		return fmt.Sprintf("ConfigMap %.253q", holder.At("configMap", "name"))
	case secret.Set():
		return fmt.Sprintf("Secret %.253q", cmp.Or(secret.At("secretName").Str(), secret.At("name").Str()))
	case holder.Has("serviceAccountToken"):
		return "ServiceAccountToken"
	}
	return "DownwardAPI"
}
