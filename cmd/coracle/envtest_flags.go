package main

import (
	"fmt"
	"slices"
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
	default-not-ready-toleration-seconds=300 default-unreachable-toleration-seconds=300 disable-http2-serving=false
	emulated-version=1.34 enable-garbage-collector=true enable-logs-handler=false event-ttl=1h
	kubernetes-service-node-port=0 service-account-extend-token-expiration=true service-account-lookup=true
	storage-backend=etcd3 tls-min-version=VersionTLS12`

// Admission plugins of kube-apiserver that Coracle lacks.
const (
	// idlePlugins are on by default, and do nothing while their feature gates are off.
	idlePlugins = "ClusterTrustBundleAttest MutatingAdmissionPolicy PodTopologyLabels"
	// absentPlugins are off by default.
	absentPlugins = `DenyServiceExternalIPs EventRateLimit ExtendedResourceToleration ImagePolicyWebhook
		LimitPodHardAntiAffinityTopology NodeRestriction PodNodeSelector PodTolerationRestriction`
)

// servedAPIs are those that --runtime-config may ask for, to no effect.
const servedAPIs = `v1 /v1 api/v1 admissionregistration.k8s.io/v1 apiextensions.k8s.io/v1 apiregistration.k8s.io/v1 apps/v1
	authentication.k8s.io/v1 authorization.k8s.io/v1 autoscaling/v1 autoscaling/v2 batch/v1 certificates.k8s.io/v1
	coordination.k8s.io/v1 discovery.k8s.io/v1 events.k8s.io/v1 flowcontrol.apiserver.k8s.io/v1 networking.k8s.io/v1 node.k8s.io/v1
	policy/v1 rbac.authorization.k8s.io/v1 resource.k8s.io/v1 scheduling.k8s.io/v1 storage.k8s.io/v1`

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
			if value != "" && !sameSetting(strings.TrimPrefix(value, "kube="), only) {
				return fmt.Errorf("only %s is implemented", only)
			}
			return nil
		})
	}
	add("feature-gates", false, func(list string) error {
		for item := range strings.SplitSeq(list, ",") {
			if err := checkGate(item); err != nil && strings.TrimSpace(item) != "" {
				return err
			}
		}
		return nil
	})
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
	f.admission.enable = slices.DeleteFunc(f.admission.enable, func(name string) bool { return hasWord(idlePlugins, name) })
	f.admission.disable = slices.DeleteFunc(f.admission.disable, func(name string) bool {
		return hasWord(idlePlugins, name) || hasWord(absentPlugins, name)
	})
	f.crds.runtimeConfig = slices.DeleteFunc(f.crds.runtimeConfig, changesNoAPI)
	if f.operations.policyFile == "" || f.operations.log.Filename == "" { // with one alone, kube-apiserver logs nothing
		f.operations.policyFile, f.operations.log.Filename = "", ""
	}
}

// changesNoAPI reports whether an item of --runtime-config turns on a served API, or turns off an alpha or beta one.
func changesNoAPI(item string) bool {
	key, value, _ := strings.Cut(strings.ReplaceAll(item, " ", ""), "=")
	parts := strings.Split(key, "/")
	version := parts[min(1, len(parts)-1)]
	if value == "" || sameSetting(value, "true") {
		return hasWord(servedAPIs, key) || len(parts) == 3 && hasWord(servedAPIs, parts[0]+"/"+version)
	}
	unstable := strings.Contains(version, "alpha") || strings.Contains(version, "beta")
	return sameSetting(value, "false") && unstable && !strings.HasPrefix(key, v1beta1CRDs)
}
