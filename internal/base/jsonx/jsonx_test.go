package jsonx

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	kjson "sigs.k8s.io/json"
)

var texts = []string{
	``, ` `, `null`, `nul`, `true `, `falsey`, `{}`, `[]`, `[,]`, `[1,]`, `{"a":1,}`, `{"a" 1}`, `{a:1}`, `{} {}`, "{}\x00", "\ufeff{}",
	`0`, `-0`, `-0.0`, `01`, `-`, `1.`, `.5`, `1e`, `1E+2`, `1e-7`, `1e+-1`, `3.0`, `1e21`, `1e400`, `0.000001`,
	`9007199254740993`, `9223372036854775807`, `9223372036854775808`, `-9223372036854775808`,
	`"a\u0000b\/\b\f"`, `"\ud83e\uddf5"`, `"\ud83e"`, `"\ud83e\u0041"`, `"\uddf5\ud83e\uddf5"`, `"\u12"`, `"\u+123"`, `"\x"`, `"\`, `"open`,
	"\"\xff\xc3\"", "\"tab\t\"", `"größe <&> \u2028"`, "\"\x7f\"",
	"\r\n{\"a\":\t[1, {\"b\": null}], \"a\": 2, \"\": \"\"}\n",
}

// agree checks the parser and the encoder against the plain libraries.
func agree(t *testing.T, text string) {
	t.Helper()
	var want any
	duplicates, wantErr := kjson.UnmarshalStrict([]byte(text), &want, kjson.DisallowDuplicateFields)
	got, duplicated, ok := parse(text)
	if ok != (wantErr == nil) {
		t.Fatalf("parse(%q) succeeds: %v, but the library says %v", text, ok, wantErr)
	}
	if _, err := Decode([]byte(text)); fmt.Sprint(err) != fmt.Sprint(wantErr) {
		t.Fatalf("Decode(%q) fails with %v, want %v", text, err, wantErr)
	}
	if !ok {
		return
	}
	if !reflect.DeepEqual(got, want) || duplicated != (len(duplicates) > 0) {
		t.Fatalf("parse(%q) = %#v, %v, want %#v, %v", text, got, duplicated, want, duplicates)
	}
	if clone := Clone(got); !Equal(clone, want) || !reflect.DeepEqual(clone, want) {
		t.Fatalf("Clone(%q) = %#v", text, clone)
	}
	plain, _ := json.Marshal(want)
	if out := Append(nil, got); string(out) != string(plain) && !negativeZero.Match(plain) {
		t.Fatalf("Append(%q) = %s, want %s", text, out, plain)
	}
}

var negativeZero = regexp.MustCompile(`-0($|[,\]}])`)

func FuzzDecode(f *testing.F) {
	for _, text := range texts {
		f.Add(text)
	}
	f.Fuzz(agree)
}

func randomText(r *rand.Rand, depth int) string {
	if depth == 0 || r.IntN(3) == 0 {
		if r.IntN(4) == 0 {
			return fmt.Sprint(math.Float64frombits(r.Uint64()))
		}
		for {
			if text := texts[r.IntN(len(texts))]; json.Valid([]byte(text)) || r.IntN(50) == 0 {
				return text
			}
		}
	}
	parts, object := make([]string, r.IntN(20)/depth), r.IntN(2) == 0
	for i := range parts {
		parts[i] = randomText(r, depth-1)
		if object {
			parts[i] = fmt.Sprintf(`"k%c":%s`, '0'+r.IntN(70), parts[i])
		}
	}
	if object {
		return "{" + strings.Join(parts, ",") + "}"
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

func TestAgreesWithLibrary(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		text := randomText(r, r.IntN(4))
		agree(t, text)
		if text != "" {
			i := r.IntN(len(text))
			agree(t, text[:i]+string(rune(r.IntN(128)))+text[i+1:])
		}
	}
	for c := range 256 {
		s := string([]byte{'a', byte(c), 'b'})
		if want, _ := json.Marshal(s); string(AppendString(nil, s)) != string(want) {
			t.Errorf("AppendString(%q) = %s, want %s", s, AppendString(nil, s), want)
		}
	}
}

func TestDepth(t *testing.T) {
	for depth, want := range map[int]bool{MaxDepth: true, MaxDepth + 1: false} {
		_, err := Decode([]byte(strings.Repeat("[", depth) + strings.Repeat("]", depth)))
		if (err == nil) != want {
			t.Errorf("Decode at depth %d: %v", depth, err)
		}
	}
}

func TestDecodeStrict(t *testing.T) {
	v, got, err := DecodeStrict([]byte(`{"spec":{"ports":[{"name":1,"name":2,"name":3}]},"x":1,"x":2}`))
	if want := []string{"spec.ports[0].name", "x"}; err != nil || !slices.Equal(got, want) || Get(v.(map[string]any), "x") != int64(2) {
		t.Errorf("DecodeStrict = %v, %q, %v, want duplicates %q", v, got, err, want)
	}
}

func TestAppendObject(t *testing.T) {
	object := map[string]any{
		"data": []string{"x"}, "metadata": map[string]any(nil), "kind": "K", "apiVersion": "v1",
		"a": math.Copysign(0, -1), "chan": make(chan int), "n": 7,
	}
	want := `{"apiVersion":"v1","kind":"K","metadata":{},"a":0,"chan":null,"data":["x"],"n":7}`
	if got := AppendObject(nil, object); string(got) != want {
		t.Errorf("AppendObject = %s, want %s", got, want)
	}
}

func TestEqual(t *testing.T) {
	for _, tc := range []struct {
		a, b any
		want bool
	}{
		{int64(3), 3.0, true},
		{int64(1<<53 + 1), float64(1 << 53), false},
		{int64(math.MaxInt64), float64(1 << 63), false},
		{map[string]any{"a": nil}, map[string]any{"b": nil}, false},
		{[]any{}, nil, false},
		{true, []any{}, false},
		{"1", int64(1), false},
	} {
		if Equal(tc.a, tc.b) != tc.want || Equal(tc.b, tc.a) != tc.want {
			t.Errorf("Equal(%#v, %#v) is not %v both ways", tc.a, tc.b, tc.want)
		}
	}
}

func TestNormalize(t *testing.T) {
	got, err := Normalize(map[string]any{"l": []any{1, map[string]string{"a": "b"}}})
	if want := (map[string]any{"l": []any{int64(1), map[string]any{"a": "b"}}}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("Normalize = %#v, %v, want %#v", got, err, want)
	}
	loop := map[string]any{}
	loop["self"] = loop
	for name, bad := range map[string]any{"loop": loop, "NaN": math.NaN(), "channel": make(chan int)} {
		if _, err := Normalize(bad); err == nil {
			t.Errorf("Normalize accepts a %s", name)
		}
	}
}

func TestOnlyTheFieldSetsOfTheRootAreShared(t *testing.T) {
	const set = `{"f:a":{"k:{\"b\":\"}\"}":{}}}`
	text := []byte(`{"metadata":{"managedFields":[{"fieldsV1":` + set + `},{"fieldsV1":null}]},"spec":{"list":[{"fieldsV1":{}}]}}`)
	var asked []string
	got, err := DecodeSharing(text, func(text string) (map[string]any, error) {
		asked = append(asked, text)
		return DecodeObject([]byte(text))
	})
	if want, _ := DecodeObject(text); err != nil || !reflect.DeepEqual(got, want) || !slices.Equal(asked, []string{set}) {
		t.Errorf("got %v, %v after sharing %q", got, err, asked)
	}
}
