package backup

import (
	"context"

	"github.com/coracle-k8s/coracle/storage"
)

// A Restorer is a Backend that takes a whole state at once or not at all, at revisions that no client has seen.
type Restorer interface {
	// Restore comes before Follow. Without replace it fails with fs.ErrExist if the Backend holds data.
	Restore(ctx context.Context, state storage.State, replace bool) error
}
