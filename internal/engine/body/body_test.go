package body

import (
	"testing"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/codec"
)

func addTexts(f *testing.F) {
	for _, text := range []string{
		`{"apiVersion":"v1","kind":"Pod","metadata":{"name":"a"},"n":[1,2.0,-0,-0.0,1e3,1.5e-7,9223372036854775808,null,true]}`,
		`{"a":"\u00e9\n\/\ud83d\ude00","a":{"<<":{"b":1}},"":[]}`, "{\n\t\"a\"\n:1}", `{"kind":1}`, "null", "[]", "",
		"a: &x [1, yes, 0o17, .inf]\nb: *x\n1: !!binary /w==\n<<: {c: 2001-01-01}\n",
	} {
		f.Add([]byte(text))
	}
}

// FuzzBody checks that whatever is read, in any media type, is JSON that reads back.
func FuzzBody(f *testing.F) {
	addTexts(f)
	envelope, _ := (&runtime.Unknown{TypeMeta: runtime.TypeMeta{APIVersion: "v1", Kind: "Pod"}, Raw: []byte("\n\x03\n\x01a")}).Marshal()
	f.Add(append([]byte(ProtobufPrefix), envelope...))
	pod := codec.Of("v1", "Pod")
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, media := range []Media{JSON, YAML, Protobuf} {
			object, _, err := Body{Media: media, Data: data}.Parse(pod)
			if err != nil {
				continue
			}
			text := jsonx.AppendObject(nil, object)
			if _, err := jsonx.DecodeObject(text); object == nil || err != nil {
				t.Fatalf("%q as %s gives %s: %v", data, media, text, err)
			}
		}
	})
}

// FuzzConfiguration holds the short way for JSON against the way through YAML. The short
// way may accept more: YAML refuses some JSON, such as a line break before a colon.
func FuzzConfiguration(f *testing.F) {
	addTexts(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		got, complaints, err := ParseConfiguration(data)
		if _, notJSON := jsonx.Decode(data); notJSON != nil {
			return // there is one way only
		}
		want, wantComplaints, yamlErr := parseYAMLConfiguration(data)
		if yamlErr == nil && (err != nil || !jsonx.Equal(got, want) || len(complaints) != len(wantComplaints)) {
			t.Fatalf("%q: got %#v, %q, %v; want %#v, %q", data, got, complaints, err, want, wantComplaints)
		}
	})
}
