package apiservertest

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync"

	"k8s.io/client-go/rest"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/accountuser"
	"github.com/coracle-k8s/coracle/internal/base/callout"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/manifest"
	"github.com/coracle-k8s/coracle/internal/testkit/bubble"
	"github.com/coracle-k8s/coracle/internal/testkit/process"
)

// A Program is a controller or an operator, for [Env.Run].
type Program struct {
	// Name stands for it in failures and in the history.
	Name string
	// User is its identity, such as a [ServiceAccount], which gets that account's groups.
	// Empty means a user who is called Name and may do anything.
	User string
	// Main is called anew for each start, and must keep nothing from an earlier one.
	// It calls [Host.Ready], and returns when ctx ends, which is when the program is killed.
	Main func(ctx context.Context, h Host) error
}

// A Host is what one start of a [Program] is given.
type Host struct {
	// Config is for the program's clients. They stop working when it is killed.
	Config *rest.Config
	// Webhooks answers the calls of admission and conversion webhooks, under the paths in their manifests.
	Webhooks *http.ServeMux
	// Ready says that the webhooks are registered and the caches are filled.
	Ready func()
	// Logger's last lines are shown if the test fails.
	Logger *slog.Logger
}

// A Process is a [Program] that has been started.
type Process struct {
	env   *Env
	inner *process.Process
}

// Run starts a program, and returns when it is ready. It is killed when the test ends.
// The webhook configurations that [Manifests] has left out are applied if the program serves them.
//
// The test fails if the program panics, or if Main returns before it is killed. Once a fault has fired,
// a Main that returns an error is started again instead, as it would be in a cluster.
func (e *Env) Run(p Program) *Process {
	e.t.Helper()
	if p.Name == "" || p.Main == nil {
		e.must(errors.New("a Program needs a Name and a Main"))
	}
	if bubble.ID() != "" {
		disarmOnce()
	}
	user := userOf(p)
	e.usage.introduce(user.Name, user.Groups)
	inner, err := e.faults.processes.Add(process.Program{
		Name: p.Name, User: user, Connect: e.server.RESTConfigFor, Excused: e.faults.fired.Load,
		Main: func(ctx context.Context, h process.Host) error { return p.Main(ctx, Host(h)) },
		Fail: e.report,
		Note: func(text string) { e.history.Note(p.Name, text) },
	})
	e.must(err)
	e.t.Cleanup(func() {
		e.t.Helper()
		inner.Close()
		if log := inner.Log(); log != "" && e.t.Failed() && !e.brief() {
			e.t.Log(fmt.Sprintf("the last lines that %q has logged:\n", p.Name) + log)
		}
	})
	e.must(inner.Start())
	e.must(e.applyWebhooksOf(inner))
	return &Process{e, inner}
}

var disarmOnce = sync.OnceFunc(DisarmErrorBackoff)

func userOf(p Program) auth.User {
	if p.User == "" {
		return auth.User{Name: p.Name, Groups: []string{"system:masters"}}
	}
	user := auth.User{Name: p.User}
	if account, ok := strings.CutPrefix(p.User, accountuser.Prefix); ok {
		namespace, _, _ := strings.Cut(account, ":")
		user.Groups = accountuser.Groups(namespace)
	}
	return user
}

// applyWebhooksOf applies each configuration that was left out, and of which a process serves a webhook.
func (e *Env) applyWebhooksOf(p *process.Process) error {
	for _, d := range e.unanswered {
		served := slices.ContainsFunc(jsonx.List(d.Object, "webhooks"), func(webhook any) bool {
			fields, _ := webhook.(map[string]any)
			return p.Serves(callout.EndpointOf(jsonx.Map(fields, "clientConfig")).Service.Path)
		})
		if !served {
			continue
		}
		if err := e.server.Apply(context.Background(), &manifest.Batch{Documents: []manifest.Document{d}}); err != nil {
			return err
		}
		e.leftOut = slices.DeleteFunc(slices.Clone(e.leftOut), func(line string) bool { return line == unansweredLine(d) })
	}
	return nil
}

func (e *Env) restartPrograms() {
	e.t.Helper()
	for _, p := range e.faults.processes.All() {
		if p.Running() {
			(&Process{e, p}).Restart()
		}
	}
}

// Kill ends the program as SIGKILL would: it writes nothing more, gives up no lease, and its webhooks stop answering.
func (p *Process) Kill() { p.inner.Kill() }

// Restart kills the program if it is running, starts it again, and returns when it is ready.
func (p *Process) Restart() {
	p.env.t.Helper()
	p.inner.Kill()
	p.env.must(p.inner.Start())
}
