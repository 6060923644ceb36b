// Package plugins has the Node authorizer, and the admission plugins that kube-apiserver leaves off by default
// and that package apiserver does not link. A plugin is in force once it is among a server's Config.Parts,
// and runs at the place that kube-apiserver gives it. All but [EventRateLimit] are about the kinds of package workloads.
package plugins

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/access/authz"
	"github.com/coracle-k8s/coracle/internal/access/node"
	"github.com/coracle-k8s/coracle/internal/base/review"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/kinds/podspec"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/plugins/eventrate"
	"github.com/coracle-k8s/coracle/internal/plugins/imagepolicy"
	"github.com/coracle-k8s/coracle/internal/plugins/noderestriction"
	"github.com/coracle-k8s/coracle/internal/plugins/pod"
	"github.com/coracle-k8s/coracle/internal/plugins/service"
)

// partOf returns a part that makes its plugin anew for each server.
func partOf(build func() admit.Plugin) kind.Part {
	return &part.Builder{Build: func(*part.Env) part.Part { return part.Part{Plugins: []admit.Plugin{build()}} }}
}

// NodeAuthorizer allows a kubelet, which is the user system:node:NAME in the group system:nodes, what it needs to run
// the Pods on its node. Put it directly in a server's Authorizers or FallbackAuthorizers, since the server gives it
// its objects there. Without [NodeRestriction], a kubelet may still write other nodes and their Pods.
func NodeAuthorizer() auth.Authorizer { return authz.Builder(node.NewAuthorizer) }

// NodeRestriction keeps a kubelet's writes to its own Node, and to the Pods, tokens and other objects of that node.
func NodeRestriction() kind.Part { return partOf(noderestriction.Plugin) }

// DenyServiceExternalIPs refuses to add to a Service's externalIPs.
func DenyServiceExternalIPs() kind.Part { return partOf(service.DenyExternalIPs) }

// ExtendedResourceToleration has a Pod tolerate the taints that are named after the extended resources that it requests.
func ExtendedResourceToleration() kind.Part { return partOf(pod.TolerateExtendedResources) }

// LimitPodHardAntiAffinityTopology refuses a required anti-affinity with any topology key but kubernetes.io/hostname.
func LimitPodHardAntiAffinityTopology() kind.Part { return partOf(pod.LimitAntiAffinity) }

// NodeSelectors are the settings of [PodNodeSelector]. They must not be changed once a server has them.
type NodeSelectors struct {
	// Default is for the namespaces without the annotation scheduler.alpha.kubernetes.io/node-selector.
	Default map[string]string
	// Allowed has, by namespace, the only labels that its Pods may select. A namespace without any may select all.
	Allowed map[string]map[string]string
}

// PodNodeSelector adds its namespace's node selector to a new Pod, and refuses a Pod that conflicts with it.
func PodNodeSelector(s NodeSelectors) kind.Part { return partOf(pod.NodeSelectors(s).Plugin) }

// Tolerations are the settings of [PodTolerationRestriction]. They must not be changed once a server has them.
type Tolerations struct {
	// Default is for the namespaces without the annotation scheduler.alpha.kubernetes.io/defaultTolerations.
	Default []corev1.Toleration
	// Allowed is for those without scheduler.alpha.kubernetes.io/tolerationsWhitelist. Empty allows all.
	Allowed []corev1.Toleration
}

// PodTolerationRestriction adds its namespace's tolerations to a new Pod, and refuses a Pod that tolerates more than is allowed.
func PodTolerationRestriction(t Tolerations) (kind.Part, error) {
	var report rule.Report
	for _, list := range []struct {
		name  string
		items []corev1.Toleration
	}{{"default", t.Default}, {"allowed", t.Allowed}} {
		var values []any
		for _, value := range pod.TolerationValues(list.items) {
			values = append(values, value)
		}
		podspec.Tolerations(rule.Root(map[string]any{list.name: values}, &report).At(list.name))
	}
	if len(report.Errors) > 0 {
		return nil, fmt.Errorf("PodTolerationRestriction: %w", report.Errors[0])
	}
	return partOf(pod.Tolerations(t).Plugin), nil
}

// An EventLimit is a set of token buckets, from one of which each write of an Event takes a token.
type EventLimit struct {
	// Type says which Events share a bucket: "Server", "Namespace", "User" or "SourceAndObject".
	Type string
	// QPS is how many tokens a bucket gains in a second, up to Burst. Both must be above zero.
	QPS, Burst int
	// CacheSize is how many buckets are kept. Zero means 4096.
	CacheSize int
}

// EventRateLimit answers 429 to a write of a core Event that exceeds any of the limits.
func EventRateLimit(limits ...EventLimit) (kind.Part, error) {
	if len(limits) == 0 {
		return nil, errors.New("EventRateLimit: there must be a limit")
	}
	checked := make([]eventrate.Limit, len(limits))
	for i, limit := range limits {
		checked[i] = eventrate.Limit(limit)
		if err := checked[i].Check(); err != nil {
			return nil, fmt.Errorf("EventRateLimit: limits[%d]: %w", i, err)
		}
	}
	return partOf(func() admit.Plugin { return eventrate.Plugin(checked) }), nil
}

// An ImagePolicy is a service that answers the ImageReviews of imagepolicy.k8s.io/v1alpha1.
type ImagePolicy struct {
	// URL is where reviews are posted.
	URL string
	// Client holds the trust in the service and the credentials for it. Nil means
	// http.DefaultClient. A call ends after ten seconds, and follows no redirect.
	Client *http.Client
	// AllowTTL and DenyTTL say how long an answer is remembered. Zero means not at all.
	AllowTTL, DenyTTL time.Duration
	// RetryBackoff is the first pause between up to five calls of a service that is overloaded. Zero calls once.
	RetryBackoff time.Duration
	// DefaultAllow admits a Pod when the service fails.
	DefaultAllow bool
}

// ImagePolicyWebhook asks a service about the images of each Pod that is written.
func ImagePolicyWebhook(p ImagePolicy) (kind.Part, error) {
	if u, err := url.Parse(p.URL); err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" {
		return nil, errors.New("ImagePolicyWebhook: the URL must be one of HTTP or HTTPS, with a host")
	}
	backend := review.Service{URL: p.URL, Client: p.Client, AllowedTTL: p.AllowTTL, RefusedTTL: p.DenyTTL, Backoff: p.RetryBackoff}
	return &part.Builder{Build: func(env *part.Env) part.Part { return imagepolicy.Part(env, backend, p.DefaultAllow) }}, nil
}
