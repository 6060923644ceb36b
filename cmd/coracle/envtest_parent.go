package main

import (
	"context"
	"os"
	"runtime"
	"time"
)

// untilOrphaned returns a context that also ends when the process that started this one does.
func untilOrphaned(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	parent := os.Getppid()
	go func() {
		defer cancel()
		if runtime.GOOS == "windows" {
			awaitExit(ctx, parent)
		} else {
			awaitAdoption(ctx, parent)
		}
	}()
	return ctx, cancel
}

// awaitAdoption polls until the parent changes. Linux's signal for a parent's death will not do: it
// comes when the parent's thread ends, which in a Go program may be at any time.
func awaitAdoption(ctx context.Context, parent int) {
	tick := time.NewTicker(200 * time.Millisecond)
	defer tick.Stop()
	for os.Getppid() == parent {
		select {
		case <-tick.C:
		case <-ctx.Done():
			return
		}
	}
}

// awaitExit is for Windows, where an orphan keeps its parent's ID and any process can be waited for.
func awaitExit(ctx context.Context, parent int) {
	process, err := os.FindProcess(parent)
	if err == nil {
		if _, err = process.Wait(); err != nil {
			<-ctx.Done()
		}
	} else if os.IsPermission(err) { // any other error means that it is gone already
		<-ctx.Done()
	}
}
