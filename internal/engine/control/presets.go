package control

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// A Preset is one of the objects that the reference starts with.
type Preset struct {
	Key      storage.Key
	Template engine.Template
	Releases release.Span
}

// ParsePresets reads the presets of an API group, as the program test/releases writes them. Each line holds
// a plural, a namespace, a name and a template, with tabs between them, so that a start decodes no object.
func ParsePresets(group string, text []byte) (all []Preset) {
	for line := range bytes.Lines(text) {
		line, releases := release.Cut(bytes.TrimSpace(line))
		columns := bytes.SplitN(line, []byte("\t"), 4)
		key := storage.Key{Resource: string(columns[0]) + "." + group, Namespace: string(columns[1]), Name: string(columns[2])}
		all = append(all, Preset{key, columns[3], releases})
	}
	return all
}

// TemplateOf returns the template of the preset that has a key, or nil.
func TemplateOf(all []Preset, key storage.Key) engine.Template {
	if i := slices.IndexFunc(all, func(p Preset) bool { return p.Key == key }); i >= 0 {
		return all[i].Template
	}
	return nil
}

// Intact reports whether a stored object, which may be nil, is still as it was made from the preset.
func (p Preset) Intact(stored *store.Entry) bool {
	return stored != nil && p.Template.Matches(stored.Data)
}

// WritePresets creates the release's presets that are missing, and calls mend for those
// that have been changed. The writes are concurrent, so that they share a commit.
func (env Env) WritePresets(ctx context.Context, all []Preset, mend func(context.Context, *engine.Client, Preset, *store.Entry) error) error {
	snapshot := env.Store.Snapshot()
	due := slices.DeleteFunc(slices.Clone(all), func(p Preset) bool { return !env.Release.In(p.Releases) || p.Intact(snapshot.Get(p.Key)) })
	return cmp.Or(EachBy(ctx, len(due), due, func(ctx context.Context, p Preset) (err error) {
		if stored := snapshot.Get(p.Key); stored == nil {
			err = env.Client.CreateFrom(ctx, p.Key, p.Template, nil)
		} else {
			err = mend(ctx, env.Client, p, stored)
		}
		if err == nil || LostRace(err) { // if another replica was first, it has done the same
			return nil
		}
		return fmt.Errorf("writing %s %s: %w", p.Key.Resource, p.Key.Name, err)
	})...)
}
