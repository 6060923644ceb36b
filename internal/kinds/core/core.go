// Package core declares the kinds that every server has: Namespace, ConfigMap, Secret, ServiceAccount, Event and Lease.
package core

import (
	"context"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
	"github.com/coracle-k8s/coracle/internal/object/codec"
)

// Kinds returns the declarations. It is cheap.
func Kinds() []kind.Kind {
	return []kind.Kind{namespaces(), configMaps(), secrets(), serviceAccounts(), coreEvents(), events(), leases()}
}

// v1 completes the only version of a built-in kind.
func v1(apiVersion, name string, v kind.Version) []kind.Version {
	v.Name, v.Codec, v.Schema = "v1", codec.Of(apiVersion, name), codec.Schema(apiVersion, name)
	return []kind.Version{v}
}

func textColumn(name, description string, path ...string) kind.Column {
	return kind.Column{Name: name, Description: description, Value: func(o kind.Object) any { return jsonx.String(o, path...) }}
}

// repeatMetadataErrors checks an update's metadata as a creation's. The server has done
// so already, but for some kinds the reference does it again, and lists each error again.
func repeatMetadataErrors(_ context.Context, r *kind.Request) field.ErrorList {
	if r.OldObject == nil {
		return nil
	}
	meta, path := jsonx.Map(r.Object, "metadata"), field.NewPath("metadata")
	return append(objectmeta.Validate(meta, true, objectmeta.Subdomain, path), objectmeta.FinalizerDomains(meta, path)...)
}

func invalid(path *field.Path, value any, messages []string) field.ErrorList {
	var errs field.ErrorList
	for _, message := range messages {
		errs = append(errs, field.Invalid(path, value, message))
	}
	return errs
}
