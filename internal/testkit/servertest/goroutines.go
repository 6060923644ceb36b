package servertest

import (
	"context"
	"fmt"
	"runtime/pprof"
	"strconv"
	"strings"
	"time"
)

// patience is how long a closed server's goroutines may take to end. Those that
// net/http runs for a connection end a moment after it is closed.
const patience = 10 * time.Second

// A label tells one server's goroutines from all others, so that tests may run in parallel.
// It is a profiler label, which a goroutine hands on to those that it starts.
type label string

func (l label) do(f func()) {
	pprof.Do(context.Background(), pprof.Labels("server", string(l)), func(context.Context) { f() })
}

// awaitNone returns an error with the stacks of the goroutines that are left after a time.
func (l label) awaitNone(limit time.Duration) error {
	for pause := 100 * time.Microsecond; ; pause *= 2 {
		var profile strings.Builder
		if err := pprof.Lookup("goroutine").WriteTo(&profile, 1); err != nil {
			return err
		}
		var left []string
		for stack := range strings.SplitSeq(profile.String(), "\n\n") {
			if strings.Contains(stack, strconv.Quote(string(l))) {
				left = append(left, stack)
			}
		}
		switch {
		case left == nil:
			return nil
		case pause > limit:
			return fmt.Errorf("goroutines have outlived the server:\n%s", strings.Join(left, "\n\n"))
		}
		time.Sleep(pause)
	}
}
