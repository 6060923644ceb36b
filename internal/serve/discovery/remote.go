package discovery

import (
	"cmp"
	"errors"
	"strings"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/codec"
)

// Aggregate turns another server's APIResourceList, in JSON, into the Resources of a [Remote].
// They have the types that clients expect, so one server's mistake cannot spoil the whole of /apis.
func Aggregate(resourceList []byte) ([]any, error) {
	list, err := jsonx.DecodeObject(resourceList)
	if err != nil {
		return nil, err
	}
	if _, err := codec.Of("meta.k8s.io/v1", "APIResourceList").Normalize(list); err != nil {
		return nil, err
	}
	group, version, ok := strings.Cut(jsonx.String(list, "groupVersion"), "/")
	if !ok {
		return nil, errors.New("the document names no group and version")
	}
	var resources []any
	byName := map[string]object{}
	for _, r := range jsonx.Maps(list, "resources") {
		name, subresource, below := strings.Cut(jsonx.String(r, "name"), "/")
		o := byName[name]
		if o == nil { // a subresource may come first, or alone
			o = object{"resource": name, "scope": scope(jsonx.Bool(r, "namespaced")), "singularResource": "", "verbs": []any{}}
			o["responseKind"] = object{"group": "", "version": "", "kind": ""}
			byName[name], resources = o, append(resources, o)
		}
		responseKind := object{
			"group": cmp.Or(jsonx.String(r, "group"), group), "version": cmp.Or(jsonx.String(r, "version"), version), "kind": r["kind"],
		}
		if below {
			o["subresources"] = append(jsonx.List(o, "subresources"), object{"subresource": subresource, "responseKind": responseKind, "verbs": r["verbs"]})
			continue
		}
		o["responseKind"], o["singularResource"], o["verbs"] = responseKind, r["singularName"], r["verbs"]
		setStrings(o, "shortNames", jsonx.Strings(r, "shortNames"))
		setStrings(o, "categories", jsonx.Strings(r, "categories"))
	}
	return resources, nil
}

func scope(namespaced bool) string {
	if namespaced {
		return "Namespaced"
	}
	return "Cluster"
}
