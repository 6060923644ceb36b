package apply

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// widget reads the YAML of an object's content.
func widget(t testing.TB, version, content string) kind.Object {
	text, err := yaml.YAMLToJSON([]byte("{" + content + "}"))
	if err != nil {
		t.Fatal(err)
	}
	object, err := jsonx.DecodeObject(text)
	if err != nil {
		t.Fatal(err)
	}
	object["apiVersion"], object["kind"] = "example.com/"+version, "Widget"
	jsonx.Set(object, "w", "metadata", "name")
	return object
}

// summary shows an object's spec, and the paths that each manager owns.
func summary(t *testing.T, object kind.Object) string {
	parts := []string{strings.ReplaceAll(show(object["spec"]), `"`, "")}
	for _, entry := range jsonx.Maps(object, "metadata", "managedFields") {
		set, err := toSet(child(entry, "fieldsV1"))
		if err != nil {
			t.Fatal(err)
		}
		parts = append(parts, fmt.Sprint(entry["manager"], ": ", strings.ReplaceAll(set.String(), "\n", " ")))
	}
	return strings.Join(parts, "; ")
}

// TestHistories plays writes such as "apply ann v1 spec: {size: 1}", and checks the outcome of the last.
func TestHistories(t *testing.T) {
	for _, tc := range []struct {
		name   string
		writes []string
		want   string
	}{
		{"what is left out goes", []string{"apply ann v1 spec: {size: 1, box: {wide: 1}}", "apply ann v1 spec: {size: 1}"},
			"{size:1}; ann: .spec.size"},
		{"what another owns stays", []string{"apply ann v1 spec: {size: 1}", "apply ben v1 spec: {size: 1}", "apply ann v1 "},
			"{size:1}; ben: .spec.size"},
		{"a change is a conflict", []string{"update ed v1 spec: {size: 1}", "apply ann v1 spec: {size: 2}"},
			`Apply failed with 1 conflict: conflict with "ed" using example.com/v1: .spec.size`},
		{"conflicts are listed by manager", []string{"apply ben v1 spec: {size: 1}", "apply ann v1 spec: {port: 1}", "apply cat v1 spec: {size: 2, port: 2}"},
			`Apply failed with 2 conflicts: conflicts with "ann": - .spec.port conflicts with "ben": - .spec.size`},
		{"force takes over", []string{"apply ann v1 spec: {size: 1}", "force ben v1 spec: {size: 2}"},
			"{size:2}; ben: .spec.size"},
		{"an update takes over", []string{"apply ann v1 spec: {size: 1, port: 1}", "update ed v1 spec: {size: 2, port: 1}"},
			"{port:1,size:2}; ann: .spec.port; ed: .spec.size"},
		{"status is not owned through the object", []string{"apply ann v1 spec: {size: 1}, status: {phase: Up}"},
			"{size:1}; ann: .spec.size"},
		{"a conflict crosses versions", []string{"apply ann v1 spec: {size: 1}", "apply ben v2 spec: {size: 2}"},
			`Apply failed with 1 conflict: conflict with "ann": .spec.size`},
		{"removal crosses versions", []string{"apply ann v1 spec: {size: 1, port: 1}", "apply ann v2 spec: {size: 1}"},
			"{size:1}; ann: .spec.size"},
		{"an empty entry ends the tracking", []string{"apply ann v1 spec: {size: 1}", "update ed v1 metadata: {managedFields: [{}]}", "update ed v1 spec: {size: 2}"},
			"{size:2}"},
		{"an apply resumes it", []string{"apply ann v1 spec: {size: 1}", "update ed v1 metadata: {managedFields: [{}]}, spec: {size: 1}", "apply ann v1 spec: {port: 1}"},
			"{port:1,size:1}; ann: .spec.port; before-first-apply: .spec .spec.size"},
		{"corrupt entries are ignored", []string{"apply ann v1 spec: {size: 1}", "update ed v1 metadata: {managedFields: [{manager: x}]}, spec: {size: 1}"},
			"{size:1}; ann: .spec.size"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			k := testKind(testSchema())
			tracker := New(k, relabel)
			var live kind.Object
			var got string
			for _, write := range tc.writes {
				words := strings.SplitN(write, " ", 4)
				w := Write{Version: tracker.versionAt("example.com/" + words[2]), Manager: words[1], Force: words[0] == "force", Object: widget(t, words[2], words[3])}
				if live != nil {
					w.Live, _ = relabel(t.Context(), live, "example.com/"+words[2])
				}
				if live, got = outcome(t, tracker, w, words[0] != "update"); live != nil {
					got = summary(t, live)
				}
			}
			if got != tc.want {
				t.Errorf("after %q\ngot  %s\nwant %s", tc.writes, got, tc.want)
			}
		})
	}
}

