package main

import (
	"context"
	"slices"
	"time"

	"github.com/coracle-k8s/coracle/test/internal/launch"
	"github.com/coracle-k8s/coracle/test/internal/workload"
)

// settle is the quiet time before RSS is read.
const settle = 2 * time.Second

func (r *rig) start(context.Context) (result, error) {
	return median(func() (time.Duration, error) {
		s, err := launch.Start(r.target)
		if err != nil {
			return 0, err
		}
		s.Stop()
		return s.Startup, nil
	})
}

func (r *rig) firstObject(ctx context.Context) (result, error) {
	return median(func() (time.Duration, error) {
		s, err := launch.Start(r.target)
		if err != nil {
			return 0, err
		}
		defer s.Stop()
		c, ready := workload.NewClient(s), time.Now()
		defer c.Close()
		if err = workload.CreateCRD(ctx, c); err == nil {
			err = workload.Await(ctx, func() error { return widgets.create(ctx, c, 0) })
		}
		return s.Startup + time.Since(ready), err
	})
}

func median(run func() (time.Duration, error)) (res result, err error) {
	times := make([]time.Duration, 3)
	for i := range times {
		if times[i], err = run(); err != nil {
			return result{}, err
		}
	}
	slices.Sort(times)
	return milliseconds(times[1]), nil
}

// restart times the recovery from SIGKILL, from exec until all objects are listed.
func (r *rig) restart(ctx context.Context) (result, error) {
	if err := r.load(ctx, widgets); err != nil {
		return result{}, err
	}
	r.server.Kill()
	c, began := workload.NewClient(r.server), time.Now()
	defer c.Close()
	if err := r.server.Restart(); err != nil {
		return result{}, err
	}
	var wrong error // a list that succeeds must be complete
	err := workload.Await(ctx, func() error {
		if wrong = widgets.listCount(ctx, c, "", r.objects); workload.Code(wrong) != 0 {
			return wrong
		}
		return nil
	})
	if err != nil {
		return result{}, err
	}
	return milliseconds(time.Since(began)), wrong
}

func (r *rig) idleRSS(ctx context.Context) (result, error) {
	if err := r.launch(); err != nil {
		return result{}, err
	}
	return r.settledRSS(ctx)
}

func (r *rig) loadedRSS(ctx context.Context) (result, error) {
	if err := r.load(ctx, widgets); err != nil {
		return result{}, err
	}
	return r.settledRSS(ctx)
}

func (r *rig) settledRSS(ctx context.Context) (result, error) {
	if err := workload.Sleep(ctx, settle); err != nil {
		return result{}, err
	}
	mib, err := workload.RSS(r.server.PIDs())
	return result{value: mib}, err
}

func milliseconds(d time.Duration) result { return result{value: d.Seconds() * 1000} }
