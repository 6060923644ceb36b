package podspec

import (
	"cmp"
	"fmt"
	"iter"
	"strings"

	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// maxPath is the longest path that a node can write, and the longest that is compared with others.
const maxPath = 4096

// A fileEntry is a path in a volume, with the words for what brings it.
type fileEntry struct{ path, origin string }

// warnFiles warns of the files in a volume that are in each other's way.
func warnFiles(volume rule.Value) {
	name := volume.At("name").Str()
	for later, earlier := range overlaps(appendFiles(nil, volume)) {
		volume.Note("volume %q (%s): overlapping paths: %q with %q", name, later.origin, later.path, earlier.path)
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
			name, later.path, later.origin, earlier.path, earlier.origin)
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
	add := func(path rule.Value, origin string) {
		if text := strings.TrimRight(path.Str(), "/"); text != "" && len(text) <= maxPath {
			files = append(files, fileEntry{text, origin})
		}
	}
	holder = rule.Of(holder.Map())
	add(holder.At("serviceAccountToken", "path"), "ServiceAccountToken")
	add(holder.At("podCertificate", "credentialBundlePath"), "PodCertificate credential bundle")
	add(holder.At("podCertificate", "certificateChainPath"), "PodCertificate chain")
	add(holder.At("podCertificate", "keyPath"), "PodCertificate key")
	for _, key := range holder.Present("configMap", "secret", "downwardAPI", "clusterTrustBundle") {
		source := holder.At(key)
		origin := strings.ToUpper(key[:1]) + key[1:]
		if key != "downwardAPI" {
			origin += fmt.Sprintf(" %.253q", cmp.Or(source.At("secretName").Str(), source.At("name").Str(), source.At("signerName").Str()))
		}
		add(source.At("path"), origin)
		for item := range source.At("items").Items() {
			add(item.At("path"), origin)
		}
	}
	return files
}
