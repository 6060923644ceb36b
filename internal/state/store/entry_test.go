package store

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/storage"
)

func TestAppendJSON(t *testing.T) {
	for in, want := range map[string]string{
		`{"kind":"A","metadata":{"name":"a"}}`:            `{"kind":"A","metadata":{"resourceVersion":"7","name":"a"}}`,
		`{"metadata":{}}`:                                 `{"metadata":{"resourceVersion":"7"}}`,
		`{"a":{"metadata":{}},"b":"\",\\","metadata":{}}`: `{"a":{"metadata":{}},"b":"\",\\","metadata":{"resourceVersion":"7"}}`,
		`{"kind":"A"}`:                                    `{"metadata":{"resourceVersion":"7"},"kind":"A"}`,
		`{}`:                                              `{"metadata":{"resourceVersion":"7"}}`,
	} {
		if got := NewEntry(storage.Key{}, 1, []byte(in)).AppendJSON(nil, 7); string(got) != want {
			t.Errorf("AppendJSON(%s) = %s, want %s", in, got, want)
		}
	}
}

// Any bytes are read without a panic, and any text put in an object is read back as encoding/json reads it.
func FuzzMetadata(f *testing.F) {
	f.Add(`{"metadata":{"labels":{"a":`, `"uid":"x"`, true)
	f.Add(`{"metadata":{"ownerReferences":[{"uid"}],"finalizers":[,"\`, `\`, false)
	f.Add(strings.Repeat("long", 99), "<é\n>", false)
	f.Fuzz(func(t *testing.T, a, b string, flag bool) {
		raw := NewEntry(storage.Key{}, 1, []byte(a))
		raw.Labels().Has(b)
		raw.AppendJSON(nil, 1)

		a, b = strings.ToValidUTF8(a, "?"), strings.ToValidUTF8(b, "?")
		metadata := map[string]any{
			"annotations": map[string]any{"uid": b, "labels": a}, "labels": map[string]any{a: b, a + "2": ""},
			"finalizers": []any{a, b}, "managedFields": []any{map[string]any{"uid": b}}, "uid": a,
			"ownerReferences": []any{map[string]any{"apiVersion": a, "kind": b, "name": a, "uid": b, "controller": flag, "blockOwnerDeletion": !flag}},
		}
		if flag {
			metadata["deletionTimestamp"] = "2025-01-01T00:00:00Z"
		}
		object := map[string]any{"apiVersion": a, "kind": b, "metadata": metadata, "spec": map[string]any{"metadata": metadata["labels"]}}
		data, err := json.Marshal(object)
		must(t, err)

		e := NewEntry(storage.Key{}, 1, data)
		got := []any{e.UID(), e.Labels().Get(a), e.Labels().Has(a + "2"), e.Labels().Has(a + "3"), e.Finalizers(), e.Owners(), e.Terminating()}
		if want := []any{a, b, true, false, []string{a, b}, []Owner{{a, b, a, b, flag, !flag}}, flag}; !reflect.DeepEqual(got, want) {
			t.Errorf("%s gave %v, want %v", data, got, want)
		}
		var spliced map[string]any
		metadata["resourceVersion"] = "9"
		if err := json.Unmarshal(e.AppendJSON(nil, 9), &spliced); err != nil || !reflect.DeepEqual(spliced, object) {
			t.Errorf("%s was spliced to %s (%v)", data, e.AppendJSON(nil, 9), err)
		}
	})
}

func TestReadingDoesNotAllocate(t *testing.T) {
	e := NewEntry(storage.Key{}, 1, []byte(`{"kind":"A","metadata":{"labels":{"a":"b"},"uid":"u"}}`))
	buffer := make([]byte, 0, 100)
	if n := testing.AllocsPerRun(10, func() { e.Labels().Has(e.UID()); e.Owners(); e.AppendJSON(buffer, 5) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestMemo(t *testing.T) {
	e, failure := NewEntry(storage.Key{}, 1, nil), errors.New("failed")
	for i, step := range []struct {
		key    int
		err    error
		builds bool
	}{
		{0, failure, true}, {0, nil, true}, {0, nil, false},
		{1, nil, true}, {2, nil, true}, {3, nil, true}, {0, nil, false}, {4, nil, true}, {1, nil, false}, {0, nil, true},
	} {
		built := false
		got, err := Memo(e, step.key, func() (int, error) { built = true; return 10 + step.key, step.err })
		if got != 10+step.key || !errors.Is(err, step.err) || built != step.builds {
			t.Errorf("step %d: Memo = %d, %v, and built = %v", i, got, err, built)
		}
	}
}
