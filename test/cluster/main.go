// Command cluster compares Coracle's simulated cluster with the real controllers and scheduler. README.md explains it.
//
//	cluster record -reference DIR [-run REGEXP] [-twice] FILE...
//	cluster check -coracle BINARY [-run REGEXP] FILE...
//	cluster random -coracle BINARY -reference DIR [-seed N] [-count N] [-save FILE]
//	cluster print [-seed N] [-count N]
//	cluster bench -coracle BINARY [-reference DIR] [-pods N] [-nodes N] [-growth N]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"sync"
	"syscall"

	"github.com/coracle-k8s/coracle/test/internal/launch"
	"github.com/coracle-k8s/coracle/test/internal/workload"
)

type command struct {
	launch.Target
	run      *regexp.Regexp
	twice    bool
	parallel int
	files    []string

	seed, count         uint64
	save                string
	pods, nodes, growth int

	mu       sync.Mutex // guards failures, and the output
	failures int
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	c := &command{}
	modes := map[string]func(context.Context) error{"record": c.record, "check": c.check, "random": c.random, "print": c.print, "bench": c.bench}
	if len(args) == 0 || modes[args[0]] == nil {
		return fmt.Errorf("the first argument is one of %v", sortedKeys(modes))
	}
	flags := flag.NewFlagSet(args[0], flag.ExitOnError)
	c.Bind(flags)
	flags.Func("run", "play the scenarios whose names match", func(pattern string) (err error) {
		c.run, err = regexp.Compile(pattern)
		return err
	})
	flags.BoolVar(&c.twice, "twice", false, "play each scenario twice, and report where the oracle does not repeat itself")
	flags.IntVar(&c.parallel, "parallel", 16, "scenarios at a time")
	flags.Uint64Var(&c.seed, "seed", 1, "the seed of the first random sequence")
	flags.Uint64Var(&c.count, "count", 200, "how many random sequences")
	flags.StringVar(&c.save, "save", "", "a file of scenarios to write, with recordings, for the random sequences that fail")
	flags.IntVar(&c.pods, "pods", 5000, "how many Pods the benchmark rolls out")
	flags.IntVar(&c.nodes, "nodes", 100, "on how many nodes")
	flags.IntVar(&c.growth, "growth", 10, "by how much the benchmark grows for a large run on Coracle, and how often the small one runs; 1 leaves the large one out")
	_ = flags.Parse(args[1:]) // it exits on an error
	c.files, c.parallel = flags.Args(), max(1, c.parallel)
	return modes[args[0]](ctx)
}

// report prints what is wrong with a scenario, if anything is.
func (c *command) report(name, problem string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if problem == "" {
		fmt.Println("ok  ", name)
		return
	}
	c.failures++
	fmt.Printf("FAIL %s: %s\n", name, problem)
}

func (c *command) conclude(total int, verb string) error {
	summary := fmt.Sprintf("%d of %d %s", total-c.failures, total, verb)
	if c.failures > 0 {
		return errors.New(summary)
	}
	fmt.Println(summary)
	return nil
}

// A topic is a file of scenarios, with its recordings.
type topic struct {
	file       string
	scenarios  []*scenario
	recordings map[string]recording
}

func loadTopic(file string) (t *topic, err error) {
	t = &topic{file: file}
	if t.scenarios, err = loadScenarios(file); err != nil {
		return nil, err
	}
	t.recordings, err = loadRecordings(file)
	return t, err
}

// choose returns the scenarios that -run names, or without it those that byDefault accepts, and the topic of each.
func (c *command) choose(byDefault func(*topic, *scenario) bool) (chosen []*scenario, topics map[*scenario]*topic, err error) {
	if len(c.files) == 0 {
		return nil, nil, errors.New("name at least one file of scenarios")
	}
	topics = map[*scenario]*topic{}
	for _, file := range c.files {
		t, err := loadTopic(file)
		if err != nil {
			return nil, nil, err
		}
		for _, sc := range t.scenarios {
			if c.run == nil && byDefault(t, sc) || c.run != nil && c.run.MatchString(sc.Name) {
				chosen, topics[sc] = append(chosen, sc), t
			}
		}
	}
	if chosen == nil && c.run != nil {
		return nil, nil, fmt.Errorf("no scenario matches %s", c.run)
	}
	return chosen, topics, nil
}

func (c *command) record(ctx context.Context) error {
	chosen, topics, err := c.choose(func(t *topic, sc *scenario) bool { return t.recordings[sc.Name].digest != sc.digest() })
	if err != nil {
		return err
	}
	if chosen == nil {
		fmt.Println("all is recorded; -run records anew")
		return nil
	}
	o, err := startOracle(ctx, c.Reference)
	if err != nil {
		return err
	}
	defer o.stop()
	var plays []*scenario
	for _, sc := range chosen {
		if plays = append(plays, sc); c.twice {
			plays = append(plays, sc)
		}
	}
	var mu sync.Mutex // guards the topics and the two maps
	played, failed := map[*scenario]bool{}, map[*scenario]bool{}
	o.playAll(plays, c.parallel, func(i int, r recording, err error) {
		mu.Lock()
		defer mu.Unlock()
		sc, t := plays[i], topics[plays[i]]
		if err == nil && !played[sc] {
			t.recordings[sc.Name] = r
			err = saveRecordings(t.file, t.scenarios, t.recordings)
		}
		switch {
		case failed[sc]:
		case err != nil:
			failed[sc] = true
			c.report(sc.Name, err.Error())
		case played[sc] || !c.twice:
			d := sc.differences(t.recordings[sc.Name], r)
			if d != "" {
				d = "the oracle does not repeat itself " + d
			}
			c.report(sc.Name, d)
		}
		played[sc] = true
	})
	return c.conclude(len(chosen), "scenarios are recorded")
}

func (c *command) check(ctx context.Context) error {
	chosen, topics, err := c.choose(func(*topic, *scenario) bool { return true })
	if err != nil {
		return err
	}
	each(len(chosen), c.parallel, func(i int) {
		sc := chosen[i]
		got, err := playOnCoracle(ctx, c.Coracle, sc)
		c.report(sc.Name, sc.verdict(topics[sc].recordings[sc.Name], got, err))
	})
	return c.conclude(len(chosen), "scenarios match")
}

func startCoracle(binary string, nodes int) (*launch.Server, error) {
	return launch.Start(launch.Target{Coracle: binary, ServiceAccounts: true, Flags: []string{fmt.Sprint("--nodes=", nodes)}})
}

// playOnCoracle gives a scenario a server of its own.
func playOnCoracle(ctx context.Context, binary string, sc *scenario) (recording, error) {
	server, err := startCoracle(binary, firstNodes)
	if err != nil {
		return recording{}, err
	}
	defer server.Stop()
	c, err := connect(ctx, clientOf(server))
	if err != nil {
		return recording{}, err
	}
	defer c.close()
	c.pulse = func(ctx context.Context) error {
		return await(ctx, "the server to rest", func() bool { return workload.Asleep(server.PIDs()[0]) })
	}
	return newSession(c, sc, 1).play()
}
