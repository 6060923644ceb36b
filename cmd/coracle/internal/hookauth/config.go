// Package hookauth reads the credentials for admission webhooks: an
// AdmissionConfiguration, and the kubeconfig files that it names.
package hookauth

import (
	"github.com/coracle-k8s/coracle/internal/base/configfile"
)

const mutatingPlugin, validatingPlugin = "MutatingAdmissionWebhook", "ValidatingAdmissionWebhook"

// Config has the users as which the server calls each sort of webhook.
type Config struct{ Mutating, Validating Users }

// Load reads an AdmissionConfiguration, and every file that it leads to.
func Load(path string) (Config, error) {
	root, err := configfile.Read(path)
	if err != nil {
		return Config{}, err
	}
	root.Field("kind").OneOf("AdmissionConfiguration")
	root.Field("apiVersion").OneOf("apiserver.config.k8s.io/v1", "apiserver.k8s.io/v1alpha1")

	var config Config
	left := map[string]*Users{mutatingPlugin: &config.Mutating, validatingPlugin: &config.Validating}
	for _, plugin := range root.Only("apiVersion", "kind", "plugins").Field("plugins").Items() {
		name := plugin.Only("name", "path", "configuration").Field("name")
		switch text := name.Required(); {
		case text != mutatingPlugin && text != validatingPlugin:
			name.Failf("the plugin %q takes no configuration here; only %s and %s do", text, mutatingPlugin, validatingPlugin)
		case left[text] == nil:
			name.Failf("%s is configured twice", text)
		default:
			*left[text] = readPlugin(plugin)
			delete(left, text)
		}
	}
	return config, root.Err()
}

// readPlugin prefers the configuration in place to the one in a file, as the reference does.
func readPlugin(plugin configfile.Node) Users {
	if inline := plugin.Field("configuration"); inline.Present() {
		return readWebhookConfiguration(inline)
	}
	return follow(plugin.Field("path"), readWebhookConfiguration)
}

func readWebhookConfiguration(n configfile.Node) Users {
	n.Field("kind").OneOf("WebhookAdmissionConfiguration", "WebhookAdmission")
	n.Field("apiVersion").OneOf("apiserver.config.k8s.io/v1", "apiserver.config.k8s.io/v1alpha1")
	n.Only("apiVersion", "kind", "kubeConfigFile").Field("kubeConfigFile").Required()
	return follow(n.Field("kubeConfigFile"), readKubeconfig)
}

// follow reads the file that a node names, if any. An error in that file is reported at the node.
func follow(name configfile.Node, read func(configfile.Node) Users) (users Users) {
	if name.Path() == "" {
		return users
	}
	root, err := configfile.Read(name.Path())
	if err == nil {
		users = read(root)
		err = root.Err()
	}
	if err != nil {
		name.Failf("%v", err)
	}
	return users
}
