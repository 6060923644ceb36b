package ctrltest

// controller-runtime tells only its log that a controller has filled its caches and is at work, so this file reads the log.

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

const (
	// addedMessage is logged through each controller's own logger. A controller that logs elsewhere is thus never waited for.
	addedMessage   = "Adding controller"
	startedMessage = "Starting workers"
)

// progress follows one manager.
type progress struct {
	// starting counts the controllers that are not yet at work, and the manager itself.
	starting atomic.Int32
	ready    func()
}

func newProgress(ready func()) *progress {
	p := &progress{ready: sync.OnceFunc(ready)}
	p.starting.Add(1)
	return p
}

// Start implements manager.Runnable. The manager calls it once it leads.
func (p *progress) Start(context.Context) error {
	p.started()
	return nil
}

func (p *progress) started() {
	if p.starting.Add(-1) == 0 {
		p.ready()
	}
}

// A countingManager announces each controller that is added to it.
type countingManager struct{ manager.Manager }

func (m countingManager) Add(r manager.Runnable) error {
	if controller, ok := r.(interface {
		GetLogger() logr.Logger
		Warmup(context.Context) error
	}); ok {
		controller.GetLogger().Info(addedMessage)
	}
	return m.Manager.Add(r)
}

// A logWatcher tells progress what it finds in a log. A failed test shows only the log's last lines,
// so it passes on neither the routine of a start nor the longest of a controller's attributes.
type logWatcher struct {
	next     slog.Handler
	progress *progress
}

func (w logWatcher) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelInfo || w.next.Enabled(ctx, level)
}

func (w logWatcher) Handle(ctx context.Context, record slog.Record) error {
	switch record.Message {
	case addedMessage:
		w.progress.starting.Add(1)
		return nil
	case startedMessage:
		w.progress.started()
		return nil
	case "Starting EventSource", "Starting Controller":
		return nil
	}
	if !w.next.Enabled(ctx, record.Level) {
		return nil
	}
	return w.next.Handle(ctx, record)
}

func (w logWatcher) WithAttrs(attrs []slog.Attr) slog.Handler {
	attrs = slices.DeleteFunc(slices.Clone(attrs), func(a slog.Attr) bool {
		return a.Key == "controllerGroup" || a.Key == "controllerKind" || a.Key == "reconcileID"
	})
	return logWatcher{w.next.WithAttrs(attrs), w.progress}
}

func (w logWatcher) WithGroup(name string) slog.Handler {
	return logWatcher{w.next.WithGroup(name), w.progress}
}
