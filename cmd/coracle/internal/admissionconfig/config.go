// Package admissionconfig reads an AdmissionConfiguration and the files that it names:
// the settings of the plugins that are off by default, and the credentials for admission webhooks.
package admissionconfig

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/apiserver/plugins"
	"github.com/coracle-k8s/coracle/internal/base/configfile"
)

const mutatingPlugin, validatingPlugin = "MutatingAdmissionWebhook", "ValidatingAdmissionWebhook"

// Config is what the files and the list of enabled plugins come to.
type Config struct {
	// Mutating and Validating are the users as which the server calls each sort of webhook.
	Mutating, Validating Users
	// Parts are the enabled plugins of package plugins.
	Parts []kind.Part
}

// readers returns, by the name of a plugin, the function that makes it from its configuration.
func readers() map[string]func(configfile.Node) kind.Part {
	return map[string]func(configfile.Node) kind.Part{
		"EventRateLimit": readEventLimits, "ImagePolicyWebhook": readImagePolicy,
		"PodNodeSelector": readNodeSelectors, "PodTolerationRestriction": readTolerations,
	}
}

// Load reads the file at path, unless that is empty. As on the reference, the configuration of a plugin that is not enabled is not read.
func Load(path string, enabled []string) (config Config, err error) {
	configured := map[string]kind.Part{}
	if path != "" {
		if err := config.read(path, enabled, configured); err != nil {
			return Config{}, err
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(enabled))) {
		part := configured[name]
		if part == nil {
			if part, err = unconfigured(name); err != nil {
				return Config{}, err
			}
		}
		if part != nil {
			config.Parts = append(config.Parts, part)
		}
	}
	return config, nil
}

// unconfigured returns a plugin without settings, or nil if package plugins has none of that name.
func unconfigured(name string) (kind.Part, error) {
	switch name {
	case "DenyServiceExternalIPs":
		return plugins.DenyServiceExternalIPs(), nil
	case "ExtendedResourceToleration":
		return plugins.ExtendedResourceToleration(), nil
	case "LimitPodHardAntiAffinityTopology":
		return plugins.LimitPodHardAntiAffinityTopology(), nil
	case "NodeRestriction":
		return plugins.NodeRestriction(), nil
	case "PodNodeSelector":
		return plugins.PodNodeSelector(plugins.NodeSelectors{}), nil
	case "PodTolerationRestriction":
		return plugins.PodTolerationRestriction(plugins.Tolerations{})
	case "EventRateLimit", "ImagePolicyWebhook":
		return nil, fmt.Errorf("the plugin %s is enabled, and needs a configuration", name)
	}
	return nil, nil
}

func (c *Config) read(path string, enabled []string, configured map[string]kind.Part) error {
	root, err := configfile.Read(path)
	if err != nil {
		return err
	}
	root.Field("kind").OneOf("AdmissionConfiguration")
	root.Field("apiVersion").OneOf("apiserver.config.k8s.io/v1", "apiserver.k8s.io/v1alpha1")

	readers, seen := readers(), map[string]bool{}
	for _, plugin := range root.Only("apiVersion", "kind", "plugins").Field("plugins").Items() {
		field := plugin.Only("name", "path", "configuration").Field("name")
		name := field.Required()
		switch {
		case seen[name]:
			field.Failf("%s is configured twice", name)
		case name == mutatingPlugin:
			c.Mutating = readPlugin(plugin, readWebhookConfiguration)
		case name == validatingPlugin:
			c.Validating = readPlugin(plugin, readWebhookConfiguration)
		case readers[name] == nil:
			field.Failf("the plugin %q takes no configuration here; only %s, %s and %s do",
				name, strings.Join(slices.Sorted(maps.Keys(readers)), ", "), mutatingPlugin, validatingPlugin)
		case slices.Contains(enabled, name):
			configured[name] = readPlugin(plugin, readers[name])
		}
		seen[name] = true
	}
	return root.Err()
}

// readPlugin prefers the configuration in place to the one in a file, as the reference does.
func readPlugin[T any](plugin configfile.Node, read func(configfile.Node) T) T {
	if inline := plugin.Field("configuration"); inline.Present() {
		return read(inline)
	}
	return follow(plugin.Field("path"), read)
}

func readWebhookConfiguration(n configfile.Node) Users {
	n.Field("kind").OneOf("WebhookAdmissionConfiguration", "WebhookAdmission")
	n.Field("apiVersion").OneOf("apiserver.config.k8s.io/v1", "apiserver.config.k8s.io/v1alpha1")
	n.Only("apiVersion", "kind", "kubeConfigFile").Field("kubeConfigFile").Required()
	return follow(n.Field("kubeConfigFile"), readKubeconfig)
}

// follow reads the file that a node names, if any. An error in that file is reported at the node.
func follow[T any](name configfile.Node, read func(configfile.Node) T) (result T) {
	if name.Path() == "" {
		return result
	}
	root, err := configfile.Read(name.Path())
	if err == nil {
		result = read(root)
		err = root.Err()
	}
	if err != nil {
		name.Failf("%v", err)
	}
	return result
}
