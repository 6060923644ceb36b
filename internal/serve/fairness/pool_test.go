package fairness

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/coracle-k8s/coracle/auth"
)

func TestEveryPresetDecodes(t *testing.T) {
	for _, p := range defaults() {
		_, asSchema := decodeSpec[schemaSpec](p.Template)
		_, asLevel := decodeSpec[levelSpec](p.Template)
		if asSchema != nil || asLevel != nil || defaultSpec(p.Key) == nil {
			t.Errorf("%v: %v, %v", p.Key, asSchema, asLevel)
		}
	}
}

func TestWhatASchemaMatches(t *testing.T) {
	spec, err := decodeSpec[schemaSpec]([]byte(`{"spec":{"rules":[{
		"subjects":[{"kind":"Group","group":{"name":"g"}},{"kind":"ServiceAccount","serviceAccount":{"namespace":"n","name":"*"}}],
		"resourceRules":[{"verbs":["get"],"apiGroups":[""],"resources":["pods/log","nodes"],"namespaces":["*"]}],
		"nonResourceRules":[{"verbs":["*"],"nonResourceURLs":["/a","/b/*"]}]}]}}`))
	if err != nil {
		t.Fatal(err)
	}
	member := auth.User{Groups: []string{"g"}}
	for _, tc := range []struct {
		request auth.Request
		want    bool
	}{
		{auth.Request{User: member, Verb: "get", Resource: "pods", Subresource: "log", Namespace: "x"}, true},
		{auth.Request{User: member, Verb: "get", Resource: "pods", Namespace: "x"}, false},
		{auth.Request{User: member, Verb: "list", Resource: "nodes", Namespace: "x"}, false},
		{auth.Request{User: member, Verb: "get", Resource: "nodes"}, false},
		{auth.Request{User: member, Path: "/a/x"}, true},
		{auth.Request{User: member, Path: "/ax"}, false},
		{auth.Request{User: member, Path: "/b/x"}, true},
		{auth.Request{User: member, Path: "/b"}, false},
		{auth.Request{User: auth.User{Name: "system:serviceaccount:n:x"}, Path: "/a"}, true},
		{auth.Request{User: auth.User{Name: "system:serviceaccount:nn:x"}, Path: "/a"}, false},
	} {
		if got := spec.matches(&tc.request); got != tc.want {
			t.Errorf("%+v: got %v", tc.request, got)
		}
	}
}

func randomLevels(r *rand.Rand) map[string]*levelSpec {
	specs := map[string]*levelSpec{}
	for range 3 {
		s := &levelSpec{}
		s.Limited.NominalConcurrencyShares, s.Limited.LendablePercent = r.Int64N(5), r.Int64N(101)
		s.Limited.LimitResponse.Queuing = queuing{Queues: r.IntN(5), HandSize: 2, QueueLengthLimit: 3}
		if r.IntN(2) == 0 {
			s.Limited.BorrowingLimitPercent = new(r.Int64N(200))
		}
		specs[fmt.Sprint(r.IntN(4))] = s
	}
	return specs
}

func TestSeatsAreBoundedAndNoneIsLostOrLeftIdle(t *testing.T) {
	for seed := range uint64(100) {
		r, p, reconfigures := rand.New(rand.NewPCG(seed, 0)), &pool{seats: 10}, seed%2 == 0
		levels := p.configure(randomLevels(r))
		var seats []Seat
		var waiters []*waiter
		for range 400 {
			switch op, l := r.IntN(20), levels[fmt.Sprint(r.IntN(4))]; {
			case op == 0 && reconfigures:
				levels = p.configure(randomLevels(r))
			case op < 6 && len(seats) > 0:
				seats[r.IntN(len(seats))].Leave()
			case op < 9 && len(waiters) > 0:
				i := r.IntN(len(waiters))
				seats = append(seats, p.stopWaiting(waiters[i]))
				waiters = slices.Delete(waiters, i, i+1)
			case l != nil:
				seat, w := p.take(l, flowID{"s", fmt.Sprint(r.IntN(3))})
				seats = append(seats, seat)
				if w != nil {
					waiters = append(waiters, w)
				}
			}
			seats = slices.DeleteFunc(seats, func(s Seat) bool { return s.level == nil })
			var bound int64
			for name, l := range levels {
				bound += l.nominal + l.lendable
				if l.queues.waiting > 0 && l.hasRoom() || l.queues.waiting > 4*3 || !reconfigures && l.used > l.most {
					t.Fatalf("seed %d: level %s has %d seated and %d waiting, with %+v", seed, name, l.used, l.queues.waiting, l.limits)
				}
			}
			if !reconfigures && p.used > bound {
				t.Fatalf("seed %d: %d seats are in use, of at most %d", seed, p.used, bound)
			}
		}
		for _, w := range waiters {
			seats = append(seats, p.stopWaiting(w))
		}
		for i := range seats {
			seats[i].Leave()
		}
		var lendable int64
		var active int
		for _, l := range levels {
			lendable, active = lendable+l.lendable, active+len(l.queues.active)
		}
		if p.used != 0 || p.spare != lendable || len(p.backlog) != 0 || active != 0 {
			t.Fatalf("seed %d: at rest, %d seats are used, %d of %d are spare, and %d queues are left", seed, p.used, p.spare, lendable, active)
		}
	}
}
