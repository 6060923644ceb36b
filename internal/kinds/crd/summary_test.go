package crd

import (
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

func FuzzSchemaAt(f *testing.F) {
	for _, seed := range []string{".a.b", ".m.x", ".", "..", ".a[0]", "]", "a"} {
		f.Add(seed)
	}
	root, _ := jsonx.DecodeObject([]byte(`{"properties":{"a":{"properties":{"b":{"type":"string"}}},"m":{"additionalProperties":{"type":"string"}}}}`))
	f.Fuzz(func(t *testing.T, path string) {
		node, err := schemaAt(root, path)
		if err == nil && node["type"] == "string" && path != ".a.b" && !strings.HasPrefix(path, ".m.") {
			t.Errorf("%q leads to a string", path)
		}
	})
}

func TestASummaryIsNotMisledByWhatLooksLikeAStatus(t *testing.T) {
	decoy := kind.Object{"a": int64(1), "status": kind.Object{"acceptedNames": kind.Object{"kind": "Decoy"}}}
	wanted := status{
		accepted:   names{plural: "widgets", kind: "Widget"},
		conditions: []condition{{kind: established, status: isTrue, message: `,"status":{"acceptedNames":{}}}`}},
	}
	data := jsonx.AppendObject(nil, kind.Object{
		"apiVersion": apiVersion, "kind": kindName,
		"metadata": kind.Object{"name": "widgets.example.com", "generation": int64(3), "annotations": kind.Object{"a": `","spec":{"versions":[`}},
		"spec": kind.Object{"names": wanted.accepted.object(), "versions": []any{
			kind.Object{"name": "v1", "schema": kind.Object{"openAPIV3Schema": kind.Object{"default": decoy}}, "storage": true},
		}},
		"status": wanted.object(),
	})
	s, err := summarize(store.NewEntry(keyOf("widgets.example.com"), 1, data))
	if err != nil {
		t.Fatal(err)
	}
	if s.generation != 3 || s.status.accepted.kind != "Widget" || !s.wanted.equal(s.status.accepted) {
		t.Errorf("the summary has generation %d, names %v and status %v", s.generation, s.wanted, s.status)
	}
	if v := s.versions(); len(v) != 1 || v[0].fields["storage"] != true || !strings.HasPrefix(string(v[0].schema), `{"default":`) {
		t.Errorf("the versions are %v", v)
	}
}
