package admissionconfig

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPluginsAreReadInlineAndByPath(t *testing.T) {
	const (
		events      = "apiVersion: eventratelimit.admission.k8s.io/v1alpha1, kind: Configuration, "
		tolerations = "apiVersion: podtolerationrestriction.admission.k8s.io/v1alpha1, kind: Configuration, "
		kubeconfig  = "{current-context: c, contexts: [{name: c, context: {cluster: c}}], clusters: [{name: c, cluster: {server: 'https://images.test'}}]}"
	)
	for _, tc := range []struct{ name, configuration, wantError string }{
		{"EventRateLimit", events + "limits: [{type: User, qps: 1, burst: 2, cacheSize: 3}]", ""},
		{"EventRateLimit", events + "limits: []", "there must be a limit"},
		{"EventRateLimit", events + "limits: [{type: user, qps: 1, burst: 1}]", `limits[0].type: "user" is not supported`},
		{"EventRateLimit", events + "limits: [{type: User, qps: 0.5, burst: 1}]", "limits[0].qps: must be a whole number"},
		{"EventRateLimit", events + "limits: [{type: User, qps: 1}]", "limits[0].burst: must be a number from 1 to"},
		{"PodNodeSelector", "podNodeSelectorPluginConfig: {clusterDefaultNodeSelector: a=b, team: 'a=b, c=d'}", ""},
		{"PodNodeSelector", "podNodeSelectorPluginConfig: {team: a}", "team: must be labels such as a=b"},
		{"PodNodeSelector", "podNodeSelectorPluginConfig: {clusterDefaultNodeselector: a=b}", "nor the name of a namespace"},
		{"PodNodeSelector", "podNodeSelectorConfig: {}", "podNodeSelectorConfig: is not supported"},
		{"PodTolerationRestriction", tolerations + "default: [{key: a, effect: NoExecute, tolerationSeconds: 5}]", ""},
		{"PodTolerationRestriction", tolerations + "default: [{key: a, effect: Never}]", "default[0].effect: Unsupported value"},
		{"PodTolerationRestriction", tolerations + "whitelist: [{value: a}]", "operator must be Exists"},
		{"ImagePolicyWebhook", "imagePolicy: {kubeConfigFile: kubeconfig, allowTTL: -1, denyTTL: 50, retryBackoff: 500, defaultAllow: true}", ""},
		{"ImagePolicyWebhook", "imagePolicy: {kubeConfigFile: kubeconfig, allowTTL: 1801}", "allowTTL: must be a number from -1 to 1800"},
		{"ImagePolicyWebhook", "imagePolicy: {kubeConfigFile: kubeconfig, defaultAllow: 'false'}", "defaultAllow: must be true or false"},
		{"ImagePolicyWebhook", "imagePolicy: {kubeConfigFile: absent}", "absent"},
		{"ImagePolicyWebhook", "imagePolicy: {}", "kubeConfigFile: is required"},
	} {
		dir := t.TempDir()
		for name, text := range map[string]string{
			"kubeconfig": kubeconfig, "plugin.yaml": "{" + tc.configuration + "}",
			"inline.yaml": fmt.Sprintf("%s- {name: %s, configuration: {%s}}", header, tc.name, tc.configuration),
			"path.yaml":   fmt.Sprintf("%s- {name: %s, path: plugin.yaml}", header, tc.name),
		} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		for _, name := range []string{"inline.yaml", "path.yaml"} {
			config, err := Load(filepath.Join(dir, name), []string{tc.name, "AlwaysPullImages", tc.name})
			if tc.wantError == "" && (err != nil || len(config.Parts) != 1) || !strings.Contains(fmt.Sprint(err), tc.wantError) {
				t.Errorf("%s with {%s} gives %d parts and %v, want %q", name, tc.configuration, len(config.Parts), err, tc.wantError)
			}
			if config, err := Load(filepath.Join(dir, name), nil); err != nil || len(config.Parts) > 0 {
				t.Errorf("%s, which is not enabled, gives %d parts and %v", tc.name, len(config.Parts), err)
			}
		}
	}
}
