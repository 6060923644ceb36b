package engine

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/engine/status"
	"github.com/coracle-k8s/coracle/internal/object/declare"
)

// noReplicas stands in for the replicas of an object that has none, while a write may still set them.
const noReplicas int64 = math.MinInt32

var scaleView = sync.OnceValue(func() *registry.View {
	replicas := func(name, part string) kind.Column {
		return kind.Column{Name: name, Type: "integer", Description: "The replicas in the " + part + ".", Value: func(o kind.Object) any {
			n, _ := jsonx.Int(o, part, "replicas")
			return n
		}}
	}
	return registry.Detached(new(declare.Kind(kind.Kind{Group: "autoscaling", Name: "Scale"}, kind.Version{
		Columns: []kind.Column{
			replicas("Desired", "spec"), replicas("Available", "status"),
			{Name: "Age", Type: "date", Description: "The time since the object was created.", Path: ".metadata.creationTimestamp"},
		},
	}, declare.Rules{})))
})

func splitPath(path string) []string { return strings.Split(strings.TrimPrefix(path, "."), ".") }

// scaleOf returns an object's Scale, and nil for nil.
func scaleOf(view *registry.View, object kind.Object, forWrite bool) (kind.Object, error) {
	if object == nil {
		return nil, nil
	}
	paths := view.Version.Scale
	wanted, found := jsonx.Int(object, splitPath(paths.SpecReplicasPath)...)
	if !found && !view.Resource.Traits.ValidatesScale {
		wanted = noReplicas
		if !forWrite {
			return nil, apierrors.NewInternalError(fmt.Errorf("the spec replicas field %q does not exist", paths.SpecReplicasPath))
		}
	}
	present, _ := jsonx.Int(object, splitPath(paths.StatusReplicasPath)...)
	selector, err := selectorText(jsonx.Get(object, splitPath(paths.SelectorPath)...))
	if err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	meta := kind.Object{}
	for _, name := range [...]string{"name", "namespace", "uid", "resourceVersion", "creationTimestamp"} {
		copyField(meta, metaOf(object), name)
	}
	scale := kind.Object{
		"apiVersion": "autoscaling/v1", "kind": "Scale", "metadata": meta,
		"spec": kind.Object{"replicas": wanted}, "status": kind.Object{"replicas": present, "selector": selector},
	}
	_, err = scaleView().Form.Prune(scale)
	return scale, err
}

// selectorText reads a selector's text, a LabelSelector or a map of labels.
func selectorText(value any) (string, error) {
	object, ok := value.(kind.Object)
	if !ok {
		text, _ := value.(string)
		return text, nil
	}
	if jsonx.Map(object, "matchLabels") == nil && jsonx.List(object, "matchExpressions") == nil {
		object = kind.Object{"matchLabels": object}
	}
	var selector metav1.LabelSelector
	if err := json.Unmarshal(jsonx.Append(nil, object), &selector); err != nil {
		return "", err
	}
	parsed, err := metav1.LabelSelectorAsSelector(&selector)
	if err != nil {
		return "", err
	}
	return parsed.String(), nil
}

// scaleParent turns the new Scale into the new object.
func (a *attempt) scaleParent() error {
	scale, path := a.admission.Object, a.view.Version.Scale.SpecReplicasPath
	replicas, _ := jsonx.Int(scale, "spec", "replicas")
	if a.view.Resource.Traits.ValidatesScale {
		errs := objectmeta.Validate(metaOf(scale), a.view.Resource.Namespaced, objectmeta.Subdomain, field.NewPath("metadata"))
		if replicas < 0 {
			errs = append(errs, field.Invalid(field.NewPath("spec", "replicas"), replicas, "must be greater than or equal to 0"))
		}
		if len(errs) > 0 {
			return status.Invalid(a.clientView.Resource.GroupKind(), a.Name, errs)
		}
		if uid := jsonx.String(scale, "metadata", "uid"); uid != "" && uid != a.stored.UID() { // only a patch gets this far with one
			return apierrors.NewConflict(schema.GroupResource{Group: a.view.Resource.Group, Resource: a.view.Resource.Plural + "/scale"}, a.Name,
				fmt.Errorf("Precondition failed: UID in precondition: %s, UID in object meta: %s", uid, a.stored.UID())) //nolint:staticcheck // the reference's words
		}
	} else if replicas == noReplicas {
		return apierrors.NewBadRequest(fmt.Sprintf("the spec replicas field %q cannot be empty", path))
	}
	a.object = jsonx.CloneObject(a.old)
	jsonx.Set(a.object, replicas, splitPath(path)...)
	meta := metaOf(a.object)
	copyField(meta, metaOf(scale), "resourceVersion")
	copyField(meta, metaOf(scale), "managedFields")
	delete(metaOf(scale), "managedFields")
	return nil
}

// scaleResult turns the Result that holds an object into the one that holds its Scale.
func scaleResult(parent *Result) (*Result, error) {
	object, err := registry.Decode(parent.Entry)
	if err == nil {
		object, err = scaleOf(parent.View, object, false)
	}
	if err != nil {
		return nil, err
	}
	return unstored(scaleView(), object, parent.Revision), nil
}
