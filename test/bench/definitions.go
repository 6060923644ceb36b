package main

import (
	"context"
	"net/http"
	"time"

	"github.com/coracle-k8s/coracle/test/internal/workload"
)

const manyDefinitions = 500

// loadDefinitions leaves a server running that has many CRDs, and no objects of them.
func (r *rig) loadDefinitions(ctx context.Context) error {
	if r.crds > 0 {
		return nil
	}
	r.stop()
	if err := r.launch(); err != nil {
		return err
	}
	c := workload.NewClient(r.server)
	defer c.Close()
	for ; r.crds < manyDefinitions; r.crds++ {
		definition, _, _ := workload.Another(r.crds)
		if _, err := c.Do(ctx, workload.Post(workload.CRDs, definition), http.StatusCreated); err != nil {
			return err
		}
	}
	return awaitServed(ctx, c, r.crds-1)
}

func awaitServed(ctx context.Context, c *workload.Client, number int) error {
	_, objects, _ := workload.Another(number)
	return workload.Await(ctx, func() error {
		_, err := c.Do(ctx, workload.Get(objects), http.StatusOK)
		return err
	})
}

// restartWithDefinitions times the recovery from SIGKILL, from exec until the last CRD is served.
func (r *rig) restartWithDefinitions(ctx context.Context) (result, error) {
	if err := r.loadDefinitions(ctx); err != nil {
		return result{}, err
	}
	return median(func() (time.Duration, error) {
		r.server.Kill()
		c, began := workload.NewClient(r.server), time.Now()
		defer c.Close()
		err := r.server.Restart()
		if err == nil {
			err = awaitServed(ctx, c, r.crds-1)
		}
		return time.Since(began), err
	})
}

// installAmongDefinitions times one more CRD, from its POST until an object of it has been created.
func (r *rig) installAmongDefinitions(ctx context.Context) (result, error) {
	if err := r.loadDefinitions(ctx); err != nil {
		return result{}, err
	}
	if err := workload.Sleep(ctx, settle); err != nil {
		return result{}, err
	}
	c := workload.NewClient(r.server)
	defer c.Close()
	return median(func() (time.Duration, error) {
		definition, objects, object := workload.Another(r.crds)
		r.crds++
		began := time.Now()
		_, err := c.Do(ctx, workload.Post(workload.CRDs, definition), http.StatusCreated)
		if err == nil {
			err = workload.Await(ctx, func() error {
				_, err := c.Do(ctx, workload.Post(objects, object), http.StatusCreated)
				return err
			})
		}
		return time.Since(began), err
	})
}
