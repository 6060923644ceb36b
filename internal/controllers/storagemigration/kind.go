// Package storagemigration has the kind StorageVersionMigration, and the controller that runs the server's migration for each.
package storagemigration

import (
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

const (
	group      = "storagemigration.k8s.io"
	plural     = "storageversionmigrations"
	migrations = plural + "." + group
)

// The types of a migration's conditions.
const (
	running   = "Running"
	succeeded = "Succeeded"
	failed    = "Failed"
)

// Part brings the kind and its controller.
func Part(env *part.Env) part.Part {
	k := migrationKind()
	return part.Part{Kinds: []kind.Kind{k}, Controllers: []part.Controller{{
		Name: "storage-version-migrator-controller", Releases: k.Releases, Resource: migrations,
		New: func(c control.Env) control.Controller { return &controller{Env: c, engine: env.Engine} },
	}}}
}

func migrationKind() kind.Kind {
	quirks := traits.StatusOwnsNoMetadata()
	quirks.UpdateChecks = traits.AsNew
	return declare.Kind(kind.Kind{
		Group: group, Name: "StorageVersionMigration", Plural: plural, NoGeneration: true, Releases: release.Since(37),
		Traits: quirks,
	}, kind.Version{
		Status: true,
		Columns: []kind.Column{
			table.About("The name of the migration.", table.Text("Name", "", "metadata", "name")),
			table.About("The resource to migrate, with its group.", table.Of("Resource", func(o rule.Value) string { return targetOf(o).String() })),
			table.About("How far the migration has come.", table.Of("Status", phase)),
		},
	}, declare.Rules{Validate: validate, ValidateStatus: validateStatus, StatusKeeps: declare.AllMetadata()})
}

func targetOf(o rule.Value) schema.GroupResource {
	target := o.At("spec", "resource")
	return schema.GroupResource{Group: target.At("group").Str(), Resource: target.At("resource").Str()}
}

// holds reports whether an object has a condition that is true.
func holds(o rule.Value, condition string) bool {
	return o.At("status", "conditions").Find("type", condition).At("status").Is("True")
}

func finished(o rule.Value) bool { return holds(o, succeeded) || holds(o, failed) }

// phase is the last of a migration's conditions that is true.
func phase(o rule.Value) string {
	last := "Unknown"
	for c := range o.At("status", "conditions").Items() {
		if c.At("status").Is("True") && c.At("type").Is(running, succeeded, failed) {
			last = c.At("type").Str()
		}
	}
	return last
}

func validate(o, old rule.Value) {
	spec := o.At("spec")
	if name := spec.At("resource", "resource"); name.NeedFor("resource is required to be set") {
		name.Match(rule.LetterLabel)
	}
	spec.At("resource", "group").NonEmpty(rule.Subdomain)
	if old.Set() {
		spec.Unchanged(old.At("spec"), "Resource*")
	}
}

func validateStatus(o, old rule.Value) {
	version := o.At("status", "resourceVersion").Text()
	if text := version.Str(); strings.HasPrefix(text, "0") || strings.Trim(text, "0123456789") != "" {
		version.Invalid("resource version is not well formed: " + text)
	}
	conditions := o.At("status", "conditions")
	conditions.Conditions()
	if was := old.At("status", "resourceVersion"); was.Str() != "" {
		version.Immutable(was)
	}
	shown := conditions.As("type* status* observedGeneration*? lastTransitionTime* reason* message*")
	if holds(o, succeeded) && holds(o, failed) {
		shown.Invalid("Both success and failed conditions cannot be true at the same time")
	}
	if holds(old, succeeded) && !holds(o, succeeded) {
		shown.Invalid("Success condition cannot be set to false once it is true")
	}
	if holds(old, failed) && !holds(o, failed) {
		shown.Invalid("Failed condition cannot be set to false once it is true")
	}
}
