package quota

import (
	"cmp"
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/usage"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// retryDelay follows a failure to write a status.
const retryDelay = time.Second

// Run reports each quota's usage in its status, until ctx ends.
func (k *Keeper) Run(ctx context.Context) {
	for ctx.Err() == nil {
		err := k.follow(ctx)
		if errors.Is(err, storage.ErrClosed) {
			return
		}
		if err != nil && !errors.Is(err, store.ErrCompacted) && ctx.Err() == nil {
			k.Logger.Warn("the status of a quota could not be written", "error", err)
			select {
			case <-time.After(retryDelay):
			case <-ctx.Done():
			}
		}
	}
}

// follow reports on all quotas, and then on those whose namespace changes, for as long as there are any.
func (k *Keeper) follow(ctx context.Context) error {
	s := k.Store.Snapshot()
	if s.Count(quotas) == 0 { // sleep through the writes of other resources
		cursor, err := k.Store.Watch(quotas, s.Revision())
		if err == nil {
			_, err = cursor.Next(ctx)
		}
		return err
	}
	cursor, err := k.Store.Watch("", s.Revision())
	if err == nil {
		err = k.report(ctx, "")
	}
	for err == nil && k.Store.Snapshot().Count(quotas) > 0 {
		var change store.Change
		changed, more := map[string]bool{}, true
		for change, err = cursor.Next(ctx); err == nil && more; change, more, err = cursor.Poll() {
			changed[cmp.Or(change.After, change.Before).Key.Namespace] = true
		}
		for namespace := range changed {
			if namespace != "" && err == nil {
				err = k.report(ctx, namespace)
			}
		}
	}
	return err
}

// report brings up to date the quotas of one namespace, or of all.
func (k *Keeper) report(ctx context.Context, namespace string) error {
	for entry := range k.Store.Snapshot().Range(quotas, namespace, storage.Key{}) {
		quota, err := decoded(entry)
		if err == nil && k.counts(quota) {
			_, err = k.Direct.Update(ctx, refOf(quota), k.recount)
		}
		if err != nil && !apierrors.IsNotFound(err) {
			return err
		}
	}
	return nil
}

func (k *Keeper) recount(quota object) (err error) {
	if !k.counts(quota) {
		return nil
	}
	s, hard, used := k.Store.Snapshot(), usage.Read(quota, "spec", "hard"), usage.List{}
	totals := map[string]usage.List{}
	for name := range hard {
		resource := resourceOf(name)
		if resource == "" {
			continue
		}
		if totals[resource] == nil {
			if totals[resource], err = k.used(s, quota, resource); err != nil {
				return err
			}
		}
		used[name] = totals[resource][name]
	}
	jsonx.Set(quota, object{"hard": hard.Value(), "used": used.Value()}, "status")
	return nil
}
