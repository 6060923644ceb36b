package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A way is one form in which a client can ask for the same write.
type way struct {
	name        string
	creates     bool   // whether it can stand for a POST to a collection
	method      string // empty for the write's own
	contentType string
	query       string
	// body gives what is sent to turn before into after. Nil sends after itself.
	body func(before, after any) any
}

var (
	plainWay = way{name: "json", creates: true}
	allWays  = []way{
		plainWay,
		{name: "protobuf", creates: true, contentType: protobufType},
		{name: "merge", method: "PATCH", contentType: "merge", body: mergePatch},
		{name: "strategic", method: "PATCH", contentType: "strategic", body: mergePatch},
		{name: "jsonpatch", method: "PATCH", contentType: "json", body: func(before, after any) any { return jsonPatch("", before, after) }},
		{name: "apply", creates: true, method: "PATCH", contentType: "apply", query: "&fieldManager=applier"},
		{name: "force", method: "PATCH", contentType: "apply", query: "&fieldManager=applier&force=true"},
	}
)

// chooseWays returns the ways that a list with commas names.
func chooseWays(names string) (chosen []way, err error) {
	for name := range strings.SplitSeq(names, ",") {
		i := slices.IndexFunc(allWays, func(w way) bool { return w.name == name })
		if i < 0 {
			return nil, fmt.Errorf("no way of writing is named %q", name)
		}
		chosen = append(chosen, allWays[i])
	}
	return chosen, nil
}

// A write is one request of a trial.
type write struct {
	way
	path string // with its query
	sent any
}

// carry returns the write that asks, in a dry run, what a POST or PUT of after to path does. Before is the stored object.
// It reports false if the way cannot say that.
func (w way) carry(method, path string, before, after object) (write, bool) {
	if method == "POST" && w.method != "" {
		name, _ := lookup(after, "metadata.name").(string)
		if !w.creates || name == "" || name != lookup(before, "metadata.name") {
			return write{}, false
		}
		path += "/" + name
	}
	if w.contentType == protobufType {
		if _, err := toProtobuf(encode(after)); err != nil {
			return write{}, false
		}
	}
	w.method = cmp.Or(w.method, method)
	carried := write{w, path + "?dryRun=All" + w.query, after}
	if w.body != nil {
		carried.sent = w.body(before, after)
	}
	return carried, true
}

// mergePatch is the patch of RFC 7386 that turns before into after.
func mergePatch(before, after any) any {
	from, wasObject := before.(object)
	to, isObject := after.(object)
	if !wasObject || !isObject {
		return after
	}
	patch := object{}
	for _, key := range slices.Concat(sortedKeys(from), sortedKeys(to)) {
		if !equal(from[key], to[key]) {
			patch[key] = mergePatch(from[key], to[key])
		}
	}
	return patch
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// jsonPatch lists the operations of RFC 6902 that turn before, at a pointer, into after.
func jsonPatch(pointer string, before, after any) []any {
	operations := []any{}
	from, wasObject := before.(object)
	to, isObject := after.(object)
	was, _ := before.([]any)
	is, _ := after.([]any)
	switch {
	case equal(before, after):
	case after == nil:
		return []any{object{"op": "remove", "path": pointer}}
	case before == nil:
		return []any{object{"op": "add", "path": pointer, "value": after}}
	case wasObject && isObject:
		for _, key := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(sortedKeys(from), sortedKeys(to))))) {
			operations = append(operations, jsonPatch(pointer+"/"+pointerEscapes.Replace(key), from[key], to[key])...)
		}
	case len(was) > 0 && len(was) == len(is):
		for i := range was {
			operations = append(operations, jsonPatch(fmt.Sprint(pointer, "/", i), was[i], is[i])...)
		}
	default:
		return []any{object{"op": "replace", "path": pointer, "value": after}}
	}
	return operations
}
