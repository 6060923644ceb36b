package main

import (
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/coracle-k8s/coracle/internal/base/release"
)

// gates has a line NAME=BOOL for each feature gate of each release, with its default.
//
//go:embed gates.txt
var gates string

// checkGate lets an item of --feature-gates pass if it asks for what Coracle does anyway.
func checkGate(r release.Release, item string) error {
	name, value, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(item), "kube:"), "=")
	name = strings.TrimSpace(name)
	on, err := strconv.ParseBool(strings.TrimSpace(value))
	if err != nil {
		return fmt.Errorf("%q is not NAME=true or NAME=false", item)
	}
	for span, line := range release.Lines(gates) {
		switch standard, ok := strings.CutPrefix(line, name+"="); {
		case !ok || !r.In(span):
		case standard == strconv.FormatBool(on) || hasWord(gatesOfNoEffect, name):
			return nil
		default:
			return fmt.Errorf("%s=%t is not implemented: Coracle answers as Kubernetes %s does with %[1]s=%[4]s", name, on, r, standard)
		}
	}
	return fmt.Errorf("kube-apiserver %s has no gate %q", r, name)
}

func hasWord(words, word string) bool { return slices.Contains(strings.Fields(words), word) }

// gatesOfNoEffect steer other components, or how kube-apiserver comes by an answer.
const gatesOfNoEffect = `
	APIServerTracing APIServingWithRoutine AtomicFIFO BtreeWatchCache CPUManagerPolicyAlphaOptions CPUManagerPolicyBetaOptions
	CPUManagerPolicyOptions CRIListStreaming ChangeContainerStatusOnKubeletRestart ClientsAllowCARotation ClientsAllowCBOR
	ClientsAllowTLSCacheGC ClientsPreferCBOR CloudControllerManagerWatchBasedRoutesReconciliation CloudControllerManagerWebhook
	ConcurrentWatchObjectDecode ConsistentListFromCache ConsistentListFromCacheSkipTimeoutFallback ContextualLogging
	ControllerManagerReleaseLeaderElectionLockOnExit DetectCacheInconsistency EtcdRangeStream EventedPLEG GracefulNodeShutdown
	GracefulNodeShutdownBasedOnPodPriority HPAOptimizedSelectorStore HugepageAwareEviction ImageMaximumGCAge InOrderInformers
	InOrderInformersBatchProcess InformerResourceVersion InterPodAffinityHostnameFastPath KubeProxyIPVS
	KubeProxyNFTablesLocalhostNodePorts KubeletAllocatedPodsEndpoint KubeletCgroupDriverFromCRI KubeletCrashLoopBackOffMax
	KubeletEnsureSecretPulledImages KubeletFineGrainedAuthz KubeletInUserNamespace KubeletPSI KubeletPodResourcesDynamicResources
	KubeletPodResourcesGet KubeletPodResourcesListUseActivePods KubeletRegistrationGetOnExistsOnly KubeletSeparateDiskGC
	KubeletServiceAccountTokenForCredentialProviders KubeletTracing ListFromCacheSnapshot LoggingAlphaOptions LoggingBetaOptions
	MemoryManager MemoryQoS NFTablesNetlink NFTablesProxyMode NativeHistograms NodeControllerLeaseCircuitBreaker NodeSwap
	OpportunisticBatching PLEGOnDemandRelist PodLevelResourceManagers PodsAPI QOSReserved ReloadKubeletClientCAFile
	ReloadKubeletServerCertificateFile ResilientWatchCacheInitialization RotateKubeletServerCertificate SchedulerAsyncAPICalls
	SchedulerAsyncPreemption SchedulerPopFromBackoffQ SchedulerPreQueueingHints SchedulerQueueingHints SeparateCacheWatchRPC
	SizeBasedListCostEstimate StaleControllerConsistencyDaemonSet StaleControllerConsistencyHPA StaleControllerConsistencyJob
	StaleControllerConsistencyReplicaSet StaleControllerConsistencyStatefulSet StorageNamespaceIndex StreamingCollectionEncodingToJSON
	StreamingCollectionEncodingToProtobuf StructuredAuthenticationConfigurationJWKSMetrics SystemdWatchdog
	TopologyManagerPolicyAlphaOptions TopologyManagerPolicyBetaOptions TopologyManagerPolicyOptions UnauthenticatedHTTP2DOSMitigation
	UnlockWhileProcessingFIFO WatchCacheInitializationPostStartHook WatchListClient WinDSR WinOverlay WindowsCPUAndMemoryAffinity
	WindowsGracefulNodeShutdown WindowsHostNetwork`
