package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
)

func (c *command) generated() (scenarios []*scenario) {
	for i := range c.count {
		scenarios = append(scenarios, generate(c.seed+i))
	}
	return scenarios
}

// yaml returns a generated scenario as an item of a file.
func (sc *scenario) yaml() string {
	var out strings.Builder
	fmt.Fprintf(&out, "- name: %s\n  ownNodes: %d\n  ignore: %s\n  steps:\n", sc.Name, sc.OwnNodes, encode(sc.Ignore))
	for _, step := range sc.Steps {
		verb := sortedKeys(only(step, verbs...))[0]
		fmt.Fprintf(&out, "  - {%s: %s", verb, step[verb])
		for _, key := range sortedKeys(step) {
			if key != verb {
				fmt.Fprintf(&out, ", %s: %s", key, encode(step[key]))
			}
		}
		out.WriteString("}\n")
	}
	return out.String()
}

func (c *command) print(context.Context) error {
	for _, sc := range c.generated() {
		fmt.Println(sc.yaml())
	}
	return nil
}

// random plays generated scenarios on both sides at once.
func (c *command) random(ctx context.Context) error {
	if c.Coracle == "" || c.Reference == "" {
		return errors.New("random needs both -coracle and -reference")
	}
	o, err := startOracle(ctx, c.Reference)
	if err != nil {
		return err
	}
	defer o.stop()
	scenarios := c.generated()
	type outcome struct {
		got recording
		err error
	}
	outcomes := make([]chan outcome, len(scenarios))
	for i := range outcomes {
		outcomes[i] = make(chan outcome, 1)
	}
	go each(len(scenarios), c.parallel, func(i int) {
		got, err := playOnCoracle(ctx, c.Coracle, scenarios[i])
		outcomes[i] <- outcome{got, err}
	})

	var mu sync.Mutex // guards failed and recordings
	var failed []*scenario
	recordings := map[string]recording{}
	o.playAll(scenarios, c.parallel, func(i int, want recording, err error) {
		sc, ours := scenarios[i], <-outcomes[i]
		problem := sc.verdict(want, ours.got, ours.err)
		if err != nil {
			problem = "on the oracle: " + err.Error()
		}
		if problem != "" {
			problem += "\n" + sc.yaml()
			mu.Lock()
			failed, recordings[sc.Name] = append(failed, sc), want
			mu.Unlock()
		}
		c.report(sc.Name, problem)
	})
	if c.save != "" && failed != nil {
		if err := saveTopic(c.save, failed, recordings); err != nil {
			return err
		}
	}
	return c.conclude(len(scenarios), "sequences match")
}

func saveTopic(file string, scenarios []*scenario, recordings map[string]recording) error {
	var items []string
	for _, sc := range scenarios {
		items = append(items, sc.yaml())
	}
	if err := os.WriteFile(file, []byte(strings.Join(items, "\n")), 0o644); err != nil {
		return err
	}
	return saveRecordings(file, scenarios, recordings)
}
