// Package process runs a function as if it were a process of its own: with an identity, and with a death that
// is final at once, although Go cannot end its goroutines.
package process

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"

	"k8s.io/client-go/rest"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/testkit/bubble"
)

const (
	// startLimit is how long a start may take to get ready, which may mean waiting for a dead leader's lease to expire.
	// stopLimit is how long Main is waited for once it is killed.
	startLimit, stopLimit = 3 * time.Minute, 35 * time.Second
	// Downtime is how long a process that has crashed stays down. A call of its webhooks outlasts it.
	Downtime = 5 * time.Second
	// startKey is where a user's Extra has the process's name and the number of its start.
	startKey = "apiservertest/process"
)

// NameOf returns the name of the process that a user's credential was made for, or "".
func NameOf(u auth.User) string {
	if values := u.Extra[startKey]; len(values) == 2 {
		return values[0]
	}
	return ""
}

// A Host is what one start is given.
type Host struct {
	Config   *rest.Config
	Webhooks *http.ServeMux
	Ready    func()
	Logger   *slog.Logger
}

// A Program says how to start a process.
type Program struct {
	Name string
	User auth.User
	Main func(ctx context.Context, h Host) error
	// Connect returns the configuration of a user's client.
	Connect func(auth.User) *rest.Config
	// Excused reports whether Main has a reason to give up. If so the process is started again, as a kubelet would do.
	Excused func() bool
	// Fail is told of a panic, and of a return that has no excuse. It is not called after Kill.
	Fail func(error)
	// Note is told of each start and each death.
	Note func(text string)
}

// A Process is a Program over all of its starts.
type Process struct {
	Program
	log     log
	reviver sync.WaitGroup

	mu         sync.Mutex    // guards the fields below, and the ready and returned of each life
	changed    chan struct{} // closed and replaced when any of them changes
	life       *life         // the latest start
	starts     int
	recovering bool               // it has crashed, and is not yet ready again
	stayDown   context.CancelFunc // calls off the start that follows a crash
}

func (p *Process) current() *life {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.life
}

func (p *Process) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	close(p.changed)
	p.changed = make(chan struct{})
}

// await returns when a condition, which is asked under mu, holds.
func (p *Process) await(ctx context.Context, holds func() bool) error {
	for {
		p.mu.Lock()
		done, changed := holds(), p.changed
		p.mu.Unlock()
		if done {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (p *Process) awaitFor(limit time.Duration, holds func() bool) bool {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	return p.await(ctx, holds) == nil
}

// Start starts a process that is not running, and waits until it is ready.
func (p *Process) Start() error {
	p.begin(context.Background())
	var failure error
	settled := p.awaitFor(startLimit, func() bool {
		failure = p.life.failure
		return !p.recovering && (p.life.ready || p.life.ctx.Err() != nil)
	})
	switch {
	case !settled:
		return fmt.Errorf("the program %q has not called Ready after %v", p.Name, startLimit)
	case failure != nil:
		return fmt.Errorf("the program %q has failed", p.Name)
	}
	return nil
}

// begin does nothing if wanted has ended.
func (p *Process) begin(wanted context.Context) {
	p.update(func() {
		if wanted.Err() != nil {
			return
		}
		p.starts++
		l := newLife(strconv.Itoa(p.starts))
		p.life = l
		p.Note("started")
		go p.run(l)
	})
}

func (p *Process) run(l *life) {
	user := p.User
	user.Extra = map[string][]string{startKey: {p.Name, l.number}}
	config := p.Connect(user)
	config.Dial = l.dialThrough(config.Dial)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return eventLoser{next, l} })
	host := Host{Config: config, Webhooks: l.webhooks, Logger: p.log.logger(l.ctx), Ready: func() {
		p.update(func() {
			if l.ctx.Err() == nil {
				l.ready, p.recovering = true, false
			}
		})
	}}

	err := errors.New("its goroutine was ended, as by t.Fatal")
	ctx := catchPanics(l.ctx, p, func(cause error) { p.fail(l, cause) })
	defer func() {
		if cause := recover(); cause != nil {
			p.fail(l, panicError(cause))
		} else if err != nil && p.Excused() {
			host.Logger.Error("Main has returned, and will be started again", "error", err)
			p.crash(l)
		} else if err != nil {
			p.fail(l, fmt.Errorf("has ended: %w", err))
		} else {
			p.fail(l, errors.New("has ended: Main must not return before its context ends"))
		}
		p.update(func() { l.returned = true })
	}()
	err = p.Main(ctx, host)
}

// fail ends a life for good. What a dead one does is of no account.
func (p *Process) fail(l *life, cause error) {
	p.update(func() {
		if l.ctx.Err() == nil {
			l.failure, p.recovering = cause, false
			l.end()
			p.Note("failed")
			p.Fail(fmt.Errorf("the program %q %w", p.Name, cause))
		}
	})
}

// Crash ends the process without waiting for anything, and starts it again after the Downtime.
func (p *Process) Crash() { p.crash(p.current()) }

func (p *Process) crash(l *life) {
	p.update(func() {
		if l.ctx.Err() != nil {
			return
		}
		l.end()
		p.Note("crashed")
		wanted, cancel := context.WithCancel(context.Background())
		p.recovering, p.stayDown = true, cancel
		p.reviver.Go(func() {
			defer cancel()
			bubble.Sleep(wanted, Downtime)
			p.begin(wanted)
		})
	})
}

// Kill ends the process. When it returns, none of the process's requests is under way,
// and Main has returned unless it pays no heed to its context.
func (p *Process) Kill() {
	var l *life
	p.update(func() {
		if p.stayDown != nil {
			p.stayDown()
		}
		l, p.recovering = p.life, false
		if l.ctx.Err() == nil {
			l.end()
			p.Note("killed")
		}
	})
	p.reviver.Wait()
	l.requests.Wait()
	if !p.awaitFor(stopLimit, func() bool { return l.returned }) {
		p.update(func() { l.returned = true }) // it is not waited for twice
	}
}

// Close kills the process for good.
func (p *Process) Close() {
	p.Kill()
	forgetCatchers(p)
}

// Running reports whether the process is alive, or about to come back from a crash.
func (p *Process) Running() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.recovering || p.life.ctx.Err() == nil
}

// Serves reports whether the latest start has a webhook at a path.
func (p *Process) Serves(path string) bool { return p.current().serves(path) }

// Log returns the last lines that the process has logged.
func (p *Process) Log() string { return p.log.String() }

func (l *life) serves(path string) bool {
	_, pattern := l.webhooks.Handler(&http.Request{Method: http.MethodPost, URL: (&url.URL{Path: "/"}).JoinPath(path)})
	return pattern != ""
}
