package storage

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"

	"github.com/coracle-k8s/coracle/test/etcdtest"
	"github.com/coracle-k8s/coracle/test/internal/workload"
)

// A call is one request about a ConfigMap that holds one value. No value is written twice.
type call struct{ method, name, expect, value string }

// A reply has the code zero if the outcome is unknown.
type reply struct {
	code  int
	value string
}

func (c call) request() workload.Request {
	r := workload.Request{Method: c.method, Path: configMaps + "/" + c.name}
	switch c.method {
	case http.MethodPost:
		return create(c.name, c.value)
	case http.MethodPatch:
		r.Type = workload.JSONPatch
		r.Body = fmt.Appendf(nil, `[{"op":"test","path":"/data/value","value":%q},{"op":"replace","path":"/data/value","value":%q}]`, c.expect, c.value)
	}
	return r
}

// on is what a call does to a value, which is empty if there is no object.
func (c call) on(value string) (reply, string) {
	switch {
	case c.method == http.MethodPost && value == "":
		return reply{http.StatusCreated, c.value}, c.value
	case c.method == http.MethodPost:
		return reply{code: http.StatusConflict}, value
	case value == "":
		return reply{code: http.StatusNotFound}, value
	case c.method == http.MethodGet:
		return reply{http.StatusOK, value}, value
	case c.method == http.MethodDelete:
		return reply{code: http.StatusOK}, ""
	case c.expect == value:
		return reply{http.StatusOK, c.value}, c.value
	}
	return reply{code: http.StatusUnprocessableEntity}, value
}

var model = porcupine.Model{
	Init: func() any { return "" },
	Step: func(state, input, output any) (bool, any) {
		want, next := input.(call).on(state.(string))
		return output == want || output == reply{}, next
	},
	Partition: func(history []porcupine.Operation) [][]porcupine.Operation {
		byName := map[string][]porcupine.Operation{}
		for _, op := range history {
			name := op.Input.(call).name
			byName[name] = append(byName[name], op)
		}
		return slices.Collect(maps.Values(byName))
	},
}

// A load is clients that record what they ask and what they are told.
type load struct {
	t        *testing.T
	began    time.Time
	answered atomic.Int64
	stop     atomic.Bool
	clients  sync.WaitGroup

	mu      sync.Mutex // guards history
	history []porcupine.Operation
}

func startLoad(t *testing.T, servers ...*server) *load {
	l := &load{t: t, began: time.Now()}
	for id := range 8 {
		l.clients.Go(func() { l.run(id, workload.NewClient(servers[id%len(servers)].Server)) })
	}
	t.Cleanup(func() { l.stop.Store(true); l.clients.Wait() })
	return l
}

// run contends for a few objects, and now and then makes one that nobody else touches.
func (l *load) run(id int, client *workload.Client) {
	defer client.Close()
	random, seen := rand.New(rand.NewPCG(1, uint64(id))), map[string]string{}
	methods := []string{"GET", "GET", "GET", "PATCH", "PATCH", "PATCH", "POST", "DELETE"}
	for serial := 0; !l.stop.Load(); serial++ {
		name, value := fmt.Sprint("shared-", random.IntN(3)), fmt.Sprintf("%d-%d", id, serial)
		c := call{methods[random.IntN(len(methods))], name, seen[name], value}
		if serial%8 == 0 {
			c = call{method: http.MethodPost, name: "own-" + value, value: value}
		}
		if r := l.send(client, c); r.code == 0 {
			time.Sleep(200 * time.Millisecond)
		} else if r.value != "" {
			seen[c.name] = r.value
		}
	}
}

func (l *load) send(client *workload.Client, c call) (r reply) {
	op := porcupine.Operation{Input: c, Call: int64(time.Since(l.began)), Return: math.MaxInt64}
	answer, err := client.Do(context.Background(), c.request(), 0)
	var o object
	if code := workload.Code(err); code > 0 && code < 500 && json.Unmarshal(answer, &o) == nil {
		r, op.Return = reply{code, o.Data["value"]}, int64(time.Since(l.began))
		l.answered.Add(1)
	} else if c.method == http.MethodGet || errors.Is(err, syscall.ECONNREFUSED) {
		return r // it had no effect
	}
	op.Output = r
	l.mu.Lock()
	defer l.mu.Unlock()
	l.history = append(l.history, op)
	return r
}

// await lets the clients get more answers.
func (l *load) await(more int64) {
	l.t.Helper()
	want := l.answered.Load() + more
	must(l.t, workload.Await(l.t.Context(), func() error {
		if got := l.answered.Load(); got < want {
			return fmt.Errorf("%d of %d requests were answered", got, want)
		}
		return nil
	}))
}

// check ends the load and reads every object once more, so that a lost write breaks the history.
func (l *load) check(s *server) {
	l.t.Helper()
	l.stop.Store(true)
	l.clients.Wait()
	s.eventually(workload.Get(configMaps), http.StatusOK)
	for _, ops := range model.Partition(l.history) {
		if name := ops[0].Input.(call).name; l.send(s.client, call{method: http.MethodGet, name: name}).code == 0 {
			l.t.Errorf("the last read of %s failed", name)
		}
	}
	l.t.Logf("%d operations, %d of them with an unknown outcome", len(l.history), int64(len(l.history))-l.answered.Load())
	if verdict := porcupine.CheckOperationsTimeout(model, l.history, time.Minute); verdict != porcupine.Ok {
		l.t.Errorf("the history is not shown to be linearizable: %s", verdict)
	}
}

func TestModelRejectsAStaleRead(t *testing.T) {
	if porcupine.CheckOperations(model, []porcupine.Operation{
		{Input: call{method: http.MethodPost, name: "a", value: "1"}, Output: reply{http.StatusCreated, "1"}, Call: 1, Return: 2},
		{Input: call{method: http.MethodGet, name: "a"}, Output: reply{code: http.StatusNotFound}, Call: 3, Return: 4},
	}) {
		t.Error("the model accepts it")
	}
}

func TestLinearizableInMemory(t *testing.T) {
	s := serve(t, "--in-memory")
	l := startLoad(t, s)
	l.await(3000)
	l.check(s)
}

func TestLinearizableOnBoltThroughAKill(t *testing.T) {
	s := serve(t)
	l := startLoad(t, s)
	l.await(1500)
	s.Kill()
	s.restart()
	l.await(1500)
	l.check(s)
}

func TestLinearizableOnEtcdThroughTheLossOfTheLeaderAndAReplica(t *testing.T) {
	cluster := etcdtest.Start(t, 3)
	a, b := serve(t, cluster.Flag()), serve(t, cluster.Flag())
	l := startLoad(t, a, b)
	l.await(1000)
	cluster.Leader().Kill()
	l.await(1000)
	a.Kill()
	l.await(500)
	l.check(b)
}
