package rbac

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"slices"
	"sync"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

const autoUpdate = "rbac.authorization.kubernetes.io/autoupdate"

// defaultsText has the reference's default roles and bindings, as "make roles" records them. Each line holds a
// plural, a namespace, a name and an [engine.Template], with tabs between them, so that a start decodes none.
//
//go:embed defaults.tsv
var defaultsText []byte

// A preset is a default role or binding.
type preset struct {
	key      storage.Key
	template engine.Template
}

var defaults = sync.OnceValue(func() (all []preset) {
	for line := range bytes.Lines(defaultsText) {
		columns := bytes.SplitN(bytes.TrimSpace(line), []byte("\t"), 4)
		key := storage.Key{Resource: string(columns[0]) + "." + group, Namespace: string(columns[1]), Name: string(columns[2])}
		all = append(all, preset{key, columns[3]})
	}
	return all
})

// seed writes the default roles and bindings that are missing, and gives back to the others what they
// lack, unless their autoupdate annotation is "false". The writes are concurrent, so that they share a commit.
func seed(ctx context.Context, s *store.Store, client *engine.Client) error {
	snapshot, all := s.Snapshot(), defaults()
	errs := make([]error, len(all))
	var writes sync.WaitGroup
	for i, d := range all {
		if e := snapshot.Get(d.key); e == nil || !d.template.Matches(e.Data) {
			writes.Go(func() {
				// If another replica was first, it has done the same.
				if err := d.write(ctx, client, e); err != nil && !control.LostRace(err) {
					errs[i] = fmt.Errorf("writing %s %s: %w", d.key.Resource, d.key.Name, err)
				}
			})
		}
	}
	writes.Wait()
	return cmp.Or(errs...)
}

func (d preset) write(ctx context.Context, client *engine.Client, old *store.Entry) error {
	if old == nil {
		return client.CreateFrom(ctx, d.key, d.template, nil)
	}
	want, err := jsonx.DecodeObject(d.template)
	if err != nil {
		return err
	}
	have, err := jsonx.DecodeObject(old.Data)
	switch {
	case jsonx.String(have, "metadata", "annotations", autoUpdate) == "false":
		return nil
	case err != nil, readRoleRef(have) != readRoleRef(want): // its subjects were meant for another role
		return client.CreateFrom(ctx, d.key, d.template, old)
	}
	_, err = client.Update(ctx, control.RefTo(d.key), func(latest kind.Object) error {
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
