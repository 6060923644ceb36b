package objectmeta

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

const (
	maxAnnotationBytes  = 256 << 10
	maxManagerBytes     = 128
	maxSubresourceBytes = 256
)

// Validate checks coerced metadata: names, labels, annotations, owners, finalizers, managedFields.
func Validate(meta map[string]any, namespaced bool, name NameRule, path *field.Path) field.ErrorList {
	r := report{path: path}
	if prefix := jsonx.String(meta, "generateName"); prefix != "" {
		r.invalid("generateName", prefix, name(prefix, true))
	}
	if s := jsonx.String(meta, "name"); s != "" {
		r.invalid("name", s, name(s, false))
	} else {
		r.add(field.Required(path.Child("name"), "name or generateName is required"))
	}
	switch namespace := jsonx.String(meta, "namespace"); {
	case namespaced && namespace == "":
		r.add(field.Required(path.Child("namespace"), ""))
	case namespaced:
		r.invalid("namespace", namespace, DNSLabel(namespace, false))
	case namespace != "":
		r.add(field.Forbidden(path.Child("namespace"), "not allowed on this type"))
	}
	if n, _ := jsonx.Int(meta, "generation"); n < 0 {
		r.add(field.Invalid(path.Child("generation"), n, "must be greater than or equal to 0"))
	}
	r.labels(jsonx.Map(meta, "labels"))
	r.annotations(jsonx.Map(meta, "annotations"))
	r.owners(jsonx.Maps(meta, "ownerReferences"))
	r.finalizers(jsonx.Strings(meta, "finalizers"))
	r.managedFields(jsonx.List(meta, "managedFields"))
	return r.errs
}

// ValidateUpdate is what the reference checks between old and new metadata: the immutable fields, new finalizers
// on a terminating object, resourceVersion, generation, and again labels, annotations, owners and managedFields.
func ValidateUpdate(meta, old map[string]any, path *field.Path) field.ErrorList {
	r := report{path: path}
	if old["deletionTimestamp"] != nil {
		added := sets.New(jsonx.Strings(meta, "finalizers")...).Delete(jsonx.Strings(old, "finalizers")...)
		if len(added) > 0 {
			r.add(field.Forbidden(path.Child("finalizers"),
				fmt.Sprintf("no new finalizers can be added if the object is being deleted, found new finalizers %#v", sets.List(added))))
		}
	}
	if jsonx.String(meta, "resourceVersion") == "" {
		r.add(field.Invalid(path.Child("resourceVersion"), "", "must be specified for an update"))
	}
	generation, _ := jsonx.Int(meta, "generation")
	if before, _ := jsonx.Int(old, "generation"); generation < before {
		r.add(field.Invalid(path.Child("generation"), generation, "must not be decremented"))
	}
	for _, key := range []string{"name", "namespace", "uid"} {
		if s := jsonx.String(meta, key); s != jsonx.String(old, key) {
			r.add(field.Invalid(path.Child(key), s, "field is immutable"))
		}
	}
	for _, key := range []string{"creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds"} {
		if !jsonx.Equal(meta[key], old[key]) {
			r.add(field.Invalid(path.Child(key), meta[key], "field is immutable"))
		}
	}
	r.labels(jsonx.Map(meta, "labels"))
	r.annotations(jsonx.Map(meta, "annotations"))
	r.owners(jsonx.Maps(meta, "ownerReferences"))
	r.managedFields(jsonx.List(meta, "managedFields"))
	return r.errs
}

// TooLong is the error of 1.34 for a value of more than limit bytes.
func TooLong(path *field.Path, limit int64) *field.Error {
	detail := fmt.Sprintf("may not be more than %d bytes", limit)
	if limit == 1 {
		detail = strings.TrimSuffix(detail, "s")
	}
	return &field.Error{Type: field.ErrorTypeTooLong, Field: path.String(), BadValue: "<value omitted>", Detail: detail}
}

// A report gathers the errors of one object's metadata. It builds a field's path only for an error.
type report struct {
	path *field.Path
	errs field.ErrorList
}

func (r *report) add(err *field.Error) { r.errs = append(r.errs, err) }

func (r *report) invalid(key, value string, faults []string) {
	for _, fault := range faults {
		r.add(field.Invalid(r.path.Child(key), value, fault))
	}
}

// sortFrom gives a fixed order to errors about strings that were found in a map.
func (r *report) sortFrom(start int) {
	slices.SortStableFunc(r.errs[start:], func(a, b *field.Error) int {
		x, _ := a.BadValue.(string)
		y, _ := b.BadValue.(string)
		return strings.Compare(x, y)
	})
}

func (r *report) labels(labels map[string]any) {
	start := len(r.errs)
	for key, value := range labels {
		s, _ := value.(string)
		r.invalid("labels", key, QualifiedName(key))
		r.invalid("labels", s, LabelValue(s))
	}
	r.sortFrom(start)
}

