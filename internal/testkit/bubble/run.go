package bubble

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

const (
	// A bubble is stuck if this many looks in a row, with this much real time between them, find the same goroutines waiting.
	looks, lookEvery = 6, 500 * time.Millisecond
	// grace is how long a bubble that is overdue has to end by itself.
	grace = 5 * time.Second
)

// A Stuck is the error of a bubble that had to be left behind.
type Stuck struct {
	// Why is like "a goroutine waits on a socket".
	Why string
	// Stack is that of the goroutine which is to blame.
	Stack string
	// OnMutex says that it waits for a mutex, whose holder may be waiting for the clock.
	OnMutex bool
}

func (s *Stuck) Error() string { return strings.TrimSpace(s.Why + "\n" + s.Stack) }

// An Ending says how a bubble has ended.
type Ending struct {
	// Stuck is nil if the test's function has returned.
	Stuck *Stuck
	// Leak is the stack of a goroutine that has outlived the function, if any has.
	Leak string
}

// Run is synctest.Test for code that may misbehave. It returns even if goroutines are left over, if one keeps the clock from
// moving, or if the function is still running after a limit of real time. At that limit overdue is set, so that it can give up.
func Run(t *testing.T, limit time.Duration, f func(t *testing.T, overdue *atomic.Bool)) Ending {
	var (
		id                atomic.Value
		overdue, finished atomic.Bool
	)
	id.Store("")
	ended := make(chan any, 1)
	go func() {
		defer func() { ended <- recover() }()
		synctest.Test(t, func(t *testing.T) {
			id.Store(ID())
			t.Cleanup(func() { finished.Store(true) })
			f(t, &overdue)
		})
	}()

	ticker, began := time.NewTicker(lookEvery), time.Now()
	defer ticker.Stop()
	var last string
	for same := 0; ; {
		select {
		case cause := <-ended:
			switch {
			case cause == nil:
				return Ending{}
			case !strings.HasPrefix(fmt.Sprint(cause), "deadlock: "):
				panic(cause)
			case finished.Load():
				return Ending{Leak: firstStack(goroutinesOf(id.Load().(string)))}
			}
			return Ending{Stuck: &Stuck{Why: "the test waits for something that never comes:", Stack: testStack(goroutinesOf(id.Load().(string)))}}
		case <-ticker.C:
		}
		goroutines := goroutinesOf(id.Load().(string))
		awake := slices.DeleteFunc(slices.Clone(goroutines), goroutine.durable)
		if time.Since(began) > limit+grace {
			why := fmt.Sprintf("the test has not ended after %v of real time:", limit.Round(time.Second))
			return Ending{Stuck: &Stuck{Why: why, Stack: strings.TrimSpace(firstStack(awake) + "\n" + testStack(goroutines))}}
		}
		overdue.Store(time.Since(began) > limit)
		if now := fmt.Sprint(goroutines); len(awake) > 0 && !slices.ContainsFunc(awake, goroutine.busy) && now == last {
			same++
		} else {
			same, last = 0, now
		}
		if same == looks {
			return Ending{Stuck: stuckOn(awake)}
		}
	}
}

func stuckOn(awake []goroutine) *Stuck {
	const frozen = "the virtual clock cannot move, because a goroutine waits "
	for _, g := range awake {
		switch {
		case g.state == "IO wait", g.state == "syscall":
			return &Stuck{Stack: g.brief(), Why: frozen + "on a socket or a file. Switch off the program's ports, and give its " +
				"HTTP clients a RoundTripper that answers in memory:"}
		case !g.onMutex():
			return &Stuck{Stack: g.brief(), Why: frozen + "on a channel that was made outside this run. Make it in the program's Main:"}
		}
	}
	return &Stuck{OnMutex: true, Stack: awake[0].brief(), Why: frozen + "for a mutex that another holds while it waits:"}
}

// A goroutine is one entry of a dump of all stacks.
type goroutine struct{ state, frames string }

func goroutinesOf(id string) (found []goroutine) {
	dump := make([]byte, 1<<20)
	for runtime.Stack(dump, true) == len(dump) {
		dump = make([]byte, 2*len(dump))
	}
	for stack := range strings.SplitSeq(strings.TrimRight(string(dump), "\x00"), "\n\n") {
		if id != "" && idOf(stack) == id {
			header, frames, _ := strings.Cut(stack, "\n")
			_, state, _ := strings.Cut(header, "[")
			state, _, _ = strings.Cut(state, ",")
			found = append(found, goroutine{state, frames})
		}
	}
	return found
}

func (g goroutine) durable() bool {
	return strings.HasSuffix(g.state, "(durable)") || strings.HasPrefix(g.state, "synctest.") || strings.Contains(g.state, "(nil chan)") || g.state == "select (no cases)"
}

func (g goroutine) onMutex() bool { return strings.Contains(g.state, "Mutex.") }

// busy reports whether the goroutine gets on without the clock. The server's own mutexes are shared with other tests, and never held for long.
func (g goroutine) busy() bool {
	if !g.onMutex() {
		return !slices.Contains([]string{"IO wait", "syscall", "select", "chan receive", "chan send", "sync.WaitGroup.Wait"}, g.state)
	}
	for line := range strings.Lines(g.frames) {
		if !strings.HasPrefix(line, "\t") && !strings.HasPrefix(line, "sync.") && !strings.HasPrefix(line, "internal/") {
			return strings.HasPrefix(line, "github.com/coracle-k8s/coracle/internal/") || strings.Contains(line, "/apiservertest.")
		}
	}
	return false
}

// brief leaves out the middle of a long stack.
func (g goroutine) brief() string {
	lines := strings.Split(strings.TrimSpace(g.frames), "\n")
	if len(lines) > 24 {
		lines = slices.Concat(lines[:16], []string{"..."}, lines[len(lines)-8:])
	}
	return strings.Join(lines, "\n")
}

func firstStack(goroutines []goroutine) string {
	if len(goroutines) == 0 {
		return ""
	}
	return goroutines[0].brief()
}

func testStack(goroutines []goroutine) string {
	return firstStack(slices.DeleteFunc(goroutines, func(g goroutine) bool {
		return !strings.Contains(g.frames, "created by testing/synctest.testingSynctestTest")
	}))
}
