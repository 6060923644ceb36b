package outcome

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/internal/testkit/history"
	"github.com/coracle-k8s/coracle/storage"
)

// A deed is something that does harm if it is done too often, although the state does not show it afterwards.
type deed struct {
	sort deedSort
	name Name
	path string // of a value that was replaced
}

type deedSort int

const (
	remade   deedSort = iota // an object was deleted and made again
	jobMade                  // a Job with a generated name was made
	replaced                 // a value of a Secret was overwritten
)

func countDeeds(changes []history.Record, names Names) map[deed]int {
	counts := map[deed]int{}
	deleted, doomed := map[storage.Key]bool{}, map[string]bool{}
	for _, r := range changes {
		if r.Before != nil && (r.After == nil || r.After.Terminating()) && !doomed[r.Before.UID()] {
			doomed[r.Before.UID()] = true
			// The cluster replaces Pods whenever it sees fit.
			deleted[r.Key] = deleted[r.Key] || r.Key.Resource != "pods" || !r.BuiltIn
		}
		switch {
		case r.After == nil:
		case r.Before != nil && r.Key.Resource == "secrets":
			for _, key := range replacedKeys(r.Before, r.After) {
				counts[deed{replaced, names.Of(NameOf(r.After)), ".data" + step(key)}]++
			}
		case r.Before != nil:
		case slices.ContainsFunc(r.After.Owners(), func(o store.Owner) bool { return doomed[o.UID] }):
			// No controller can help making a part for an owner that has just gone, and the garbage collector takes it away.
		case deleted[r.Key]:
			counts[deed{sort: remade, name: names.Of(NameOf(r.After))}]++
			deleted[r.Key] = false
		case r.Key.Resource == "jobs.batch" && !r.BuiltIn:
			if name := names.Of(NameOf(r.After)); strings.Contains(name.Object, "*") {
				counts[deed{sort: jobMade, name: name}]++
			}
		}
	}
	return counts
}

// replacedKeys leaves out keys and certificates, which many programs renew at each start.
func replacedKeys(before, after *store.Entry) (keys []string) {
	old, _ := jsonx.ValueAt(before.Data, "data").(map[string]any)
	now, _ := jsonx.ValueAt(after.Data, "data").(map[string]any)
	for key := range old {
		was, is := jsonx.String(old, key), jsonx.String(now, key)
		if was != "" && is != "" && was != is && !strings.HasPrefix(decoded(was), "-----BEGIN") {
			keys = append(keys, key)
		}
	}
	return keys
}

func decoded(value string) string {
	data, _ := base64.StdEncoding.DecodeString(value) // the server has checked it
	return string(data)
}
