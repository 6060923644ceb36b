package objectmeta

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/api/validation/path"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilvalidation "k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// go.mod's apimachinery is the reference's, so it serves these tests as a second opinion.

func TestNamesAgreeWithLibrary(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	pieces := []string{"a", "z", "0", "-", ".", "_", "A", "/", "%", "é", strings.Repeat("b", 62), strings.Repeat("c", 250)}
	for range 3000 {
		s, prefix := "", r.IntN(2) == 0
		for range r.IntN(5) {
			s += pieces[r.IntN(len(pieces))]
		}
		for rule, pair := range map[string][2][]string{
			"Subdomain":     {Subdomain(s, prefix), validation.NameIsDNSSubdomain(s, prefix)},
			"DNSLabel":      {DNSLabel(s, prefix), validation.NameIsDNSLabel(s, prefix)},
			"DNS1035Label":  {DNS1035Label(s, prefix), validation.NameIsDNS1035Label(s, prefix)},
			"PathSegment":   {PathSegment(s, prefix), path.ValidatePathSegmentName(s, prefix)},
			"QualifiedName": {QualifiedName(s), utilvalidation.IsQualifiedName(s)},
			"LabelValue":    {LabelValue(s), utilvalidation.IsValidLabelValue(s)},
		} {
			if !slices.Equal(pair[0], pair[1]) {
				t.Fatalf("%s(%q, %v) = %q, want %q", rule, s, prefix, pair[0], pair[1])
			}
		}
	}
}

func randomMeta(r *rand.Rand) map[string]any {
	const owner = `{"apiVersion":"v1","kind":"Event","name":"n","uid":"u","controller":true}`
	members := []string{
		`"name":"a"`, `"name":"B"`, `"name":""`, `"name":7`, `"generateName":"x-"`, `"generateName":"_"`, `"namespace":"n"`, `"namespace":"a.b"`,
		`"uid":"u"`, `"resourceVersion":"1"`, `"generation":0`, `"generation":2.0`, `"generation":-1`, `"junk":1`,
		`"creationTimestamp":null`, `"creationTimestamp":"2020-01-02T03:04:05Z"`, `"deletionTimestamp":"2020-01-02T03:04:05+01:00"`,
		`"deletionTimestamp":"soon"`, `"deletionGracePeriodSeconds":0`, `"labels":{}`, `"labels":{"a":null}`, `"labels":{"a b":"-"}`,
		`"annotations":{"A.b/c":"","/":""}`, `"finalizers":["orphan","foregroundDeletion",""]`, `"finalizers":["a/b"]`, `"finalizers":[]`,
		`"ownerReferences":[` + owner + `,` + owner + `]`, `"ownerReferences":[{"uid":"u","x":1}]`, `"ownerReferences":[null]`,
		`"managedFields":[{}]`, `"managedFields":[{"manager":"a\n","operation":"Apply","fieldsType":"x","fieldsV1":{"f:a":{}}}]`,
	}
	picked := make([]string, r.IntN(5))
	for i := range picked {
		picked[i] = members[r.IntN(len(members))]
	}
	meta, _ := jsonx.DecodeObject([]byte("{" + strings.Join(picked, ",") + "}"))
	return meta
}

func TestCoerceIsARoundTrip(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 2000 {
		meta := randomMeta(r)
		want, wantUnknown, wantErr := roundTrip(meta)
		if wantErr != nil {
			want = meta
		}
		object := map[string]any{"metadata": jsonx.Clone(meta)}
		unknown, err := Coerce(object)
		if !reflect.DeepEqual(object["metadata"], want) || !slices.Equal(unknown, wantUnknown) || fmt.Sprint(err) != fmt.Sprint(wantErr) {
			t.Fatalf("Coerce(%v) = %v, %q, %v, want %v, %q, %v", meta, object["metadata"], unknown, err, want, wantUnknown, wantErr)
		}
	}
}

func TestSalvage(t *testing.T) {
	object := map[string]any{"metadata": map[string]any{"name": "a", "labels": "text", "junk": true}}
	Salvage(object)
	if got, want := string(jsonx.Append(nil, object)), `{"metadata":{"name":"a"}}`; got != want {
		t.Errorf("Salvage left %s, want %s", got, want)
	}
}

func TestValidateAgreesWithLibrary(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	next := func() (map[string]any, *metav1.ObjectMeta) {
		meta, _, _ := roundTrip(randomMeta(r))
		var typed metav1.ObjectMeta
		if err := json.Unmarshal(jsonx.Append(nil, meta), &typed); err != nil {
			t.Fatal(err)
		}
		return meta, &typed
	}
	at := field.NewPath("metadata")
	for range 1000 {
		meta, typed := next()
		old, typedOld := next()
		namespaced := r.IntN(2) == 0
		got := texts(Validate(meta, namespaced, Subdomain, at), ValidateUpdate(meta, old, at))
		want := texts(validation.ValidateObjectMeta(typed, namespaced, validation.NameIsDNSSubdomain, at), validation.ValidateObjectMetaUpdate(typed, typedOld, at))
		if !slices.Equal(got, want) {
			t.Fatalf("%v after %v:\n got %q\nwant %q", meta, old, got, want)
		}
	}
}

func texts(lists ...field.ErrorList) []string {
	var out []string
	for _, err := range slices.Concat(lists...) {
		out = append(out, err.Error())
	}
	slices.Sort(out)
	return out
}
