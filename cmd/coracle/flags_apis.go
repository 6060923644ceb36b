package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/schema/plain"
)

const v1beta1CRDs = "apiextensions.k8s.io/v1beta1"

// servedAPIs are the GA versions of the built-in groups. The core group's name is empty.
const servedAPIs = `/v1 admissionregistration.k8s.io/v1 apiextensions.k8s.io/v1 apiregistration.k8s.io/v1 apps/v1
	authentication.k8s.io/v1 authorization.k8s.io/v1 autoscaling/v1 autoscaling/v2 batch/v1 certificates.k8s.io/v1
	coordination.k8s.io/v1 discovery.k8s.io/v1 events.k8s.io/v1 flowcontrol.apiserver.k8s.io/v1 networking.k8s.io/v1 node.k8s.io/v1
	policy/v1 rbac.authorization.k8s.io/v1 resource.k8s.io/v1 scheduling.k8s.io/v1 storage.k8s.io/v1 storagemigration.k8s.io/v1`

// emptyAPIs are versions that kube-apiserver can be told to serve, and of which it then serves nothing.
const emptyAPIs = `apps/v1beta1 apps/v1beta2 authentication.k8s.io/v1alpha1 authentication.k8s.io/v1beta1 authorization.k8s.io/v1beta1
	autoscaling/v2beta1 autoscaling/v2beta2 batch/v1beta1 discovery.k8s.io/v1beta1 events.k8s.io/v1beta1
	extensions/v1beta1 flowcontrol.apiserver.k8s.io/v1beta1 flowcontrol.apiserver.k8s.io/v1beta2 flowcontrol.apiserver.k8s.io/v1beta3
	imagepolicy.k8s.io/v1alpha1 node.k8s.io/v1alpha1 node.k8s.io/v1beta1 policy/v1beta1 rbac.authorization.k8s.io/v1alpha1
	rbac.authorization.k8s.io/v1beta1 scheduling.k8s.io/v1alpha1 scheduling.k8s.io/v1beta1`

// apiFlags choose the APIs and the features.
type apiFlags struct {
	emulated             string
	runtimeConfig, gates []string
}

func (f *apiFlags) bind(fs *pflag.FlagSet) {
	bindEmulatedVersion(fs, &f.emulated)
	fs.StringSliceVar(&f.runtimeConfig, "runtime-config", nil, "APIs to switch, as `KEY=BOOL`, where a key is api/all, api/ga, GROUP/VERSION or "+
		"GROUP/VERSION/RESOURCE; "+v1beta1CRDs+"=true also accepts old CustomResourceDefinitions")
	fs.StringSliceVar(&f.gates, "feature-gates", nil, "gates as `NAME=BOOL`; a value that would change an answer is refused")
}

func (f *apiFlags) apply(s *setup) error {
	emulated, err := parseEmulatedVersion(f.emulated)
	if err != nil {
		return err
	}
	s.config.EmulatedVersion = emulated.String()
	for _, item := range f.gates {
		if err := checkGate(emulated, item); err != nil && strings.TrimSpace(item) != "" {
			return fmt.Errorf("--feature-gates: %w", err)
		}
	}
	switches, err := parseAPISwitches(f.runtimeConfig)
	if err != nil {
		return fmt.Errorf("--runtime-config: %w", err)
	}
	s.config.DisableAPI = switches.disables
	if switches[switches.first(v1beta1CRDs+"/customresourcedefinitions", v1beta1CRDs)] {
		s.config.V1beta1CRDs = func(s map[string]any) (apiserver.SchemaValidator, error) { return plain.Compile(s) }
	}
	return nil
}

// apiSwitches are the items of --runtime-config. The narrowest key that covers an API decides, whatever their order.
type apiSwitches map[string]bool

// first returns the first of the keys that was given, or "".
func (s apiSwitches) first(keys ...string) string {
	for _, key := range keys {
		if _, given := s[key]; given {
			return key
		}
	}
	return ""
}

func (s apiSwitches) disables(r schema.GroupVersionResource) bool {
	version := r.Group + "/" + r.Version
	key := s.first(version+"/"+r.Resource, version, "api/ga", "api/all")
	return key != "" && !s[key] && hasWord(servedAPIs, version)
}

func parseAPISwitches(items []string) (apiSwitches, error) {
	switches := apiSwitches{}
	for _, item := range items {
		key, value, _ := strings.Cut(item, "=")
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		on, err := strconv.ParseBool(value)
		if value == "" {
			on = true
		} else if err != nil {
			return nil, fmt.Errorf("the value %q of %q is neither true nor false", value, key)
		}
		if key == "" || key == "api/legacy" { // kube-apiserver ignores both
			continue
		}
		if key, err = checkAPIKey(key, on); err != nil {
			return nil, fmt.Errorf("%q is not supported: %w", item, err)
		}
		switches[key] = on
	}
	for _, stage := range []string{"api/alpha", "api/beta"} {
		if key := switches.first(stage, "api/all"); switches[key] {
			return nil, fmt.Errorf("%q is not supported: %w", key+"=true", errUnstableAPI)
		}
	}
	return switches, nil
}

var errUnstableAPI = errors.New("of the alpha and beta APIs, only " + v1beta1CRDs + " can be served")

// checkAPIKey returns a key in the form that apiSwitches has.
func checkAPIKey(key string, on bool) (string, error) {
	if hasWord("api/all api/ga api/beta api/alpha", key) {
		return key, nil
	}
	if core := strings.TrimPrefix(key, "api/"); core == "v1" || strings.HasPrefix(core, "v1/") {
		if core != "v1" && !on {
			return "", fmt.Errorf("kube-apiserver takes it for the whole core group; write v1 for that, or /%s for the resource", core)
		}
		return "/v1", nil
	}
	parts := strings.Split(key, "/")
	if len(parts) < 2 || len(parts) > 3 || key != strings.ToLower(key) {
		return "", errors.New("a key is GROUP/VERSION or GROUP/VERSION/RESOURCE, in lower case")
	}
	switch version := parts[0] + "/" + parts[1]; {
	case hasWord(servedAPIs, version), hasWord(emptyAPIs, version), version == v1beta1CRDs:
	case !strings.Contains(parts[1], "alpha") && !strings.Contains(parts[1], "beta"):
		return "", fmt.Errorf("there is no built-in API %q", version)
	case on:
		return "", errUnstableAPI
	}
	return key, nil
}
