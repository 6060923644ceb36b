package codec

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
)

type message interface {
	Marshal() ([]byte, error)
	Unmarshal([]byte) error
}

// A filler makes random values of Go types. It sets each field with the probability density.
type filler struct {
	*rand.Rand
	density float64
}

func pick[T any](f filler, values ...T) T { return values[f.IntN(len(values))] }

func (f filler) fill(v reflect.Value) {
	switch p := v.Addr().Interface().(type) {
	case *metav1.TypeMeta:
	case *metav1.Time:
		p.Time = time.Unix(f.Int64N(1<<32), 0)
	case *metav1.MicroTime:
		p.Time = time.UnixMicro(f.Int64N(1 << 52))
	case *resource.Quantity:
		*p = resource.MustParse(pick(f, "0", "0.5", "1024Mi", "1e3", "-7"))
	case *intstr.IntOrString:
		*p = intstr.Parse(pick(f, "0", "-80", "http", ""))
	case *runtime.RawExtension:
		p.Raw = []byte(`{"a":[1,null]}`)
	case *metav1.FieldsV1:
		p.Raw = []byte(`{"f:a":{}}`)
	default:
		f.fillKind(v)
	}
}

func (f filler) fillKind(v reflect.Value) {
	switch t := v.Type(); v.Kind() {
	case reflect.String:
		v.SetString(pick(f, "", "a", "ü<\n", strings.Repeat("x", 200)))
	case reflect.Bool:
		v.SetBool(pick(f, true, false))
	case reflect.Int32, reflect.Int64:
		v.SetInt(pick[int64](f, 0, 1, -1, 1<<(t.Bits()-1)-1))
	case reflect.Uint8:
		v.SetUint(f.Uint64N(256))
	case reflect.Pointer:
		v.Set(reflect.New(t.Elem()))
		f.fill(v.Elem())
	case reflect.Slice:
		n := pick(f, 0, 1, 1, 2)
		v.Set(reflect.MakeSlice(t, n, n))
		for i := range n {
			f.fill(v.Index(i))
		}
	case reflect.Map:
		v.Set(reflect.MakeMap(t))
		for range f.IntN(3) {
			key, value := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
			f.fill(key)
			f.fill(value)
			v.SetMapIndex(key, value)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if t.Field(i).IsExported() && f.Float64() < f.density {
				f.fill(v.Field(i))
			}
		}
	}
}

// eachValue calls check with random values of every root type, from empty to full.
func eachValue(t *testing.T, check func(t *testing.T, c *codec, value message, f filler)) {
	for i, root := range goTypes() {
		goType := reflect.TypeOf(root).Elem()
		path := strings.Split(goType.PkgPath(), "/")
		c := &codec{table: For(release.All()[0]), apiVersion: strings.Join(path[len(path)-2:], "/"), name: goType.Name()}
		t.Run(c.apiVersion+"/"+c.name, func(t *testing.T) {
			for seed, density := range []float64{0, 0.4, 0.7, 0.9, 1} {
				value, f := reflect.New(goType), filler{rand.New(rand.NewPCG(uint64(i), uint64(seed))), density}
				f.fill(value.Elem())
				check(t, c, value.Interface().(message), f)
			}
		})
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func toObject(value any) map[string]any { return must(jsonx.DecodeObject(must(json.Marshal(value)))) }

func fresh(like message) message {
	return reflect.New(reflect.TypeOf(like).Elem()).Interface().(message)
}

func unmarshal(t *testing.T, like message, data []byte) message {
	t.Helper()
	value := fresh(like)
	if err := value.Unmarshal(data); err != nil {
		t.Fatal(err)
	}
	return value
}

// difference names the first place where got is neither want nor, for a zero there, the field's default.
func difference(t *Type, got, want any) string {
	gotMap, isMap := got.(map[string]any)
	wantMap, _ := want.(map[string]any)
	gotList, _ := got.([]any)
	wantList, _ := want.([]any)
	switch {
	case t.Form == Struct && isMap && wantMap != nil:
		for _, f := range t.Fields() {
			g, has := gotMap[f.Name]
			w, wanted := wantMap[f.Name]
			if f.defaulted() && isZero(w) && g == f.Default {
				continue
			}
			if d := difference(f.Type, g, w); d != "" || has != wanted {
				return fmt.Sprintf(".%s%s (present: %t, want %t)", f.Name, d, has, wanted)
			}
		}
	case t.Form == List && len(gotList) == len(wantList) && len(gotList) > 0:
		for i := range gotList {
			if d := difference(t.Elem, gotList[i], wantList[i]); d != "" {
				return fmt.Sprintf("[%d]%s", i, d)
			}
		}
	case !jsonx.Equal(got, want):
		return fmt.Sprintf(" is %#v, want %#v", got, want)
	}
	return ""
}

func TestCodecAgreesWithGoTypes(t *testing.T) {
	eachValue(t, func(t *testing.T, c *codec, value message, _ filler) {
		wire := must(value.Marshal())
		want := toObject(unmarshal(t, value, wire))
		compare := func(way string, got map[string]any) {
			if unknown, err := c.Normalize(got); err != nil || len(unknown) > 0 {
				t.Fatalf("%s: Normalize = %v, %v", way, unknown, err)
			}
			if d := difference(TypeOf(c), got, want); d != "" {
				t.Fatalf("%s: %s", way, d)
			}
		}
		compare("from JSON", toObject(value))
		compare("from protobuf", must(c.DecodeProto(wire)))
		ours := must(c.AppendProto([]byte("kept"), want))
		if got := toObject(unmarshal(t, value, ours[4:])); string(ours[:4]) != "kept" || !jsonx.Equal(got, want) {
			t.Fatalf("to protobuf: %s", difference(TypeOf(c), got, want))
		}
	})
}

// damage replaces one value inside v, chosen by a random walk.
func damage(f filler, v any) any {
	switch v := v.(type) {
	case map[string]any:
		if len(v) > 0 && f.IntN(8) > 0 {
			key := pick(f, slices.Sorted(maps.Keys(v))...)
			v[key] = damage(f, v[key])
			return v
		}
	case []any:
		if len(v) > 0 && f.IntN(8) > 0 {
			v[0] = damage(f, v[0])
			return v
		}
	}
	return pick[any](f, "x", true, int64(1)<<40, 1.5, []any{"x"}, map[string]any{"x": true}, nil)
}

func TestErrorsAgreeWithGoTypes(t *testing.T) {
	eachValue(t, func(t *testing.T, c *codec, value message, f filler) {
		whole := toObject(value)
		for range 3 {
			object, ok := damage(f, jsonx.Clone(whole)).(map[string]any)
			if !ok {
				continue
			}
			want := utiljson.Unmarshal(jsonx.Append(nil, object), fresh(value))
			if _, got := c.Normalize(object); fmt.Sprint(got) != fmt.Sprint(want) {
				t.Errorf("Normalize = %v\nwant %v", got, want)
			}
		}
	})
}
