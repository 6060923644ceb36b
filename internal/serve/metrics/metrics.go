// Package metrics serves /metrics, under the reference's names, from a registry of the server's own.
package metrics

import (
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/serve/fairness"
	"github.com/coracle-k8s/coracle/internal/serve/front"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// maxSeries bounds the distinct label sets of requests, and of rejections. Only served resources
// become labels, but definitions and webhooks may come and go; the later ones are counted as "other".
const maxSeries = 4096

// Metrics count a server's work in plain numbers, which become Prometheus' at a
// scrape: a server that nobody scrapes pays next to nothing. It is a [front.Observer].
type Metrics struct {
	Store    *store.Store
	Fairness *fairness.Gate

	mu            sync.Mutex // guards all below
	requests      map[labelSet]*series
	rejections    map[admit.Rejection]uint64
	deprecated    map[deprecatedAPI]bool // those that have been requested
	reads, writes int                    // in flight
}

type labelSet struct{ verb, group, version, resource, subresource, scope, dryRun string }

type deprecatedAPI struct{ group, version, resource, subresource, removedIn string }

type series struct {
	codes   map[int]uint64
	buckets [len(bounds)]uint64 // not cumulative
	count   uint64
	seconds float64
	running int
}

var bounds = [...]float64{0.005, 0.025, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 1, 1.25, 1.5, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 45, 60}

func labelsOf(x *front.Exchange) labelSet {
	s := labelSet{verb: verbOf(x)}
	if x.Outcome.View == nil {
		return s
	}
	// These strings are the kind's own, so they keep no request alive.
	s.group, s.version, s.resource, s.subresource = x.Outcome.View.Resource.Group, x.Outcome.View.Version.Name, x.Outcome.View.Resource.Plural, x.Subresource
	s.scope = "cluster"
	switch {
	case x.Name != "" || x.Verb == "create":
		s.scope = "resource"
	case x.Namespace != "":
		s.scope = "namespace"
	}
	if x.Query.Has("dryRun") {
		s.dryRun = "All"
	}
	return s
}

func verbOf(x *front.Exchange) string {
	switch method := x.HTTP.Method; {
	case x.Verb == "list":
		return "LIST"
	case x.Verb == "watch":
		return "WATCH"
	case method == http.MethodPatch && strings.HasPrefix(x.HTTP.Header.Get("Content-Type"), "application/apply-patch"):
		return "APPLY"
	case method == http.MethodGet, method == http.MethodPost, method == http.MethodPut, method == http.MethodPatch, method == http.MethodDelete:
		return method
	}
	return "other"
}

// seriesOf returns the counters for a request. The caller holds mu.
func (m *Metrics) seriesOf(x *front.Exchange) *series {
	s := labelsOf(x)
	if removedIn, deprecated := x.Deprecation(); deprecated && len(m.deprecated) < maxSeries {
		if m.deprecated == nil {
			m.deprecated = map[deprecatedAPI]bool{}
		}
		m.deprecated[deprecatedAPI{s.group, s.version, s.resource, strings.Clone(s.subresource), removedIn}] = true
	}
	if known := m.requests[s]; known != nil {
		return known
	}
	if len(m.requests) >= maxSeries {
		s = labelSet{verb: s.verb, resource: "other"}
	}
	if m.requests[s] == nil {
		if m.requests == nil {
			m.requests = map[labelSet]*series{}
		}
		s.subresource = strings.Clone(s.subresource)
		m.requests[s] = &series{codes: map[int]uint64{}}
	}
	return m.requests[s]
}

// countInFlight adds n to the reads or the writes in flight. The caller holds mu.
func (m *Metrics) countInFlight(x *front.Exchange, n int) {
	switch {
	case x.LongRunning:
	case x.Verb == "get" || x.Verb == "list":
		m.reads += n
	default:
		m.writes += n
	}
}

// Received counts a request as in flight.
func (m *Metrics) Received(x *front.Exchange) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.countInFlight(x, 1)
}

// Started counts a watch.
func (m *Metrics) Started(x *front.Exchange) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.seriesOf(x).running++
}

// Finished counts a request and its time.
func (m *Metrics) Finished(x *front.Exchange) {
	seconds := time.Since(x.Began).Seconds()
	m.mu.Lock()
	defer m.mu.Unlock()
	if x.Authenticated {
		m.countInFlight(x, -1)
	}
	s := m.seriesOf(x)
	if x.Streaming {
		s.running--
	}
	s.codes[x.Code]++
	s.count, s.seconds = s.count+1, s.seconds+seconds
	for i, bound := range bounds {
		if seconds <= bound {
			s.buckets[i]++
			break
		}
	}
}

// Rejected counts a request that a webhook kept from going on.
func (m *Metrics) Rejected(r admit.Rejection) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.rejections == nil {
		m.rejections = map[admit.Rejection]uint64{}
	}
	r.Code = min(r.Code, 600)
	if m.rejections[r] == 0 && len(m.rejections) >= maxSeries {
		r.Name = "other"
	}
	r.Name = strings.Clone(r.Name)
	m.rejections[r]++
}