func TestOldUpdatersAreFolded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k := testKind(testSchema())
		tracker := New(k, relabel)
		var live kind.Object
		var env []string
		for i := range maxUpdaters + 2 {
			time.Sleep(time.Second)
			env = append(env, fmt.Sprintf("e%d: a", i))
			object := widget(t, "v1", "spec: {env: {"+strings.Join(env, ", ")+"}}")
			live, _ = outcome(t, tracker, Write{Version: &k.Versions[0], Manager: fmt.Sprint("m", i), Now: time.Now(), Live: live, Object: object}, false)
		}
		const want = "ancient-changes: .spec .spec.env .spec.env.e0 .spec.env.e1 .spec.env.e2; m3:"
		if got := summary(t, live); len(entriesOf(live)) != maxUpdaters || !strings.Contains(got, want) {
			t.Errorf("got %s, want %d managers with %s", got, maxUpdaters, want)
		}
	})
}

func TestKeepTimes(t *testing.T) {
	const entry = `metadata: {managedFields: [{manager: ann, time: "%d"}]}, spec: {size: %d}`
	live := widget(t, "v1", fmt.Sprintf(entry, 1, 1))
	for size, want := range map[int]string{1: "1", 2: "2"} {
		object := widget(t, "v1", fmt.Sprintf(entry, 2, size))
		KeepTimes(object, live)
		if got := jsonx.Maps(object, "metadata", "managedFields")[0]["time"]; got != want {
			t.Errorf("with the size %d the time is %s, want %s", size, got, want)
		}
	}
}

func TestAMutatorCannotSpoilManagedFields(t *testing.T) {
	const content = `metadata: {managedFields: [{manager: ann, operation: Apply, apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {"f:a": {}}}]}`
	object := widget(t, "v1", content)
	before := BeforeAdmission(object)
	jsonx.Maps(object, "metadata", "managedFields")[0]["operation"] = "Guess"
	if warning := AfterAdmission(object, before); warning == "" || !jsonx.Equal(object, widget(t, "v1", content)) {
		t.Errorf("got %s with the warning %q, want the object as it was and a warning", show(object), warning)
	}
}

// FuzzCanonical checks that a client's fieldsV1 is read as the library reads it.
func FuzzCanonical(f *testing.F) {
	for _, seed := range []string{
		`{"f:a":{".":{},"f:b":null}}`, `{"k:{ \"b\":1.0,\"a\":\"<\"}":{".":{}},"x:":{}}`, `{"v:1":{},"v:1.0":{"i:2":{}}}`, `{"a":{}}`, `{"f:a":1}`, `{".":{}}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		sent, err := jsonx.DecodeObject([]byte(text))
		if err != nil {
			return
		}
		got, err := canonical(sent)
		if err != nil {
			return
		}
		got = seal(got, false)
		set, err := toSet(got)
		if err != nil {
			t.Fatalf("%s became %s, which the library refuses: %v", text, show(got), err)
		}
		if want, err := toSet(sent); err == nil && set.String() != want.String() {
			t.Errorf("%s became\n%s\nwant\n%s", text, set, want)
		}
	})
}
