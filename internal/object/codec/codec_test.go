package codec

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

const crdVersion = "apiextensions.k8s.io/v1"

func parse(text string) map[string]any { return must(jsonx.DecodeObject([]byte(text))) }

func TestTableIsWhole(t *testing.T) {
	for _, table := range tables() {
		checkWhole(t, table)
	}
}

func checkWhole(t *testing.T, table *Table) {
	for name := range table.index() {
		typ := table.Named(name)
		if typ == nil {
			continue
		}
		numbers := map[uint64]bool{}
		for _, f := range typ.fields().wire {
			if numbers[f.Number] {
				t.Errorf("%s uses the number %d twice", name, f.Number)
			}
			numbers[f.Number] = true
		}
		for _, f := range typ.Fields() {
			if f.Type == nil || f.Number == 0 {
				t.Errorf("%s.%s lacks a type or a number", name, f.Name)
			}
		}
	}
}

func TestNormalize(t *testing.T) {
	for _, tc := range []struct{ name, apiVersion, kind, in, want string }{
		{"unknown fields are named", "v1", "PodSpec", `{"Volumes":1,"containers":[{"name":"a","port":1}]}`,
			`{"containers":[{"name":"a","resources":{}}]} [Volumes containers[0].port] <nil>`},
		{"a default fills an empty string", "v1", "ContainerPort", `{"protocol":""}`, `{"containerPort":0,"protocol":"TCP"} [] <nil>`},
		{"quantities are canonical", "v1", "ResourceRequirements", `{"limits":{"a":0.5,"b":" 1024Mi","c":null}}`,
			`{"limits":{"a":"500m","b":"1Gi","c":"0"}} [] <nil>`},
		{"a huge exponent is refused", "v1", "ResourceRequirements", `{"limits":{"a":"1e-999999999"}}`, errQuantityRange.Error()},
		{"times are in UTC", "v1", "Taint", `{"timeAdded":"2020-01-01T02:00:00.9+02:00"}`, `{"effect":"","key":"","timeAdded":"2020-01-01T00:00:00Z"} [] <nil>`},
		{"a time that could not be read again is refused", "v1", "Taint", `{"timeAdded":"9999-12-31T23:00:00-02:00"}`, errTimeRange.Error()},
		{"the first error in order is reported", "v1", "Taint", `{"value":1,"key":2,"effect":3}`,
			"json: cannot unmarshal number into Go struct field Taint.effect of type v1.TaintEffect"},
		{"a union hides unknown fields", crdVersion, "JSONSchemaProps", `{"items":{"x":1},"not":{"x":1},"maximum":3.0}`,
			`{"items":{},"maximum":3,"not":{}} [not.x] <nil>`},
		{"a union refuses other types", crdVersion, "JSONSchemaProps", `{"additionalProperties":1}`, "boolean or JSON schema expected"},
		{"an unknown type is an error", "example.com/v1", "Pod", `{}`, "codec: example.com/v1 has no type Pod"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			object := parse(tc.in)
			unknown, err := Of(tc.apiVersion, tc.kind).Normalize(object)
			got := fmt.Sprintf("%s %v %v", jsonx.Append(nil, object), unknown, err)
			if err != nil {
				got = err.Error()
			}
			if got != tc.want {
				t.Errorf("Normalize(%s) = %s, want %s", tc.in, got, tc.want)
			}
		})
	}
}

const everyUnion = `{"additionalItems":false,"additionalProperties":{"additionalProperties":true},"default":{"a":[0]},` +
	`"dependencies":{"a":["b"],"c":{"type":"string"}},"enum":[null,1.5,""],"items":[{"items":{}}],"maxLength":0,"minimum":-0.5}`

func TestUnionsSurviveProtobuf(t *testing.T) {
	c := Of(crdVersion, "JSONSchemaProps")
	object := must(c.DecodeProto(must(c.AppendProto(nil, parse(everyUnion)))))
	if got := string(jsonx.Append(nil, object)); got != everyUnion {
		t.Errorf("got  %s\nwant %s", got, everyUnion)
	}
}

func TestDamagedProtobuf(t *testing.T) {
	var deep []byte
	for range maxMessageDepth + 1 {
		deep = append(binary.AppendUvarint([]byte{0xe2, 0x01}, uint64(len(deep))), deep...) // the field "not"
	}
	for _, tc := range []struct{ in, want string }{
		{"\x0a\x05a", "unexpected EOF"},
		{"\x08\x01", "proto: wrong wireType = 0 for field Id"},
		{"\x00", "proto: JSONSchemaProps: illegal tag 0 (wire type 0)"},
		{"\x0c", "proto: JSONSchemaProps: wiretype end group for non-group"},
		{"\xff\x07", "proto: illegal wireType 7"},
		{strings.Repeat("\xff", 11), "proto: integer overflow"},
		{"\x0a" + strings.Repeat("\xff", 9) + "\x01", errLength.Error()},
		{"\x49" + strings.Repeat("\xff", 8), errNotFinite.Error()},
		{string(deep), errDepth.Error()},
	} {
		if _, err := Of(crdVersion, "JSONSchemaProps").DecodeProto([]byte(tc.in)); fmt.Sprint(err) != tc.want {
			t.Errorf("DecodeProto(%.20q) = %v, want %s", tc.in, err, tc.want)
		}
	}
}

