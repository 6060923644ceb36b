package rbac

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/uuid"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/follow"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// Reconcile writes the default roles and bindings that are missing, and gives back to the others what they
// lack, unless their autoupdate annotation is "false". The writes are concurrent, so that they share a commit.
func Reconcile(ctx context.Context, s *store.Store) error {
	snapshot, all := s.Snapshot(), defaults()
	errs := make([]error, len(all))
	var writes sync.WaitGroup
	for i := range all {
		d := &all[i]
		if e := snapshot.Get(d.key); e == nil || !d.intact(e.Data) {
			writes.Go(func() {
				if err := follow.Write(ctx, s, d.key, d.reconcile); err != nil {
					errs[i] = fmt.Errorf("writing %s %s: %w", d.key.Resource, d.key.Name, err)
				}
			})
		}
	}
	writes.Wait()
	return errors.Join(errs...)
}

// intact tells, without decoding it, whether an object is as it was first written.
func (d *preset) intact(data []byte) bool {
	return bytes.HasSuffix(data, d.tail) && bytes.HasPrefix(data, d.head) && bytes.Contains(data, d.middle)
}

func (d *preset) reconcile(old *store.Entry) ([]byte, error) {
	fresh := slices.Concat(d.head, time.Now().UTC().AppendFormat(nil, time.RFC3339), d.middle, []byte(uuid.NewUUID()), d.tail)
	if old == nil {
		return fresh, nil
	}
	have, err := jsonx.DecodeObject(old.Data)
	if err != nil {
		return fresh, nil
	}
	if jsonx.String(have, "metadata", "annotations", autoUpdate) == "false" {
		return old.Data, nil
	}
	want, err := jsonx.DecodeObject(fresh)
	if err != nil {
		return nil, err
	}
	if readRoleRef(have) != readRoleRef(want) {
		return fresh, nil // its subjects were meant for another role
	}
	restore(have, want)
	return jsonx.AppendObject(nil, have), nil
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
