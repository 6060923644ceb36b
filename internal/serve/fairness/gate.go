// Package fairness is API priority and fairness. A FlowSchema sorts a request into a flow of a priority
// level. Each level has a share of the server's seats, and a request that finds none free waits in one of
// the level's queues, so that a client who floods the server delays hardly anyone but itself.
//
// The package has the two kinds, their default objects and their controller too.
package fairness

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

const (
	schemaHeader = "X-Kubernetes-Pf-Flowschema-Uid"
	levelHeader  = "X-Kubernetes-Pf-Prioritylevel-Uid"
	// longestWait bounds the time in a queue, however long a request may take.
	longestWait = time.Minute
)

// A Gate gives out the seats of one server.
type Gate struct {
	store *store.Store
	// freeReads and freeWrites say that those requests need no seat.
	freeReads, freeWrites bool
	pool                  pool

	// masters has only the schema of system:masters, which comes first and cannot change. So a
	// server that only its administrators use never decodes the others, which are in all.
	masters, all atomic.Pointer[routes]
	building     sync.Mutex // held while all is replaced
}

// New returns a Gate whose seats are the sum of two counts. Zero means
// the default, and a negative count that those requests need no seat.
func New(s *store.Store, reads, writes int) *Gate {
	const plenty = 1 << 28 // keeps the arithmetic from overflowing
	reads, writes = min(cmp.Or(reads, 400), plenty), min(cmp.Or(writes, 200), plenty)
	return &Gate{store: s, freeReads: reads < 0, freeWrites: writes < 0, pool: pool{seats: int64(max(reads, 0) + max(writes, 0))}}
}

// A Flow is where a request belongs. The zero Flow needs no seat.
type Flow struct {
	route *route
	// distinguisher tells the flows of one schema apart.
	distinguisher string
	needsSeat     bool
}

// Classify returns the flow of a request, by the first schema that matches it.
func (g *Gate) Classify(r *auth.Request) Flow {
	if slices.Contains(r.User.Groups, "system:masters") {
		return Flow{route: g.routesOfMasters().fallback}
	}
	route, free := g.routesOfAll().find(r), g.freeWrites
	if r.Verb == "get" || r.Verb == "list" || r.Verb == "watch" {
		free = g.freeReads
	}
	return Flow{route: route, distinguisher: route.spec.distinguish(r), needsSeat: route.level != nil && !free}
}

// SetHeaders tells the client the UIDs of its schema and its level. Their names may be a secret.
func (f Flow) SetHeaders(h http.Header, protoMajor int) {
	if protoMajor == 2 { // net/http would make the names' lower case anew for each reply
		h["x-kubernetes-pf-flowschema-uid"], h["x-kubernetes-pf-prioritylevel-uid"] = f.route.schemaUID, f.route.levelUID
		return
	}
	h[schemaHeader], h[levelHeader] = f.route.schemaUID, f.route.levelUID
}

// Enter takes a seat. A request waits for one for a quarter of the time that it
// has left, which without a deadline is the timeout given, and then gets 429.
func (g *Gate) Enter(ctx context.Context, f Flow, timeout time.Duration) (Seat, error) {
	if !f.needsSeat {
		return Seat{}, nil
	}
	seat, w := g.pool.take(f.route.level, flowID{f.route.name, f.distinguisher})
	if w != nil {
		if deadline, ok := ctx.Deadline(); ok {
			timeout = time.Until(deadline)
		}
		timer := time.NewTimer(min(timeout/4, longestWait))
		defer timer.Stop()
		select {
		case <-w.seated:
		case <-timer.C:
		case <-ctx.Done():
		}
		seat = g.pool.stopWaiting(w)
	}
	if seat.level == nil {
		return Seat{}, TooManyRequests()
	}
	return seat, nil
}

// A Load says how busy a level is. Seats are its nominal ones.
type Load struct {
	Level                  string
	Seats, Seated, Waiting int64
}

// Loads returns that of each level, in no order.
func (g *Gate) Loads() (loads []Load) {
	g.routesOfAll() // it brings the pool's levels up to date
	g.pool.mu.Lock()
	defer g.pool.mu.Unlock()
	for name, l := range g.pool.levels {
		loads = append(loads, Load{name, l.nominal, l.used, int64(l.queues.waiting)})
	}
	return loads
}

// TooManyRequests returns the answer to a request for which there is no room.
func TooManyRequests() error {
	return apierrors.NewTooManyRequests("Too many requests, please try again later.", 1)
}
