package engine

import (
	"context"
	"time"

	"github.com/coracle-k8s/coracle/storage"
)

// turnPatience is how long a write waits for its turn. The write that has the turn may be stuck in a webhook, or be its own caller.
const turnPatience = 250 * time.Millisecond

// A turn lets the writes that have lost a race for one object try again one after the other. If all of them tried at
// once, all but one would lose again, and the cost of a write would grow with the number of writers. A turn only saves
// work: a first attempt does not wait for it, and the commit's conditions keep every write correct without it.
type turn struct {
	line  *keyLock[struct{}] // nil until the write has lost
	leave func()
	held  bool
}

// await returns when the write has the turn, which it then keeps, or when its patience or ctx has ended.
func (t *turn) await(ctx context.Context, lines *keyLocks[struct{}], key storage.Key) {
	if t.held || key.Name == "" {
		return
	}
	if t.line == nil {
		t.line, t.leave = lines.use(key)
	}
	ctx, cancel := context.WithTimeout(ctx, turnPatience)
	defer cancel()
	t.held = t.line.lock(ctx) == nil
}

func (t *turn) end() {
	if t.held {
		t.line.unlock()
	}
	if t.line != nil {
		t.leave()
	}
}
