package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"sync/atomic"

	"github.com/coracle-k8s/coracle/test/internal/workload"
)

// counter has clients increment one object by read-modify-write while others
// patch keys of their own into it unconditionally. No update may be lost.
func (t *trial) counter(ctx context.Context) (string, error) {
	const updaters, patchers, each = 12, 4, 10
	var conflicts atomic.Int64
	for round := range t.rounds {
		name := fmt.Sprintf("counter-%d", round)
		if _, err := write(ctx, t.admin, change{Type: added, Name: name}); err != nil {
			return "", err
		}
		err := workload.Parallel(ctx, updaters+patchers, func(ctx context.Context, id int) (err error) {
			c := t.client()
			defer c.Close()
			for i := 0; i < each && err == nil; i++ {
				if id < patchers {
					patch := fmt.Appendf(nil, `{"spec":{"settings":{"key-%d-%d":"set"}}}`, id, i)
					_, err = c.Do(ctx, workload.Patch(path(name), patch), http.StatusOK)
				} else {
					// Each conflict needs another client's success, which bounds them.
					err = increment(ctx, c, name, (updaters+patchers)*each, &conflicts)
				}
			}
			return err
		})
		if err != nil {
			return "", err
		}
		o, err := fetch(ctx, t.admin, workload.Get(path(name)), http.StatusOK)
		if err != nil {
			return "", err
		}
		if o.Spec.Counter != updaters*each {
			return "", fmt.Errorf("the counter is %d after %d increments", o.Spec.Counter, updaters*each)
		}
		for i := range patchers * each {
			if key := fmt.Sprintf("key-%d-%d", i/each, i%each); o.Spec.Settings[key] != "set" {
				return "", fmt.Errorf("the patch of %s is lost", key)
			}
		}
	}
	return fmt.Sprintf("%d increments and %d patches kept, through %d conflicts",
		t.rounds*updaters*each, t.rounds*patchers*each, conflicts.Load()), nil
}

func increment(ctx context.Context, c *workload.Client, name string, attempts int, conflicts *atomic.Int64) error {
	for range attempts {
		var o map[string]any
		answer, err := c.Do(ctx, workload.Get(path(name)), http.StatusOK)
		if err == nil {
			err = json.Unmarshal(answer, &o)
		}
		spec, ok := o["spec"].(map[string]any)
		if !ok {
			return cmp.Or(err, fmt.Errorf("%s has no spec", name))
		}
		count, _ := spec["counter"].(float64)
		spec["counter"] = count + 1
		body, _ := json.Marshal(o)
		if _, err = c.Do(ctx, workload.Put(path(name), body), http.StatusOK); workload.Code(err) != http.StatusConflict {
			return err
		}
		conflicts.Add(1)
	}
	return fmt.Errorf("one increment met %d conflicts, more than there are other writes", attempts)
}
