package fairness

import (
	"context"
	_ "embed"
	"strconv"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// The mandatory schemas and levels have these names. The other defaults are suggestions.
const (
	exempt   = "exempt"
	catchAll = "catch-all"
)

// autoUpdate is the annotation that says whether the server or a user controls the spec of a default object.
const autoUpdate = "apf.kubernetes.io/autoupdate-spec"

// defaultsText has the reference's default schemas and levels.
//
//go:embed defaults.tsv
var defaultsText []byte

var defaults = sync.OnceValue(func() []control.Preset { return control.ParsePresets(group, defaultsText) })

func mandatory(name string) bool { return name == exempt || name == catchAll }

// defaultSpec returns the spec of a default object.
func defaultSpec(key storage.Key) kind.Object {
	object, _ := jsonx.DecodeObject(control.TemplateOf(defaults(), key)) // the tests decode every preset
	return jsonx.Map(object, "spec")
}

// untouched reports whether a snapshot has the default objects as they were made, and no others.
func untouched(s *store.Snapshot) bool {
	for _, p := range defaults() {
		if !p.Intact(s.Get(p.Key)) {
			return false
		}
	}
	return s.Count(flowSchemas)+s.Count(priorityLevels) == len(defaults())
}

// keepDefaults restores the default objects, and deletes those that say
// that the server controls them although they are not among its defaults.
func keepDefaults(ctx context.Context, env control.Env) error {
	if err := env.WritePresets(ctx, defaults(), mend); err != nil {
		return err
	}
	for _, resource := range []string{flowSchemas, priorityLevels} {
		for e := range env.Store.Snapshot().Range(resource, "", storage.Key{}) {
			if control.TemplateOf(defaults(), e.Key) != nil || e.Terminating() {
				continue
			}
			object, _ := jsonx.DecodeObject(e.Data) // a damaged object stays
			if obsolete, _ := annotation(object); !obsolete {
				continue
			}
			if err := env.Delete(e, metav1.DeletePropagationBackground)(ctx); err != nil && !control.LostRace(err) {
				return err
			}
		}
	}
	return nil
}

// annotation reads the annotation autoUpdate.
func annotation(object kind.Object) (value, valid bool) {
	value, err := strconv.ParseBool(jsonx.String(object, "metadata", "annotations", autoUpdate))
	return value, err == nil
}

// mend restores the spec of a default object, unless a user controls it. Without the
// annotation, a user controls a suggested object whose spec has ever been changed.
func mend(ctx context.Context, client *engine.Client, p control.Preset, stored *store.Entry) error {
	if _, err := jsonx.DecodeObject(stored.Data); err != nil {
		return client.CreateFrom(ctx, p.Key, p.Template, stored)
	}
	_, err := client.Update(ctx, control.RefTo(p.Key), func(object kind.Object) error {
		restore, valid := annotation(object)
		if generation, _ := jsonx.Int(object, "metadata", "generation"); !valid {
			restore = generation == 1
		}
		restore = restore || mandatory(p.Key.Name)
		jsonx.Set(object, strconv.FormatBool(restore), "metadata", "annotations", autoUpdate)
		if !restore {
			return nil
		}
		spec := defaultSpec(p.Key)
		if shares := jsonx.Get(object, "spec", "exempt"); shares != nil && p.Key.Name == exempt {
			spec["exempt"] = shares // this part of the exempt level is the user's
		}
		object["spec"] = spec
		return nil
	})
	return err
}
