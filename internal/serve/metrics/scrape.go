package metrics

import (
	"net/http"
	"strconv"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// Handler serves the metrics, with those of the Go runtime and the process.
func (m *Metrics) Handler() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		registry := prometheus.NewRegistry()
		registry.MustRegister(m, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
		promhttp.HandlerFor(registry, promhttp.HandlerOpts{}).ServeHTTP(w, r)
	})
}

// Describe announces nothing, which makes this an unchecked [prometheus.Collector].
func (m *Metrics) Describe(chan<- *prometheus.Desc) {}

// Collect implements [prometheus.Collector].
func (m *Metrics) Collect(out chan<- prometheus.Metric) {
	for _, metric := range m.read() {
		out <- metric
	}
}

func (m *Metrics) read() (r []prometheus.Metric) {
	names := []string{"component", "verb", "group", "version", "resource", "subresource", "scope", "dry_run", "code"}
	describe := func(name, help string, labels ...string) *prometheus.Desc {
		return prometheus.NewDesc(name, help, labels, nil)
	}
	total := describe("apiserver_request_total", "Requests that have ended.", names...)
	duration := describe("apiserver_request_duration_seconds", "Time from a request's arrival to its end.", names[:8]...)
	running := describe("apiserver_longrunning_requests", "Watches and other streams that are open.", names[:7]...)
	inFlight := describe("apiserver_current_inflight_requests", "Requests being answered, but for streams.", "request_kind")
	objects := describe("apiserver_storage_objects", "Stored objects.", "resource")
	rejections := describe("apiserver_admission_webhook_rejection_count", "Requests that a webhook refused or failed.",
		"name", "type", "operation", "error_type", "rejection_code")
	deprecated := describe("apiserver_requested_deprecated_apis", "Deprecated APIs that have been requested.",
		"group", "version", "resource", "subresource", "removed_release")
	seats := describe("apiserver_flowcontrol_nominal_limit_seats", "A priority level's own seats.", "priority_level")
	seated := describe("apiserver_flowcontrol_current_executing_requests", "Requests that hold a seat.", "priority_level")
	waiting := describe("apiserver_flowcontrol_current_inqueue_requests", "Requests that wait for a seat.", "priority_level")
	add := func(desc *prometheus.Desc, t prometheus.ValueType, value float64, labels ...string) {
		if metric, err := prometheus.NewConstMetric(desc, t, value, labels...); err == nil { // else a label is not UTF-8
			r = append(r, metric)
		}
	}

	snapshot := m.Store.Snapshot()
	for resource := range snapshot.Resources() {
		add(objects, prometheus.GaugeValue, float64(snapshot.Count(resource)), resource)
	}
	for _, l := range m.Fairness.Loads() {
		add(seats, prometheus.GaugeValue, float64(l.Seats), l.Level)
		add(seated, prometheus.GaugeValue, float64(l.Seated), l.Level)
		add(waiting, prometheus.GaugeValue, float64(l.Waiting), l.Level)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for api := range m.deprecated {
		add(deprecated, prometheus.GaugeValue, 1, api.group, api.version, api.resource, api.subresource, api.removedIn)
	}
	add(inFlight, prometheus.GaugeValue, float64(m.reads), "readOnly")
	add(inFlight, prometheus.GaugeValue, float64(m.writes), "mutating")
	for key, s := range m.requests {
		labels := []string{"apiserver", key.verb, key.group, key.version, key.resource, key.subresource, key.scope, key.dryRun}
		for code, n := range s.codes {
			add(total, prometheus.CounterValue, float64(n), append(labels, strconv.Itoa(code))...)
		}
		if key.verb == "WATCH" && key.dryRun == "" {
			add(running, prometheus.GaugeValue, float64(s.running), labels[:7]...)
		}
		if metric, err := prometheus.NewConstHistogram(duration, s.count, s.seconds, s.cumulative(), labels...); err == nil {
			r = append(r, metric)
		}
	}
	for key, n := range m.rejections {
		phase, cause := "validating", "no_error"
		if key.Mutating {
			phase = "admit"
		}
		if key.Failed {
			cause = "calling_webhook_error"
		}
		add(rejections, prometheus.CounterValue, float64(n), key.Name, phase, string(key.Operation), cause, strconv.Itoa(int(key.Code)))
	}
	return r
}

func (s *series) cumulative() map[float64]uint64 {
	buckets, sum := make(map[float64]uint64, len(bounds)), uint64(0)
	for i, bound := range bounds {
		sum += s.buckets[i]
		buckets[bound] = sum
	}
	return buckets
}