func (r *report) annotations(annotations map[string]any) {
	start, size := len(r.errs), 0
	for key, value := range annotations {
		s, _ := value.(string)
		size += len(key) + len(s)
		r.invalid("annotations", key, QualifiedName(strings.ToLower(key)))
	}
	r.sortFrom(start)
	if size > maxAnnotationBytes {
		r.add(TooLong(r.path.Child("annotations"), maxAnnotationBytes))
	}
}

func (r *report) finalizers(finalizers []string) {
	for _, finalizer := range finalizers {
		r.invalid("finalizers", finalizer, QualifiedName(finalizer))
	}
	if slices.Contains(finalizers, metav1.FinalizerOrphanDependents) && slices.Contains(finalizers, metav1.FinalizerDeleteDependents) {
		r.add(field.Invalid(r.path.Child("finalizers"), finalizers, "finalizer orphan and foregroundDeletion cannot be both set"))
	}
}

// maxRivalControllers bounds the errors about rival controllers, each of which quotes every owner.
const maxRivalControllers = 8

func (r *report) owners(owners []map[string]any) {
	if len(owners) == 0 {
		return
	}
	refs := make([]metav1.OwnerReference, len(owners))
	for i, owner := range owners {
		refs[i] = metav1.OwnerReference{
			APIVersion: jsonx.String(owner, "apiVersion"), Kind: jsonx.String(owner, "kind"),
			Name: jsonx.String(owner, "name"), UID: types.UID(jsonx.String(owner, "uid")),
			Controller: optionalBool(owner["controller"]), BlockOwnerDeletion: optionalBool(owner["blockOwnerDeletion"]),
		}
	}
	var first metav1.OwnerReference
	controllers := 0
	for i, ref := range refs {
		start := len(r.errs)
		r.owner(ref)
		for _, err := range r.errs[start:] {
			err.Origin = fmt.Sprintf("%s[%d]", ownersField, i) // for Restate
		}
		if ref.Controller == nil || !*ref.Controller {
			continue
		}
		if controllers++; controllers == 1 {
			first = ref
		} else if controllers <= 1+maxRivalControllers {
			r.add(field.Invalid(r.path.Child("ownerReferences"), refs, fmt.Sprintf(
				`Only one reference can have Controller set to true. Found "true" in references for %s/%s and %s/%s`,
				first.Kind, first.Name, ref.Kind, ref.Name)))
		}
	}
}

func optionalBool(value any) *bool {
	if b, ok := value.(bool); ok {
		return &b
	}
	return nil
}

func (r *report) owner(ref metav1.OwnerReference) {
	gvk := schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind)
	if gvk.Version == "" {
		r.add(field.Invalid(r.path.Child("ownerReferences", "apiVersion"), ref.APIVersion, "version must not be empty"))
	}
	for _, f := range [][2]string{{"kind", ref.Kind}, {"name", ref.Name}, {"uid", string(ref.UID)}} {
		if f[1] == "" {
			r.add(field.Invalid(r.path.Child("ownerReferences", f[0]), "", "must not be empty"))
		}
	}
	if gvk == (schema.GroupVersionKind{Version: "v1", Kind: "Event"}) {
		r.add(field.Invalid(r.path.Child("ownerReferences"), ref, gvk.String()+" is disallowed from being an owner"))
	}
}

func (r *report) managedFields(entries []any) {
	for i, item := range entries {
		entry, _ := item.(map[string]any)
		at := func(key string) *field.Path { return r.path.Child("managedFields").Index(i).Child(key) }
		if operation := jsonx.String(entry, "operation"); operation != "Apply" && operation != "Update" {
			r.add(field.Invalid(at("operation"), operation, badOperation))
		}
		if fieldsType := jsonx.String(entry, "fieldsType"); fieldsType != "" && fieldsType != "FieldsV1" {
			r.add(field.Invalid(at("fieldsType"), fieldsType, "must be `FieldsV1`"))
		}
		if manager := jsonx.String(entry, "manager"); len(manager) > maxManagerBytes || strings.ContainsFunc(manager, isUnprintable) {
			r.errs = append(r.errs, FieldManager(manager, at("manager"))...)
		}
		if len(jsonx.String(entry, "subresource")) > maxSubresourceBytes {
			r.add(TooLong(at("subresource"), maxSubresourceBytes))
		}
	}
}

// FieldManager checks the name of a field manager.
func FieldManager(manager string, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	if len(manager) > maxManagerBytes {
		errs = append(errs, TooLong(path, maxManagerBytes))
	}
	for i, c := range manager {
		if i > maxManagerBytes {
			break // each error quotes the whole name
		}
		if isUnprintable(c) {
			errs = append(errs, field.Invalid(path, manager, fmt.Sprintf("invalid character %#U (at position %d)", c, i)))
		}
	}
	return errs
}

func isUnprintable(c rune) bool { return !unicode.IsPrint(c) }