func TestSchema(t *testing.T) {
	spec := Schema("v1", "Pod")().Properties["spec"]
	ports := spec.Properties["containers"].Items.Properties["ports"]
	got := fmt.Sprint(ports.ListType, ports.ListMapKeys, ports.PatchMergeKey, ports.Items.Required, ports.Items.Properties["protocol"].Default)
	if want := "map[containerPort protocol]containerPort[containerPort]TCP"; got != want {
		t.Errorf("ports = %s, want %s", got, want)
	}
	if props := Schema(crdVersion, "JSONSchemaProps")(); props.Properties["not"] != props {
		t.Error("JSONSchemaProps does not lead back to itself")
	}
}

// FuzzProtobuf checks that whatever is decoded has a normal form, which survives protobuf.
func FuzzProtobuf(f *testing.F) {
	codecs := []*codec{{table: newest(), apiVersion: crdVersion, name: "JSONSchemaProps"}, {table: newest(), apiVersion: "v1", name: "Pod"}}
	f.Add(uint8(0), must(codecs[0].AppendProto(nil, parse(everyUnion))))
	f.Add(uint8(1), must(codecs[1].AppendProto(nil, parse(samplePod))))
	f.Fuzz(func(t *testing.T, which uint8, data []byte) {
		c := codecs[int(which)%len(codecs)]
		first, err := c.DecodeProto(data)
		if err != nil {
			return
		}
		must(c.Normalize(first))
		second := must(c.DecodeProto(must(c.AppendProto(nil, first))))
		must(c.Normalize(second))
		if !jsonx.Equal(first, second) {
			t.Errorf("%s became %s", jsonx.Append(nil, first), jsonx.Append(nil, second))
		}
	})
}

// FuzzNormalize checks that the normal form is its own normal form, and can be encoded.
func FuzzNormalize(f *testing.F) {
	f.Add(samplePod)
	f.Fuzz(func(t *testing.T, text string) {
		c := Of("v1", "Pod")
		object, err := jsonx.DecodeObject([]byte(text))
		if err != nil {
			return
		}
		if _, err := c.Normalize(object); err != nil {
			return
		}
		again := jsonx.CloneObject(object)
		if unknown := must(c.Normalize(again)); len(unknown) > 0 || !jsonx.Equal(again, object) {
			t.Errorf("%s became %s", jsonx.Append(nil, object), jsonx.Append(nil, again))
		}
		must(c.AppendProto(nil, object))
	})
}

const samplePod = `{"metadata":{"name":"web","creationTimestamp":"2024-01-02T03:04:05Z","labels":{"app":"web"},
	"managedFields":[{"manager":"m","fieldsV1":{"f:spec":{}}}]},
	"spec":{"securityContext":{"supplementalGroups":[1,2]},"volumes":[{"name":"v","emptyDir":{"sizeLimit":"1Gi"}}],
	"containers":[{"name":"app","image":"app:1","ports":[{"containerPort":80}],"env":[{"name":"A","value":"b"}],
	"resources":{"limits":{"cpu":"500m"}},"livenessProbe":{"httpGet":{"port":"http"}}}]}}`

func TestEncodingAllocatesNothingForAValue(t *testing.T) {
	text := jsonx.Append(nil, parse(samplePod))
	e := new(encoder)
	n := testing.AllocsPerRun(2, func() {
		*e = encoder{in: jsonx.Scanner{Text: text}, scalars: e.scalars[:0], open: e.open[:0], closed: e.closed[:0]}
		e.fields(Named("core.v1.Pod"))
	})
	if n > 0 || e.err != nil {
		t.Errorf("%v allocations, and the error %v", n, e.err)
	}
}

func TestEncodingRefusesTextThatIsCutShort(t *testing.T) {
	for name, sample := range map[string]string{"core.v1.Pod": samplePod, "apiextensions.v1.CustomResourceDefinition": everyUnion} {
		text := jsonx.Append(nil, parse(sample))
		for n := range len(text) {
			if _, err := Named(name).AppendProto(nil, text[:n]); err == nil {
				t.Errorf("%s is encoded", text[:n])
			}
		}
	}
}

func BenchmarkCodec(b *testing.B) {
	c, pod := Of("v1", "Pod"), parse(samplePod)
	must(c.Normalize(pod))
	wire, text := must(c.AppendProto(nil, pod)), jsonx.Append(nil, pod)
	for name, run := range map[string]func(){
		"Normalize":   func() { must(c.Normalize(pod)) },
		"DecodeProto": func() { must(c.DecodeProto(wire)) },
		"AppendProto": func() { wire = must(TypeOf(c).AppendProto(wire[:0], text)) },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				run()
			}
		})
	}
}

func TestNormalizeConvertsOtherGoTypes(t *testing.T) {
	got := map[string]any{
		"metadata": map[string]any{"labels": map[string]string{"a": "b"}, "finalizers": []string{"f"}},
		"spec": map[string]any{
			"priority": 3, "securityContext": map[string]any(nil), "hostname": new("h"), "subdomain": (*string)(nil),
			"containers": []map[string]any{{"name": "c", "resources": map[string]any{"limits": map[string]any{"cpu": int32(2)}}}},
		},
	}
	want := parse(`{"metadata":{"labels":{"a":"b"},"finalizers":["f"]},"status":{},
		"spec":{"priority":3,"securityContext":{},"hostname":"h","containers":[{"name":"c","resources":{"limits":{"cpu":"2"}}}]}}`)
	if _, err := Of("v1", "Pod").Normalize(got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, %v\nwant %#v", got, err, want)
	}

	loop := map[string]any{}
	loop["not"] = loop
	for name, schema := range map[string]map[string]any{"a channel": {"default": []any{make(chan int)}}, "NaN": {"maximum": math.NaN()}, "a loop": loop} {
		if _, err := Of("apiextensions.k8s.io/v1", "JSONSchemaProps").Normalize(schema); err == nil {
			t.Errorf("%s was taken for JSON", name)
		}
	}
}
