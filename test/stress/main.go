// Command stress checks that a server stays correct under crashes, contention
// and unreasonable clients. Each check starts its own server.
//
//	stress -coracle BINARY|-reference DIR [-only NAME,...] [-rounds N] [-seed N]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/coracle-k8s/coracle/test/internal/launch"
	"github.com/coracle-k8s/coracle/test/internal/workload"
)

// check returns its figure, or why it failed.
type check struct {
	name string
	run  func(*trial, context.Context) (string, error)
}

var checks = []check{
	{"crash", (*trial).crash},
	{"counter", (*trial).counter},
	{"watch", (*trial).watch},
	{"slow-watcher", (*trial).slowWatcher},
	{"crd-churn", (*trial).crdChurn},
	{"limits", (*trial).limits},
}

// trial is one check's server, which has the Widget CRD and no objects.
type trial struct {
	server *launch.Server
	admin  *workload.Client // for the check's own goroutine
	rounds int
	seed   uint64
}

func (t *trial) client() *workload.Client { return workload.NewClient(t.server) }

// random gives each role in each round its own repeatable numbers.
func (t *trial) random(round, role int) *rand.Rand {
	return rand.New(rand.NewPCG(t.seed, uint64(round)<<32|uint64(role)))
}

func between(r *rand.Rand, low, high time.Duration) time.Duration {
	return low + time.Duration(r.Int64N(int64(high-low)))
}

func main() {
	if err := run(); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

func run() error {
	var target launch.Target
	target.Bind(flag.CommandLine)
	only := flag.String("only", "", "comma-separated checks to run")
	rounds := flag.Int("rounds", 3, "rounds of each check; slow-watcher always has one")
	seed := flag.Uint64("seed", 1, "seed of the random choices")
	flag.Parse()
	selected, err := workload.Select(checks, func(c check) string { return c.name }, *only)
	if err != nil {
		return err
	}
	if (target.Coracle == "") == (target.Reference == "") || *rounds < 1 || flag.NArg() > 0 {
		return errors.New("usage: stress -coracle BINARY|-reference DIR [-only NAME,...] [-rounds N] [-seed N]")
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	passed := 0
	for _, c := range selected {
		began, verdict := time.Now(), "ok"
		figure, err := runCheck(ctx, target, c, &trial{rounds: *rounds, seed: *seed})
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil {
			verdict, figure = "FAIL", err.Error()
		} else {
			passed++
		}
		fmt.Printf("%-4s %-12s %3.0f s  %s\n", verdict, c.name, time.Since(began).Seconds(), figure)
	}
	summary := fmt.Sprintf("%d of %d checks passed with seed %d", passed, len(selected), *seed)
	if passed < len(selected) {
		return errors.New(summary)
	}
	fmt.Println(summary)
	return nil
}

// runCheck bounds c in time and requires the server to be ready after it.
func runCheck(ctx context.Context, target launch.Target, c check, t *trial) (figure string, err error) {
	if t.server, err = launch.Start(target); err != nil {
		return "", err
	}
	defer t.server.Stop()
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute+time.Duration(t.rounds)*30*time.Second)
	defer cancel()
	t.admin = t.client()
	defer t.admin.Close()
	if err = workload.Install(ctx, t.admin); err != nil {
		return "", err
	}
	if figure, err = c.run(t, ctx); err == nil {
		_, err = t.admin.Do(ctx, workload.Get("/readyz"), http.StatusOK)
	}
	return figure, err
}
