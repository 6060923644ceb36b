package admissionconfig

import (
	"math"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/apiserver/plugins"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/access/authn"
	"github.com/coracle-k8s/coracle/internal/base/configfile"
	"github.com/coracle-k8s/coracle/internal/base/kubeconfig"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
)

// versioned checks a configuration that names its type, and has no other fields than the given ones.
func versioned(n configfile.Node, apiVersion string, fields ...string) {
	n.Field("kind").OneOf("Configuration")
	n.Field("apiVersion").OneOf(apiVersion)
	n.Only(append(fields, "apiVersion", "kind")...)
}

// section returns the one field of a configuration that has no type. Published examples give it one all the same.
func section(n configfile.Node, name string) configfile.Node {
	return n.Only(name, "apiVersion", "kind").Field(name)
}

func readEventLimits(n configfile.Node) kind.Part {
	versioned(n, "eventratelimit.admission.k8s.io/v1alpha1", "limits")
	var limits []plugins.EventLimit
	for _, item := range n.Field("limits").Items() {
		item.Only("type", "qps", "burst", "cacheSize")
		limits = append(limits, plugins.EventLimit{
			Type:      item.Field("type").OneOf("Server", "Namespace", "User", "SourceAndObject"),
			QPS:       int(item.Field("qps").Int(1, math.MaxInt32)),
			Burst:     int(item.Field("burst").Int(1, math.MaxInt32)),
			CacheSize: int(item.Field("cacheSize").Int(0, math.MaxInt32)),
		})
	}
	part, err := plugins.EventRateLimit(limits...)
	if err != nil {
		n.Field("limits").Failf("%v", err)
	}
	return part
}

func readNodeSelectors(n configfile.Node) kind.Part {
	n = section(n, "podNodeSelectorPluginConfig")
	selectors := plugins.NodeSelectors{Allowed: map[string]map[string]string{}}
	for _, key := range n.Keys() {
		selector, err := labels.ConvertSelectorToLabelsMap(n.Field(key).Text())
		switch {
		case err != nil:
			n.Field(key).Failf("must be labels such as a=b,c=d: %v", err)
		case key == "clusterDefaultNodeSelector":
			selectors.Default = selector
		case len(objectmeta.DNSLabel(key, false)) > 0:
			n.Field(key).Failf("is neither clusterDefaultNodeSelector nor the name of a namespace")
		default:
			selectors.Allowed[key] = selector
		}
	}
	return plugins.PodNodeSelector(selectors)
}

func readTolerations(n configfile.Node) kind.Part {
	versioned(n, "podtolerationrestriction.admission.k8s.io/v1alpha1", "default", "whitelist")
	read := func(list configfile.Node) (tolerations []corev1.Toleration) {
		for _, item := range list.Items() {
			item.Only("key", "operator", "value", "effect", "tolerationSeconds")
			t := corev1.Toleration{
				Key: item.Field("key").Text(), Operator: corev1.TolerationOperator(item.Field("operator").Text()),
				Value: item.Field("value").Text(), Effect: corev1.TaintEffect(item.Field("effect").Text()),
			}
			if seconds := item.Field("tolerationSeconds"); seconds.Present() {
				t.TolerationSeconds = new(seconds.Int(math.MinInt64, math.MaxInt64))
			}
			tolerations = append(tolerations, t)
		}
		return tolerations
	}
	tolerations := plugins.Tolerations{Default: read(n.Field("default")), Allowed: read(n.Field("whitelist"))}
	if _, err := plugins.PodTolerationRestriction(plugins.Tolerations{Default: tolerations.Default}); err != nil {
		n.Field("default").Failf("%v", err)
	}
	part, err := plugins.PodTolerationRestriction(tolerations)
	if err != nil {
		n.Field("whitelist").Failf("%v", err)
	}
	return part
}

func readImagePolicy(n configfile.Node) (part kind.Part) {
	n = section(n, "imagePolicy").Only("kubeConfigFile", "allowTTL", "denyTTL", "retryBackoff", "defaultAllow")
	policy := plugins.ImagePolicy{
		AllowTTL:     duration(n.Field("allowTTL"), time.Second, 5*time.Minute, 30*time.Minute),
		DenyTTL:      duration(n.Field("denyTTL"), time.Second, 30*time.Second, 30*time.Minute),
		RetryBackoff: duration(n.Field("retryBackoff"), time.Millisecond, 500*time.Millisecond, 5*time.Minute),
		DefaultAllow: n.Field("defaultAllow").Bool(),
	}
	file := n.Field("kubeConfigFile")
	if file.Required() == "" {
		return nil
	}
	backend, err := backendOf(file.Path())
	if err == nil {
		policy.URL, policy.Client = backend.URL, backend.Client
		part, err = plugins.ImagePolicyWebhook(policy)
	}
	if err != nil {
		file.Failf("%s: %v", file.Path(), err)
	}
	return part
}

func backendOf(path string) (auth.Webhook, error) {
	config, err := kubeconfig.RESTConfig(path)
	if err != nil {
		return auth.Webhook{}, err
	}
	return authn.Webhook(config, 0, 0)
}

// duration reads a number of units, where zero stands for the usual duration and -1 for none.
func duration(n configfile.Node, unit, usual, longest time.Duration) time.Duration {
	count := n.Int(-1, int64(longest/unit))
	if count == 0 {
		return usual
	}
	return time.Duration(max(count, 0)) * unit
}
