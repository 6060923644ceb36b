package table

import (
	"strings"
	"testing"
	"testing/synctest"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

func sample() kind.Object {
	object, _ := jsonx.DecodeObject([]byte(`{"metadata":{"name":"w","creationTimestamp":"1999-12-31T21:00:00Z"},
		"spec":{"text":"hi","whole":3,"real":2.9,"flag":true,"none":null,"map":{"k":[1]},"list":[null,{"k":"a","v":1},{"k":"b","v":2}]}}`))
	return object
}

func TestCells(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // for its clock, which starts with the year 2000
		for _, tc := range []struct{ columnType, path, want string }{
			{"string", ".spec.text", `"hi"`},
			{"string", ".spec.whole", `"3"`},
			{"string", ".spec.map", `"{\"k\":[1]}"`},
			{"string", ".spec.absent", `null`},
			{"string", ".spec.none", `"\u003cno value\u003e"`},
			{"string", ".spec.list[-1:].k", `"b"`},
			{"string", ".spec.list[9].k", `null`},
			{"integer", `.spec.list[?(@.k=="b")].v`, `2`},
			{"integer", ".spec.real", `2`},
			{"integer", ".spec.text", `null`},
			{"number", ".spec.real", `2.9`},
			{"boolean", ".spec.flag", `true`},
			{"date", ".metadata.creationTimestamp", `"3h"`},
			{"date", ".spec.text", `"\u003cinvalid\u003e"`},
		} {
			row := New(&kind.Version{Columns: []kind.Column{{Type: tc.columnType, Path: tc.path}}}).Cells(sample())
			if got := string(jsonx.Append(nil, row[1])); got != tc.want {
				t.Errorf("the %s at %s = %s, want %s", tc.columnType, tc.path, got, tc.want)
			}
		}
	})
}

func TestColumns(t *testing.T) {
	for want, columns := range map[string][]kind.Column{
		"Name Age":  nil,
		"Name A":    {{Name: "A", Path: ".a"}, {Name: "Broken", Path: ".a[?("}, {Name: "B", Path: ".b"}},
		"Seen Name": {{Name: "Seen", Path: ".a"}, {Name: "Name", Format: "name", Path: ".metadata.name"}},
	} {
		var names []string
		for _, c := range New(&kind.Version{Columns: columns}).Columns() {
			names = append(names, c.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("the columns are %q, want %q", got, want)
		}
	}
}

func FuzzPlainPathsAgreeWithTheLibrary(f *testing.F) {
	for _, seed := range []string{".spec.text", ".spec.none", ".spec.none.x", ".spec.list.k", ".spec.text.x", ".spec.map.k", ".a-b_1", ".spec.list.0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, path string) {
		keys, ok := plainKeys(path)
		if !ok {
			return
		}
		find, err := compileJSONPath(path)
		if err != nil {
			t.Fatal(err)
		}
		if got, want := findKeys(sample(), keys), find(sample()); !jsonx.Equal(got, want) {
			t.Errorf("%s finds %v, and with the library %v", path, got, want)
		}
	})
}
