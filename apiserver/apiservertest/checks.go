package apiservertest

import (
	"errors"
	"fmt"

	"github.com/coracle-k8s/coracle/internal/testkit/history"
)

// Settle returns when all is quiet: no object but a lease has changed for a while, and no request waits for its reply.
// That while is five seconds of a synctest bubble's clock, or half a second of real time.
//
// It ends the test as soon as it sees the same objects written again and again, and says which fields differ.
func (e *Env) Settle() {
	e.t.Helper()
	if e.run != nil {
		e.run.Settle(placeOfCall("Settle"))
		return
	}
	e.must(e.faults.processes.AwaitRecovery())
	if err := e.history.Settle(0); err != nil {
		e.must(fmt.Errorf("the cluster does not settle: %w", err))
	}
}

// CheckIdle ends the test if a controller writes although it has nothing to do, even if the write changes nothing.
//
// It settles, and lets a minute pass on a bubble's clock, or a second of real time. Then it sends an event for each object that
// a client watches, which changes only its resourceVersion, and at last restarts the programs. Leases may be written meanwhile.
func (e *Env) CheckIdle() {
	e.t.Helper()
	if e.run != nil {
		e.run.Settle(placeOfCall("CheckIdle"))
		defer e.run.Spare()()
	}
	if err := e.history.CheckIdle(e.restartPrograms); err != nil {
		e.must(fmt.Errorf("the idle check failed: %w", err))
	}
}

// A State is the server's objects just after one change. Read it with [List] and [Get], during the check only.
type State struct {
	// Change is what led to the state. It is empty for the state at the call of [Env.Always].
	Change Record

	state *history.State
}

// Always checks an invariant now and after every change, whoever makes it. The first error fails the test, and names the write.
//
// Writes wait for the check, so it sees every state, in order, and needs no lock for what it remembers.
// It must not write to the server, or call FailNow as t.Fatal does.
func (e *Env) Always(name string, check func(State) error) {
	e.t.Helper()
	if check == nil {
		e.must(errors.New("the check given to Always is nil"))
	}
	e.must(e.history.Always(name, func(s *history.State) error { return check(State{newRecord(s.Change), s}) }))
}

// List returns the objects of a resource, such as "pods" or "deployments.apps", in all namespaces.
// T is the Go type of the version that is stored, or unstructured.Unstructured.
// Later checks get the same maps and slices, so the objects must not be changed.
func List[T any](s State, resource string) []T { return history.List[T](s.state, resource) }

// Get is [List] for one object. It returns nil if there is none.
func Get[T any](s State, resource, namespace, name string) *T {
	return history.Get[T](s.state, resource, namespace, name)
}
