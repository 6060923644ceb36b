package pods

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

func binding() kind.Kind {
	return declare.Kind(kind.Kind{Name: "Binding", Plural: "bindings", Namespaced: true}, kind.Version{}, declare.Rules{})
}

// bindings is the older way to bind a pod, which the Binding's own name picks.
func bindings() kind.Kind {
	k := binding()
	k.Review = func(ctx context.Context, r *kind.Request) (err error) {
		jsonx.Delete(r.Object, "metadata", "uid") // that of a new object is not the client's to give
		r.Object, err = bind(ctx, r)
		return err
	}
	return k
}

func bindNamed(ctx context.Context, r *kind.Request) (kind.Object, error) {
	if jsonx.String(r.Object, "metadata", "name") != r.Name {
		return nil, apierrors.NewBadRequest("name in URL does not match name in Binding object")
	}
	return bind(ctx, r)
}

func bind(ctx context.Context, r *kind.Request) (kind.Object, error) {
	report := rule.Report{Release: r.Release}
	b := rule.Root(r.Object, &report)
	b.At("target", "kind").OneOf("Node", "<empty>")
	if name := b.At("target", "name"); name.Need() && b.Since(35) && b.Clean() {
		name.Match(rule.Subdomain)
	}
	if len(report.Errors) > 0 {
		return nil, report.Errors.ToAggregate() // a 500, as on the reference
	}
	ref := admission.Ref{Resource: "pods", Namespace: r.Namespace, Name: b.At("metadata", "name").Str()}
	if ref.Name == "" {
		return nil, apierrors.NewBadRequest("Name parameter required.")
	}
	if problems := rule.PathSegment(ref.Name); len(problems) > 0 {
		return nil, apierrors.NewBadRequest(fmt.Sprintf("Name parameter invalid: %q: %s", ref.Name, strings.Join(problems, ";")))
	}
	return created(), update(ctx, r, ref, func(pod kind.Object) error {
		if err := bindable(rule.Of(pod), b, r.DryRun); err != nil {
			return err
		}
		jsonx.Set(pod, b.At("target", "name").V, "spec", "nodeName")
		if annotations := b.At("metadata", "annotations"); annotations.Given() {
			maps.Copy(jsonx.Ensure(pod, "metadata", "annotations"), annotations.Map())
		}
		if labels := b.At("metadata", "labels"); labels.Given() && r.Release.Since(35) {
			maps.Copy(jsonx.Ensure(pod, "metadata", "labels"), labels.Map())
		}
		setCondition(pod, r.Now, kind.Object{"type": "PodScheduled", "status": "True"})
		return nil
	})
}

func bindable(pod, binding rule.Value, dryRun bool) error {
	name := pod.At("metadata", "name").Str()
	conflict := func(resource, format string, args ...any) error {
		return apierrors.NewConflict(schema.GroupResource{Resource: resource}, name, fmt.Errorf(format, args...))
	}
	key := "/pods/" + pod.At("metadata", "namespace").Str() + "/" + name
	if !dryRun {
		key = "/registry" + key
	}
	for _, p := range [][2]string{{"uid", "UID"}, {"resourceVersion", "ResourceVersion"}} {
		if wanted, actual := binding.At("metadata", p[0]), pod.At("metadata", p[0]); wanted.Given() && !wanted.Equal(actual) {
			return conflict("pods", "StorageError: invalid object, Code: 4, Key: %s, ResourceVersion: 0, AdditionalErrorMsg: "+
				"Precondition failed: %s in precondition: %s, %[2]s in object meta: %[4]s", key, p[1], wanted, actual)
		}
	}
	switch spec := pod.At("spec"); {
	case pod.At("metadata").Has("deletionTimestamp"):
		return conflict("pods/binding", "pod %s is being deleted, cannot be assigned to a host", name)
	case spec.Has("nodeName"):
		return conflict("pods/binding", "pod %s is already assigned to node %q", name, spec.At("nodeName"))
	case spec.Has("schedulingGates"):
		return conflict("pods/binding", "pod %s has non-empty .spec.schedulingGates", name)
	}
	return nil
}

// update changes an object on behalf of a request. A dry run only tries the change.
func update(ctx context.Context, r *kind.Request, ref admission.Ref, change func(kind.Object) error) error {
	tried := errors.New("dry run")
	_, err := engine.Behind(r.Direct).Edit(ctx, ref, func(object kind.Object) error {
		if err := change(object); err != nil || !r.DryRun {
			return err
		}
		return tried
	})
	if errors.Is(err, tried) {
		return nil
	}
	return err
}

func created() kind.Object {
	return kind.Object{"apiVersion": "v1", "kind": "Status", "metadata": kind.Object{}, "status": "Success", "code": int64(http.StatusCreated)}
}
