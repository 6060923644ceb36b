package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"
)

// ignoredFlags tune parts of kube-apiserver that Coracle does not have, or its logs. docs/envtest.md lists them.
// A name that ends in "?" needs no value.
const ignoredFlags = `
	external-hostname permit-address-sharing? permit-port-sharing?
	enable-priority-and-fairness? goaway-chance http2-max-streams-per-connection max-connection-bytes-per-sec min-request-timeout
	livez-grace-period shutdown-send-retry-after? shutdown-watch-termination-grace-period
	watch-cache? watch-cache-sizes default-watch-cache-size delete-collection-workers lease-reuse-duration-seconds
	storage-initialization-timeout storage-media-type
	etcd-count-metric-poll-period etcd-db-metric-poll-interval etcd-healthcheck-timeout etcd-readycheck-timeout
	kubelet-certificate-authority kubelet-client-certificate kubelet-client-key kubelet-preferred-address-types kubelet-timeout
	coordinated-leadership-lease-duration coordinated-leadership-renew-deadline coordinated-leadership-retry-period
	audit-log-mode audit-log-batch-buffer-size audit-log-batch-max-size audit-log-batch-max-wait audit-log-batch-throttle-burst
	audit-log-batch-throttle-enable? audit-log-batch-throttle-qps audit-log-truncate-max-batch-size audit-log-truncate-max-event-size
	logging-format vmodule log-flush-frequency log-json-info-buffer-size log-json-split-stream? log-text-info-buffer-size
	log-text-split-stream? contention-profiling? show-hidden-metrics-for-version`

// fixedFlags are accepted with the one value that describes Coracle, which is kube-apiserver's default.
const fixedFlags = `
	audit-log-format=json audit-log-version=audit.k8s.io/v1 audit-log-truncate-enabled=false
	disable-http2-serving=false
	enable-garbage-collector=true enable-logs-handler=false event-ttl=1h
	kubernetes-service-node-port=0
	storage-backend=etcd3 tls-min-version=VersionTLS12`

// A checkedFlag keeps nothing. It only accepts or refuses a value.
type checkedFlag func(value string) error

func (c checkedFlag) Set(value string) error { return c(value) }
func (checkedFlag) String() string           { return "" }
func (checkedFlag) Type() string             { return "string" }

// bindReferenceFlags adds the flags of kube-apiserver that Coracle accepts and that have no effect.
func bindReferenceFlags(flags *pflag.FlagSet) {
	add := func(name string, bare bool, check checkedFlag) {
		if flags.Lookup(name) != nil {
			return // serve implements it
		}
		flag := flags.VarPF(check, name, "", "")
		if bare {
			flag.NoOptDefVal = "true"
		}
	}
	for word := range strings.FieldsSeq(ignoredFlags) {
		name, bare := strings.CutSuffix(word, "?")
		add(name, bare, func(string) error { return nil })
	}
	for word := range strings.FieldsSeq(fixedFlags) {
		name, only, _ := strings.Cut(word, "=")
		add(name, only == "true" || only == "false", func(value string) error {
			if value != "" && !sameSetting(value, only) {
				return fmt.Errorf("only %s is implemented", only)
			}
			return nil
		})
	}
}

// sameSetting compares two values, and allows for the spellings of a boolean and of a duration.
func sameSetting(value, want string) bool {
	if on, err := strconv.ParseBool(value); err == nil && strconv.FormatBool(on) == want {
		return true
	}
	given, err := time.ParseDuration(value)
	wanted, _ := time.ParseDuration(want)
	return value == want || err == nil && wanted != 0 && given == wanted
}

// dropFlagsWithNoEffect removes the values that serve would refuse although they change nothing.
func (f *standInFlags) dropFlagsWithNoEffect() {
	if f.operations.policyFile == "" || f.operations.log.Filename == "" { // with one alone, kube-apiserver logs nothing
		f.operations.policyFile, f.operations.log.Filename = "", ""
	}
}
