package gotype

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/manifest"
	"github.com/coracle-k8s/coracle/schema"
)

type port struct {
	Name   string `json:"name"`
	Number uint16 `json:"number,omitempty"`
}

type embedded struct {
	Note string `json:"note,omitempty"`
}

type sample struct {
	embedded
	On       bool               `json:"on"`
	Small    int8               `json:"small,omitempty"`
	Ratio    float32            `json:"ratio,omitempty"`
	Limit    *int64             `json:"limit,omitempty"`
	Ports    []port             `json:"ports,omitempty"`
	ByName   map[string]port    `json:"byName,omitempty"`
	Probe    *port              `json:"probe,omitempty"`
	Main     port               `json:"main,omitzero"`
	Bytes    []byte             `json:"bytes,omitempty"`
	Address  netip.Addr         `json:"address,omitzero"`
	IP       net.IP             `json:"ip,omitempty"`
	At       metav1.Time        `json:"at,omitzero"`
	Every    metav1.Duration    `json:"every,omitzero"`
	Size     resource.Quantity  `json:"size,omitzero"`
	Target   intstr.IntOrString `json:"target,omitzero"`
	Anything any                `json:"anything,omitempty"`
	Skipped  chan int           `json:"-"`
}

func typeOf[T any](t *testing.T) *Type {
	t.Helper()
	described, err := Of(reflect.TypeFor[T]())
	if err != nil {
		t.Fatal(err)
	}
	return described
}

