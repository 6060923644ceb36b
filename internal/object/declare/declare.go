// Package declare builds each built-in kind from its names and its rules.
package declare

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/base/source"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/object/codec"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// Rules are a kind's functions, in the forms that most kinds need. Each is optional,
// and gives way to the function of the same name in the Kind.
type Rules struct {
	// Default fills in absent fields.
	Default func(object kind.Object)
	// Gates are the features that some releases have off. Their fields are dropped before Prepare.
	Gates Gates
	// Prepare is called on every write, and may change the object. Old is nil for a creation.
	Prepare func(object, old kind.Object)
	// Stamp is called after Prepare, with the time of the write as objects hold it.
	Stamp func(object, old kind.Object, now string)
	// Changes are the defaults and preparations that only some releases have. Each runs after the one above.
	Changes []Change
	// Validate checks a creation, for which old is not set, or an update that is not of the status.
	Validate func(object, old rule.Value)
	// ValidateUpdate checks an update that is not of the status, after Validate.
	ValidateUpdate func(object, old rule.Value)
	// ValidateStatus checks a write to the status.
	ValidateStatus func(object, old rule.Value)
	// Warn adds the warnings that Validate does not, once it has passed.
	Warn func(object, old rule.Value)
	// Repeats says which errors of an update the reference lists more than once.
	Repeats Repeats
	// Counts are the paths whose changes raise the generation, where the server's own rule does not fit.
	Counts [][]string
	// StatusKeeps are the fields of the metadata that a write to the status cannot change.
	StatusKeeps []string

	validateName    objectmeta.NameRule // the kind's
	plainFinalizers bool                // the kind's
}

// A Change adds to [Rules.Default] and [Rules.Prepare] in some releases. Either function may be nil.
type Change struct {
	Releases release.Span
	Default  func(object kind.Object)
	Prepare  func(object, old kind.Object)
}

// Repeats counts how many more times each error of an update is listed, by [rule.Value.Repeat].
type Repeats struct {
	Metadata       int // an error in the metadata, which the server has listed already
	StatusMetadata int // the same, in a write to the status
	// MetadataUntil is the last release in which Metadata holds. Zero means all.
	MetadataUntil int
	Validate      int // an error that [Rules.Validate] finds
}

// AllMetadata is what [Rules.StatusKeeps] holds for a status that changes no metadata.
func AllMetadata() []string {
	return []string{"labels", "annotations", "finalizers", "ownerReferences", "selfLink"}
}

// Spec is what [Rules.Counts] holds for a spec with quantities, in which 1Ki in place of 1024 is no change.
func Spec() [][]string { return [][]string{{"spec"}} }

// Kind completes a declaration. A kind without Versions gets v1 as its only one. Nothing is parsed or compiled.
func Kind(k kind.Kind, v1 kind.Version, rules Rules) kind.Kind {
	if k.Versions == nil {
		v1.Name = "v1"
		k.Versions = []kind.Version{v1}
	}
	for i := range k.Versions {
		v := &k.Versions[i]
		apiVersion := strings.TrimPrefix(k.Group+"/"+v.Name, "/")
		v.Codec, v.Schema = codec.Of(apiVersion, k.Name), codec.Schema(apiVersion, k.Name)
	}
	k.Traits = traits.BuiltIn(k.Group, k.Traits)
	if k.Default == nil && (rules.Default != nil || rules.Changes != nil) {
		k.Default = rules.fill
	}
	if k.Prepare == nil && (rules.Gates != nil || rules.Prepare != nil || rules.Stamp != nil || rules.StatusKeeps != nil || rules.Counts != nil || rules.Changes != nil) {
		k.Prepare = rules.prepare
	}
	k.NoGeneration = k.NoGeneration || rules.Counts != nil
	rules.validateName, rules.plainFinalizers = k.ValidateName, k.PlainFinalizers
	if k.ValidateName == nil {
		rules.validateName = objectmeta.Subdomain
	}
	if k.Validate == nil {
		k.Validate = func(_ context.Context, r *kind.Request) field.ErrorList { return rules.Check(r) }
	}
	return k
}

