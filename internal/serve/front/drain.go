package front

import "context"

type drainKey struct{}

// WithDrain returns the base context of a listener whose long-running requests end when draining does.
func WithDrain(base, draining context.Context) context.Context {
	return context.WithValue(base, drainKey{}, draining)
}

// untilDrain returns the context of a long-running request, and what releases it.
func untilDrain(ctx context.Context) (context.Context, func()) {
	draining, ok := ctx.Value(drainKey{}).(context.Context)
	if !ok {
		return ctx, func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(draining, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}
