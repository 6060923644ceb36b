package process

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/callout"
)

// A Table holds the processes of one server. The zero value is empty.
type Table struct {
	mu        sync.Mutex
	processes []*Process // guarded by mu
}

// Add returns a process that has not been started.
func (t *Table) Add(program Program) (*Process, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if slices.ContainsFunc(t.processes, func(p *Process) bool { return p.Name == program.Name }) {
		return nil, fmt.Errorf("a program named %q has been run already: restart it, or give this one another name", program.Name)
	}
	p := &Process{Program: program, changed: make(chan struct{})}
	t.processes = append(t.processes, p)
	return p, nil
}

// All returns the processes, dead or alive.
func (t *Table) All() []*Process {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.processes)
}

// Named returns nil if there is no such process.
func (t *Table) Named(name string) *Process {
	for _, p := range t.All() {
		if p.Name == name {
			return p
		}
	}
	return nil
}

// AwaitRecovery waits for the processes that are coming back from a crash.
func (t *Table) AwaitRecovery() error {
	for _, p := range t.All() {
		if !p.awaitFor(startLimit, func() bool { return !p.recovering }) {
			return fmt.Errorf("the program %q has crashed, and is not ready again after %v", p.Name, startLimit)
		}
	}
	return nil
}

// Enter admits a request, unless it comes from a start that has died. The context ends if that start dies, and leave must follow.
func (t *Table) Enter(ctx context.Context, u auth.User) (_ context.Context, leave func(), ok bool) {
	p := t.Named(NameOf(u))
	if p == nil {
		return ctx, func() {}, true
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	l := p.life
	if l == nil || l.number != u.Extra[startKey][1] || l.ctx.Err() != nil {
		return nil, nil, false
	}
	l.requests.Add(1)
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(l.ctx, cancel)
	return ctx, func() {
		stop()
		cancel()
		l.requests.Done()
	}, true
}

// Webhook returns the handler of the first living process that serves a service's path. It returns an error
// if only dead ones do, and nothing if none does. It waits for a process that has crashed to come back.
func (t *Table) Webhook(ctx context.Context, s callout.Service) (http.Handler, error) {
	var down error
	for _, p := range t.All() {
		// It may need its own webhooks to get ready, so one that it serves already is not waited for.
		if l := p.current(); l == nil || l.ctx.Err() != nil || !l.serves(s.Path) {
			if err := p.await(ctx, func() bool { return !p.recovering }); err != nil {
				return nil, err
			}
		}
		if l := p.current(); l != nil && l.serves(s.Path) {
			if l.ctx.Err() == nil {
				return l.webhooks, nil
			}
			down = fmt.Errorf("connection refused: the program %q is not running", p.Name)
		}
	}
	return nil, down
}