func (rules *Rules) fill(_ context.Context, r *kind.Request) {
	if rules.Default != nil {
		rules.Default(r.Object)
	}
	for _, c := range rules.Changes {
		if c.Default != nil && r.Release.In(c.Releases) {
			c.Default(r.Object)
		}
	}
}

func (rules *Rules) prepare(_ context.Context, r *kind.Request) error {
	if r.Subresource == "status" && r.OldObject != nil {
		Keep(jsonx.Map(r.Object, "metadata"), jsonx.Map(r.OldObject, "metadata"), rules.StatusKeeps...)
	}
	rules.Gates.Drop(r)
	if rules.Prepare != nil {
		rules.Prepare(r.Object, r.OldObject)
	}
	for _, c := range rules.Changes {
		if c.Prepare != nil && r.Release.In(c.Releases) {
			c.Prepare(r.Object, r.OldObject)
		}
	}
	if rules.Stamp != nil {
		rules.Stamp(r.Object, r.OldObject, source.Timestamp(r.Now))
	}
	if rules.Counts != nil && r.Subresource != "status" {
		Generation(r.Object, r.OldObject, rules.Counts...)
	}
	return nil
}

// Check runs the validations that apply to a write.
func (rules *Rules) Check(r *kind.Request) field.ErrorList {
	return Check(r, func(object, old rule.Value) {
		if r.Subresource == "status" && old.Set() {
			rules.repeatMetadata(object, rules.Repeats.StatusMetadata)
			if rules.ValidateStatus != nil {
				rules.ValidateStatus(object, old)
			}
			return
		}
		var repeats Repeats
		if old.Set() {
			repeats = rules.Repeats
		}
		if r.Release.In(release.Until(repeats.MetadataUntil)) {
			rules.repeatMetadata(object, repeats.Metadata)
		}
		if rules.Validate != nil {
			object.Repeat(repeats.Validate, func() { rules.Validate(object, old) })
		}
		if rules.ValidateUpdate != nil && old.Set() {
			rules.ValidateUpdate(object, old)
		}
		if rules.Warn != nil && object.Clean() {
			rules.Warn(object, old)
		}
	})
}

func (rules *Rules) checkMetadata(metadata rule.Value) {
	if rules.plainFinalizers {
		metadata.Add(objectmeta.Validate(metadata.Map(), metadata.Has("namespace"), rules.validateName, metadata.Path()))
	} else {
		metadata.ObjectMeta(rules.validateName)
	}
}

// maxErrors bounds the work on an object that is full of mistakes.
const maxErrors = 10_000

func (rules *Rules) repeatMetadata(object rule.Value, times int) {
	if times > 0 {
		object.Repeat(times-1, func() { rules.checkMetadata(object.At("metadata")) })
	}
}

// Check runs a validation. Its warnings are sent only if it finds no error, as on the reference.
func Check(r *kind.Request, validate func(object, old rule.Value)) field.ErrorList {
	report := rule.Report{Limit: maxErrors, Release: r.Release, Old: r.OldObject}
	validate(rule.Root(r.Object, &report), rule.Of(r.OldObject))
	if len(report.Errors) == 0 {
		r.Warnings = append(r.Warnings, report.Warnings...)
	}
	return report.Errors
}

// Replicas is the scale of a kind with the usual fields.
func Replicas() *kind.Scale {
	return &kind.Scale{SpecReplicasPath: ".spec.replicas", StatusReplicasPath: ".status.replicas", SelectorPath: ".spec.selector"}
}

// Field is a selectable field that reads as zero when the value at the path is absent.
func Field(name, zero string, path ...string) kind.Field {
	return kind.Field{Name: name, Value: func(object kind.Object) string {
		if v := rule.Of(object).At(path...); v.Set() {
			return v.String()
		}
		return zero
	}}
}
