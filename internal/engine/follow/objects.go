package follow

import (
	"bytes"
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/util/uuid"

	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// Get returns an entry, or nil. A replica catches up once before it says that there is none.
func Get(ctx context.Context, s *store.Store, key storage.Key) (*store.Entry, error) {
	if entry := s.Snapshot().Get(key); entry != nil {
		return entry, nil
	}
	snapshot, err := s.Sync(ctx)
	if err != nil {
		return nil, err
	}
	return snapshot.Get(key), nil
}

// Write stores what change makes of an entry, which is nil if there is none, and calls it again after
// a lost race. Nothing is written if it returns the old bytes. No admission or validation applies.
func Write(ctx context.Context, s *store.Store, key storage.Key, change func(old *store.Entry) ([]byte, error)) error {
	for snapshot := s.Snapshot(); ; {
		old := snapshot.Get(key)
		value, err := change(old)
		if err != nil || old != nil && bytes.Equal(value, old.Data) {
			return err
		}
		w := storage.Write{Key: key, Value: value}
		if old != nil {
			w.Revision = old.Revision
		}
		if _, err = s.Commit(ctx, w); !errors.Is(err, storage.ErrConflict) {
			return err
		}
		if snapshot, err = s.Sync(ctx); err != nil {
			return err
		}
	}
}

// Metadata returns the metadata of a new object.
func Metadata(key storage.Key) map[string]any {
	metadata := map[string]any{
		"name": key.Name, "uid": string(uuid.NewUUID()), "creationTimestamp": time.Now().UTC().Format(time.RFC3339),
	}
	if key.Namespace != "" {
		metadata["namespace"] = key.Namespace
	}
	return metadata
}
