package typed_test

import (
	"reflect"
	"strconv"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensionsv1beta1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1beta1"
	apiregistrationv1 "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1"

	"github.com/coracle-k8s/coracle/internal/object/codec"
)

// The shapes of these kinds are written by hand, because their Go types are in server modules.
func TestDeclaredShapesMatchGoTypes(t *testing.T) {
	seen := map[reflect.Type]bool{}
	compare(t, seen, codec.Named("apiextensions.v1.CustomResourceDefinitionList"), reflect.TypeFor[apiextensionsv1.CustomResourceDefinitionList]())
	compare(t, seen, codec.Named("apiextensions.v1beta1.CustomResourceDefinitionList"), reflect.TypeFor[apiextensionsv1beta1.CustomResourceDefinitionList]())
	compare(t, seen, codec.Named("apiregistration.v1.APIServiceList"), reflect.TypeFor[apiregistrationv1.APIServiceList]())
}

func compare(t *testing.T, seen map[reflect.Type]bool, ours *codec.Type, theirs reflect.Type) {
	for ours.Elem != nil {
		ours, theirs = ours.Elem, theirs.Elem()
	}
	if ours.Form != codec.Struct || seen[theirs] || strings.HasPrefix(ours.Name, "meta.") {
		return
	}
	seen[theirs] = true
	fields := map[string]*codec.Field{}
	for _, f := range ours.Fields() {
		fields[f.Name] = f
	}
	for goField := range theirs.Fields() {
		name, options, _ := strings.Cut(goField.Tag.Get("json"), ",")
		f := fields[name]
		if name == "" || name == "observedGeneration" && strings.Contains(ours.Name, "v1beta1") { // TypeMeta, and a field that v1beta1 was never served with
			continue
		}
		if f == nil {
			t.Errorf("%s lacks %s", ours.Name, name)
			continue
		}
		goType, pointer := goField.Type, goField.Type.Kind() == reflect.Pointer
		if pointer {
			goType = goType.Elem()
		}
		number := strings.Split(goField.Tag.Get("protobuf"), ",")[1]
		if f.Pointer != pointer || f.OmitEmpty != strings.Contains(options, "omitempty") || strconv.FormatUint(f.Number, 10) != number {
			t.Errorf("%s.%s is %+v, want %s `%s`", ours.Name, name, f, goField.Type, goField.Tag)
		}
		compare(t, seen, f.Type, goType)
	}
}
