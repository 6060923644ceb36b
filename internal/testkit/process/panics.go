package process

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"

	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/coracle-k8s/coracle/internal/testkit/bubble"
)

// Informers, wait.Until and controller-runtime's workers all tell apimachinery's PanicHandlers of a panic. That list
// belongs to the whole program, so the one handler here must find out whose goroutine it runs on: from the
// context if it is given the process's, and otherwise from the bubble.
var (
	handlePanics = sync.OnceFunc(func() { utilruntime.PanicHandlers = append(utilruntime.PanicHandlers, onPanic) })
	catchers     sync.Map // of the bubble's number by *catcher
)

type catcher struct {
	process *Process
	report  func(error)
}

type catcherKey struct{}

// catchPanics has the panics that apimachinery sees in a process reported, in place of ending the test binary.
func catchPanics(ctx context.Context, p *Process, report func(error)) context.Context {
	handlePanics()
	c := &catcher{p, report}
	if id := bubble.ID(); id != "" {
		catchers.Store(c, id)
	}
	return context.WithValue(ctx, catcherKey{}, c)
}

func forgetCatchers(p *Process) {
	for c := range catchers.Range {
		if c.(*catcher).process == p {
			catchers.Delete(c)
		}
	}
}

func onPanic(ctx context.Context, cause any) {
	if c, ok := ctx.Value(catcherKey{}).(*catcher); ok {
		c.report(panicError(cause))
		runtime.Goexit() // apimachinery would go on to panic again
	}
	here, caught := bubble.ID(), false
	for c, id := range catchers.Range {
		if id == here {
			c.(*catcher).report(panicError(cause))
			caught = true
		}
	}
	if caught {
		runtime.Goexit()
	}
}

// panicError must be called while the panic's frames are on the stack. It leaves out those that have caught it.
func panicError(cause any) error {
	stack := string(debug.Stack())
	if at := strings.LastIndex(stack, "\npanic("); at >= 0 {
		stack = strings.SplitN(stack[at:], "\n", 4)[3]
	}
	lines := strings.Split(strings.TrimSpace(stack), "\n")
	return fmt.Errorf("has panicked: %v\n%s", cause, strings.Join(lines[:min(len(lines), 16)], "\n"))
}
