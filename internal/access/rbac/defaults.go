package rbac

import (
	"context"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

const (
	autoUpdate    = "rbac.authorization.kubernetes.io/autoupdate"
	publicBinding = "system:public-info-viewer"
)

// defaultsText has the reference's default roles and bindings.
//
//go:embed defaults.tsv
var defaultsText []byte

var defaults = sync.OnceValue(func() []control.Preset { return control.ParsePresets(group, defaultsText) })

// writeDefaults creates and mends the default roles and bindings.
func writeDefaults(ctx context.Context, env control.Env) error {
	if err := restorePublicBinding(ctx, env); err != nil && !control.LostRace(err) {
		return fmt.Errorf("writing the binding %s: %w", publicBinding, err)
	}
	return env.WritePresets(ctx, defaults(), mend)
}

// restorePublicBinding gives a missing publicBinding the subjects and annotations of system:discovery,
// so that a server whose discovery has been closed to anonymous users does not open other paths to them.
func restorePublicBinding(ctx context.Context, env control.Env) error {
	snapshot, key := env.Store.Snapshot(), storage.Key{Resource: clusterRoleBindings, Name: publicBinding}
	stored := snapshot.Get(storage.Key{Resource: clusterRoleBindings, Name: "system:discovery"})
	if stored == nil || snapshot.Get(key) != nil {
		return nil
	}
	discovery, _ := jsonx.DecodeObject(stored.Data) // A damaged one has nothing to give.
	binding, err := jsonx.DecodeObject(control.TemplateOf(defaults(), key))
	if err != nil {
		return err
	}
	delete(binding, "subjects")
	addMissing(binding, discovery, "subjects")
	maps.Copy(jsonx.Map(binding, "metadata", "annotations"), jsonx.Map(discovery, "metadata", "annotations"))
	return env.Client.CreateFrom(ctx, key, jsonx.AppendObject(nil, binding), nil)
}

// mend gives back to a default role or binding what it lacks, unless its autoupdate annotation is "false".
func mend(ctx context.Context, client *engine.Client, d control.Preset, old *store.Entry) error {
	want, err := jsonx.DecodeObject(d.Template)
	if err != nil {
		return err
	}
	have, err := jsonx.DecodeObject(old.Data)
	switch {
	case jsonx.String(have, "metadata", "annotations", autoUpdate) == "false":
		return nil
	case err != nil, readRoleRef(have) != readRoleRef(want): // its subjects were meant for another role
		return client.CreateFrom(ctx, d.Key, d.Template, old)
	}
	_, err = client.Update(ctx, control.RefTo(d.Key), func(latest kind.Object) error {
		restore(latest, want)
		return nil
	})
	return err
}

// restore adds to an object what it lacks of its default.
func restore(have, want map[string]any) {
	for _, name := range []string{"labels", "annotations"} {
		for key, value := range jsonx.Map(want, "metadata", name) {
			if jsonx.Get(have, "metadata", name, key) == nil {
				jsonx.Set(have, value, "metadata", name, key)
			}
		}
	}
	addMissing(have, want, "subjects")
	if want["aggregationRule"] != nil {
		addMissing(have, want, "aggregationRule", "clusterRoleSelectors")
		return
	}
	delete(have, "aggregationRule") // it would replace the rules
	rules := readRules(have)
	if missing, _ := uncovered(rules, readRules(want)); len(missing) > 0 {
		have["rules"] = rulesValue(append(rules, missing...))
	}
}

func addMissing(have, want map[string]any, path ...string) {
	for _, item := range jsonx.List(want, path...) {
		if list := jsonx.List(have, path...); !slices.ContainsFunc(list, func(other any) bool { return jsonx.Equal(item, other) }) {
			jsonx.Set(have, append(list, item), path...)
		}
	}
}
