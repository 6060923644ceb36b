package objectmeta

import (
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// PinDeletion checks the preconditions of deleting an object that takes others with it, a namespace or a
// definition, and adds its UID to them. The reference does so for these two kinds, in words of their own.
func PinDeletion(resource schema.GroupResource, meta map[string]any, options *metav1.DeleteOptions) error {
	failed := func(what, wanted, actual string) error {
		return apierrors.NewConflict(resource, jsonx.String(meta, "name"),
			errors.New("Precondition failed: "+what+" in precondition: "+wanted+", "+what+" in object meta: "+actual))
	}
	if options.Preconditions == nil {
		options.Preconditions = &metav1.Preconditions{}
	}
	p, uid, version := options.Preconditions, jsonx.String(meta, "uid"), jsonx.String(meta, "resourceVersion")
	switch {
	case p.UID != nil && string(*p.UID) != uid:
		return failed("UID", string(*p.UID), uid)
	case p.ResourceVersion != nil && *p.ResourceVersion != version:
		return failed("ResourceVersion", *p.ResourceVersion, version)
	}
	p.UID = new(types.UID(uid))
	return nil
}