func parse(t *testing.T, text string) map[string]any {
	t.Helper()
	value, err := manifest.DecodeYAML([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return value.(map[string]any)
}

func randomSample(r *rand.Rand) (s sample) {
	word := func() string { return []string{"", "a", "b", "é\"<"}[r.IntN(4)] }
	onePort := func() port { return port{word(), uint16(r.IntN(3))} }
	for range r.IntN(12) {
		[]func(){
			func() { s.Note, s.On = word(), true },
			func() { s.Small, s.Ratio = int8(r.Int()), r.Float32() },
			func() { s.Limit = new(r.Int64N(2) * r.Int64()) },
			func() { s.Ports = append(s.Ports, onePort(), onePort()) },
			func() { s.ByName = map[string]port{word(): onePort(), word(): onePort()} },
			func() { s.Probe, s.Main = new(onePort()), onePort() },
			func() { s.Bytes, s.IP = []byte(word()), net.IPv6loopback },
			func() { s.Address = netip.AddrFrom4([4]byte{192, 0, 2, byte(r.Int())}) },
			func() { s.At, s.Every.Duration = metav1.Unix(r.Int64N(1e9), 0), time.Duration(r.Int64()) },
			func() {
				s.Size, s.Target = *resource.NewQuantity(r.Int64N(4096), resource.BinarySI), intstr.Parse(word())
			},
			func() { s.Anything = map[string]any{word(): []any{int64(1), true}} },
		}[r.IntN(11)]()
	}
	return s
}

func TestAgreesWithTheLibrary(t *testing.T) {
	described, r := typeOf[sample](t), rand.New(rand.NewPCG(1, 2))
	root, _, err := described.Schema()
	if err != nil || root.Check(nil) != nil {
		t.Fatalf("the schema: %v %v", err, root.Check(nil))
	}
	byLibrary := func(s any) map[string]any {
		text, _ := json.Marshal(s)
		object, _ := jsonx.DecodeObject(text)
		return object
	}
	for range 500 {
		first, second := randomSample(r), randomSample(r)
		want := byLibrary(&first)
		object, err := described.Encode(reflect.ValueOf(first))
		if err != nil || !jsonx.Equal(object, want) {
			t.Fatalf("encoded %v (%v), want %v", object, err, want)
		}
		if unknown, _ := root.Prune(object); unknown != nil || root.Validate(nil, object) != nil {
			t.Fatalf("the schema drops %v of %v, and says %v", unknown, want, root.Validate(nil, object))
		}
		before, errs := described.Decode(object)
		if got := byLibrary(before.Interface()); errs != nil || !jsonx.Equal(got, want) {
			t.Fatalf("decoded %v (%v), want %v", got, errs, want)
		}
		object["unknown"], want = true, byLibrary(&second)
		want["unknown"] = true
		err = described.Apply(Edit{Before: before, After: reflect.ValueOf(second), Fill: true}, object)
		if after, _ := described.Decode(object); err != nil || object["unknown"] != true || Lost(nil, want, object) != nil || !jsonx.Equal(byLibrary(after.Interface()), byLibrary(&second)) {
			t.Fatalf("editing %v gave %v (%v), want %v", byLibrary(&first), object, err, want)
		}
	}
}

func TestEditWritesOnlyTheChange(t *testing.T) {
	described := typeOf[sample](t)
	for _, tc := range []struct {
		name, in string
		change   func(s *sample)
		want     string
	}{
		{"spelling and absence stay", `{every: 60s, size: 1024Mi, x: 1}`, func(s *sample) { s.Note = s.Size.String() }, `{every: 60s, size: 1024Mi, x: 1, note: 1Gi}`},
		{"a struct that becomes zero keeps the rest", `{main: {number: 1, x: 1}}`, func(s *sample) { s.Main = port{} }, `{main: {x: 1}}`},
		{"with no rest it goes", `{main: {number: 1}}`, func(s *sample) { s.Main = port{} }, `{}`},
		{"a nil pointer removes all", `{probe: {name: a, x: 1}}`, func(s *sample) { s.Probe = nil }, `{}`},
		{"a map's values", `{byName: {a: {x: 1}, b: {x: 2}}}`, func(s *sample) { s.ByName = map[string]port{"b": {Number: 1}} }, `{byName: {b: {number: 1, x: 2}}}`},
		{"items move", `{ports: [{name: a, x: 1}, {name: b, x: 2}]}`, func(s *sample) { s.Ports = []port{s.Ports[1], {Name: "c"}, s.Ports[0]} },
			`{ports: [{name: b, x: 2}, {name: c}, {name: a, x: 1}]}`},
		{"an item moves and changes", `{ports: [{name: a, x: 1}, {name: b, x: 2}]}`, func(s *sample) { s.Ports = []port{{"b", 8}} }, `{ports: [{name: b, number: 8, x: 2}]}`},
		{"an item changes in its place", `{ports: [{name: a, x: 1}]}`, func(s *sample) { s.Ports[0].Name = "b" }, `{ports: [{name: b, x: 1}]}`},
		{"a new item inherits nothing", `{ports: [{name: a, x: 1}, {name: b, x: 2}]}`, func(s *sample) { s.Ports = []port{s.Ports[1], {Name: "c"}} },
			`{ports: [{name: b, x: 2}, {name: c}]}`},
	} {
		object := parse(t, tc.in)
		before, _ := described.Decode(object)
		after, _ := described.Decode(object)
		tc.change(after.Addr().Interface().(*sample))
		if err := described.Apply(Edit{Before: before, After: after}, object); err != nil || !jsonx.Equal(object, parse(t, tc.want)) {
			t.Errorf("%s: got %v (%v), want %s", tc.name, object, err, tc.want)
		}
	}
}

func TestDecodeNamesTheField(t *testing.T) {
	_, errs := typeOf[sample](t).Decode(parse(t, `{small: 200, ports: [{}, {number: -1}], byName: {a: {name: 1}}, address: nowhere, size: "1e-2000000000", ratio: 1.0e+300}`))
	var fields []string
	for _, err := range errs {
		fields = append(fields, err.Field)
	}
	if got, want := strings.Join(fields, " "), "address byName[a].name ports[1].number ratio size small"; got != want {
		t.Errorf("got %s, want %s: %v", got, want, errs)
	}
}

func TestDecodeOfTextMapsAndEmptyLists(t *testing.T) {
	type tagged struct {
		Tags  map[string]string `json:"tags"`
		Hosts []string          `json:"hosts"`
	}
	value, errs := typeOf[tagged](t).Decode(parse(t, `{tags: {a: b, c: 1}, hosts: []}`))
	want := tagged{Tags: map[string]string{"a": "b", "c": ""}, Hosts: []string{}}
	if len(errs) != 1 || errs[0].Field != "tags[c]" || !reflect.DeepEqual(value.Interface(), want) {
		t.Errorf("got %#v (%v)", value, errs)
	}
}

func TestSchemaFromTags(t *testing.T) {
	root, columns, err := typeOf[struct {
		metav1.TypeMeta   `json:",inline"`
		metav1.ObjectMeta `json:"metadata"`
		Spec              struct {
			Hosts []string `json:"hosts" schema:"minItems: 1, items: {pattern: '^[a-z]{1,3}\\.$'}"`
			TTL   int32    `json:"ttl" schema:"default: 0" doc:"Seconds, at most." column:"TTL"`
		} `json:"spec"`
		Status struct {
			Since *metav1.Time `json:"since"`
		} `json:"status"`
	}](t).Schema()
	want := parse(t, `{type: object, required: [spec], properties: {
		spec: {type: object, required: [hosts], properties: {
			hosts: {type: array, minItems: 1, items: {type: string, pattern: '^[a-z]{1,3}\.$'}},
			ttl: {type: integer, format: int32, default: 0, description: 'Seconds, at most.'}}},
		status: {type: object, properties: {since: {type: string, format: date-time}}}}}`)
	if err != nil || !jsonx.Equal(root.Value(), want) {
		t.Errorf("got %v (%v), want %v", root.Value(), err, want)
	}
	if len(columns) != 1 || columns[0].Path != ".spec.ttl" || columns[0].Type != "integer" {
		t.Errorf("got the columns %+v", columns)
	}
}

func TestTypesOfKubernetesFit(t *testing.T) {
	root, _, err := typeOf[struct {
		Template   corev1.PodTemplateSpec `json:"template"`
		Conditions []metav1.Condition     `json:"conditions"`
	}](t).Schema()
	if err != nil || root.Check(nil) != nil || root.Properties["conditions"].ListType != "map" {
		t.Errorf("got %v, %v", err, root.Check(nil))
	}
}

type tree struct {
	Children []tree `json:"children"`
}

type writeOnly int

func (writeOnly) MarshalText() ([]byte, error) { return nil, nil }

func TestRefusalsNameTheField(t *testing.T) {
	for _, tc := range []struct {
		goType    reflect.Type
		tag, want string
	}{
		{reflect.TypeFor[chan int](), `json:"f"`, ".F has the type chan int: JSON cannot hold it"},
		{reflect.TypeFor[[]fmt.Stringer](), `json:"f"`, ".F has the type fmt.Stringer"},
		{reflect.TypeFor[map[int]string](), `json:"f"`, "keys must be strings"},
		{reflect.TypeFor[[4]int](), `json:"f"`, "use a slice"},
		{reflect.TypeFor[writeOnly](), `json:"f"`, "none to unmarshal it"},
		{reflect.TypeFor[tree](), `json:"f"`, ".F.Children: the type gotype.tree contains itself"},
		{reflect.TypeFor[int](), ``, ".F needs a name"},
		{reflect.TypeFor[int](), `json:"other"`, `.F has the name "other" in JSON, and so has Other`},
		{reflect.TypeFor[int](), `json:"f,string"`, "option string"},
		{reflect.TypeFor[int](), `json:"f" schema:"minimun: 1"`, ".F: its schema tag: minimun is no keyword"},
		{reflect.TypeFor[int](), `json:"f" schema:"minimum=1"`, "minimum=1 is no keyword"},
		{reflect.TypeFor[int](), `json:"f" schema:"minimum: one"`, ".F: its schema tag: schema: minimum"},
		{reflect.TypeFor[int](), `json:"f" schema:"type: string"`, ".F has the type int, and the schema says string"},
		{reflect.TypeFor[string](), `json:"f" schema:"pattern: \d"`, "write a backslash twice"},
		{reflect.TypeFor[[]struct {
			G int `json:"g" column:"G"`
		}](), `json:"f"`, ".F.G: it is within a list"},
	} {
		described, err := Of(reflect.StructOf([]reflect.StructField{
			{Name: "Other", Type: reflect.TypeFor[int](), Tag: `json:"other"`}, {Name: "F", Type: tc.goType, Tag: reflect.StructTag(tc.tag)},
		}))
		if err == nil {
			_, _, err = described.Schema()
		}
		if err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%s `%s`: got %v, want %q", tc.goType, tc.tag, err, tc.want)
		}
	}
}

func TestCheckAgainstASchema(t *testing.T) {
	for _, tc := range []struct {
		properties string
		whole      bool
		want       string
	}{
		{`name: {type: string}, number: {type: integer}, more: {type: string}`, false, "<nil>"},
		{`name: {type: string}, number: {type: integer}, more: {type: string}`, true, "port lacks the schema's field more, which a conversion would lose"},
		{`name: {type: string}`, false, "port.Number is not in the schema"},
		{`name: {type: string}, number: {type: number}`, false, "port.Number has the type uint16, and the schema says number"},
	} {
		root, _ := schema.Parse([]byte("{type: object, properties: {" + tc.properties + "}}"))
		if got := fmt.Sprint(typeOf[port](t).Check(root, tc.whole)); got != tc.want {
			t.Errorf("%s: got %s, want %s", tc.properties, got, tc.want)
		}
	}
}

func TestCopyTakesWhatIsAlike(t *testing.T) {
	type label string
	type item struct {
		Name   label  `json:"name"`
		Number string `json:"number,omitempty"`
	}
	type other struct {
		Ports  []item         `json:"ports"`
		ByName map[label]item `json:"byName"`
		Probe  *item          `json:"probe"`
		Note   []string       `json:"note"`
	}
	source := sample{embedded: embedded{"n"}, Ports: []port{{"a", 1}}, ByName: map[string]port{"k": {"b", 2}}, Probe: &port{"c", 3}}
	got := typeOf[other](t).Copy(typeOf[sample](t), reflect.ValueOf(source)).Interface()
	if want := (other{Ports: []item{{Name: "a"}}, ByName: map[label]item{"k": {Name: "b"}}, Probe: &item{Name: "c"}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
