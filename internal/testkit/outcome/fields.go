package outcome

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// fields has the values at each path of a group's objects. The order of lists does not count: an item
// with a name or a type has that in its path, and all others share the step "[]".
type fields map[string][]string

func (v *view) fieldsOf(name Name) fields {
	f := fields{}
	for _, e := range v.groups[name] {
		object := essence(e)
		generation, _ := jsonx.Int(object, "metadata", "generation")
		jsonx.Delete(object, "metadata", "generation")
		(&flattener{view: v, into: f, generation: generation}).add("", object)
	}
	return f
}

// essence returns an object without what only records the way to its state.
func essence(e *store.Entry) map[string]any {
	object, _ := jsonx.DecodeObject(e.Data) // the server has encoded it
	for _, name := range []string{"name", "namespace", "uid", "creationTimestamp", "managedFields"} {
		jsonx.Delete(object, "metadata", name)
	}
	for _, name := range []string{"deployment.kubernetes.io/revision", "deprecated.daemonset.template.generation"} {
		jsonx.Delete(object, "metadata", "annotations", name)
	}
	switch resource := e.Key.Resource; {
	case strings.HasSuffix(resource, ".apps"), resource == "cronjobs.batch":
		delete(object, "status") // the Pods and the Jobs say more
	case resource == "pods":
		jsonx.Delete(object, "metadata", "labels", "pod-template-generation")
		object["status"] = map[string]any{"phase": jsonx.String(object, "status", "phase")}
	case resource == "secrets":
		data := jsonx.Map(object, "data")
		for key := range data {
			data[key] = decoded(jsonx.String(data, key))
		}
	}
	return object
}

type flattener struct {
	*view
	into       fields
	generation int64
}

func (f *flattener) add(path string, value any) {
	inStatus := strings.HasPrefix(path, ".status")
	switch value := value.(type) {
	case nil:
	case map[string]any:
		for name, member := range value {
			if name != "nodePort" && (!inStatus || !recordsTheWay(path, name)) {
				f.add(path+step(f.mask(name)), member)
			}
		}
	case []any:
		for _, item := range value {
			object, _ := item.(map[string]any)
			f.add(path+"["+f.mask(cmp.Or(jsonx.String(object, "name"), jsonx.String(object, "type")))+"]", item)
		}
	case string:
		if value = f.mask(value); inStatus && strings.HasSuffix(value, "s") {
			value = durations.ReplaceAllString(value, "<duration>")
		}
		f.into[path] = append(f.into[path], strconv.Quote(value))
	default:
		text := fmt.Sprint(value)
		switch {
		case !strings.HasSuffix(path, ".observedGeneration"):
		case value == f.generation:
			text = "<the latest>"
		default:
			text = "<an older one>"
		}
		f.into[path] = append(f.into[path], text)
	}
}

// recordsTheWay reports whether a member of a status is prose, or an honest account of the trouble that a fault has caused.
func recordsTheWay(path, name string) bool {
	name = strings.ToLower(name)
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
	}
	return name == "message" || name == "reason" && strings.Contains(path, "onditions[") ||
		has("retry", "retries", "attempt", "reconciles", "reconciliations", "duration", "elapsed", "latency", "uptime", "seconds") ||
		has("last", "count", "consecutive") && has("error", "failure", "failed") || has("count") && has("reconcil", "conflict")
}

func step(name string) string {
	if name == "" || strings.ContainsAny(name, "./[] ") {
		return "[" + strconv.Quote(name) + "]"
	}
	return "." + name
}

var (
	times     = regexp.MustCompile(`\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(Z| ?[-+]\d\d:?\d\d( [A-Z]+)?)?`)
	durations = regexp.MustCompile(`\b(\d+[hm])*\d+(\.\d+)?[mµn]?s$`)
	// possibleIDs are UIDs, addresses and the names of simulated nodes.
	possibleIDs = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b\d+(\.\d+){3}\b|\bnode-\d+\b`)
)

// mask hides the times, UIDs, addresses and generated words in a text.
func (v *view) mask(text string) string {
	if strings.Count(text, ":") >= 2 {
		text = times.ReplaceAllString(text, "<time>")
	}
	if strings.Count(text, "-") >= 4 || strings.Count(text, ".") >= 3 || strings.Contains(text, "node-") {
		text = possibleIDs.ReplaceAllStringFunc(text, func(id string) string { return cmp.Or(v.ids[id], id) })
	}
	return starWords(text, func(word string) bool { return v.chanceWords[word] })
}
