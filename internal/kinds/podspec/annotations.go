package podspec

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// Annotations checks the annotations of a pod that mean something to Kubernetes.
func Annotations(annotations, spec rule.Value) {
	var names rule.Seen
	for key, value := range annotations.Entries() {
		container, appArmor := strings.CutPrefix(key, appArmorPrefix)
		switch {
		case key == "kubernetes.io/config.mirror" && !spec.At("nodeName").Given():
			value.Invalid("must set spec.nodeName if mirror pod annotation is set")
		case key == "controller.kubernetes.io/pod-deletion-cost":
			text := value.Str()
			if _, err := strconv.ParseInt(text, 10, 32); err != nil || text[0] == '+' || text[0] == '0' && text != "0" {
				value.Invalid("must be a 32bit integer")
			}
		case key == "scheduler.alpha.kubernetes.io/tolerations" && value.Given():
			tolerationsAnnotation(annotations, key)
		case key == seccompPodKey || strings.HasPrefix(key, seccompPrefix):
			seccompAnnotation(annotations.At(key))
		case appArmor:
			if names == nil {
				names = containerNames(spec)
			}
			if !names[container] {
				value.With(container).Invalid("container not found")
			}
			if !value.Is("", "runtime/default", "unconfined") && !strings.HasPrefix(value.Str(), "localhost/") {
				value.Invalidf("invalid AppArmor profile name: %q", value.Str())
			}
		}
	}
}

func containerNames(spec rule.Value) rule.Seen {
	names := rule.Seen{}
	for c := range Containers(spec) {
		names[c.At("name").Str()] = true
	}
	return names
}

func seccompAnnotation(profile rule.Value) {
	if path, local := strings.CutPrefix(profile.Str(), "localhost/"); local {
		profile.With(path).RelativePath()
	} else if !profile.Is("runtime/default", "docker/default", "unconfined") {
		profile.Invalid("must be a valid seccomp profile")
	}
}

// tolerationsAnnotation checks the tolerations that an annotation holds as JSON.
func tolerationsAnnotation(annotations rule.Value, key string) {
	// The decoder's errors name these types.
	type (
		TolerationOperator string
		TaintEffect        string
		Toleration         struct {
			Key               string
			Operator          TolerationOperator
			Value             string
			Effect            TaintEffect
			TolerationSeconds *int64
		}
	)
	var decoded []Toleration
	if err := json.Unmarshal([]byte(annotations.At(key).Str()), &decoded); err != nil {
		annotations.With(key).Invalid(strings.ReplaceAll(err.Error(), "podspec.", "core."))
		return
	}
	var list []any
	for _, t := range decoded {
		item := kind.Object{"key": t.Key, "operator": string(t.Operator), "value": t.Value}
		if t.Effect != "" {
			item["effect"] = string(t.Effect)
		}
		if t.TolerationSeconds != nil {
			item["tolerationSeconds"] = *t.TolerationSeconds
		}
		list = append(list, item)
	}
	Tolerations(annotations.At(key).With(list))
}

// MatchProfiles checks that the seccomp and AppArmor profiles of a new Pod, or of a template, agree with its annotations.
func MatchProfiles(pod rule.Value) {
	annotations := rule.Of(jsonx.Map(pod.Map(), "metadata", "annotations"))
	if !annotations.Given() {
		return
	}
	spec := pod.At("spec")
	if annotation := annotations.At(seccompPodKey); annotation.Set() {
		matchProfile("seccomp", spec.At("securityContext", "seccompProfile"), annotation)
	}
	for c := range Containers(spec) {
		name := c.At("name").Str()
		if annotations.Has(seccompPrefix + name) {
			matchProfile("seccomp", c.At("securityContext", "seccompProfile"), annotations.At(seccompPrefix+name))
		}
		if annotations.Has(appArmorPrefix+name) && !spec.At("os", "name").Is("windows") {
			profile := c.At("securityContext", "appArmorProfile")
			if !profile.Set() {
				profile = profile.With(spec.At("securityContext", "appArmorProfile").V)
			}
			matchProfile("apparmor", profile, annotations.At(appArmorPrefix+name))
		}
	}
}

func matchProfile(system string, profile, annotation rule.Value) {
	agrees := true
	path, local := strings.CutPrefix(annotation.Str(), "localhost/")
	switch profile.At("type").Str() {
	case "Unconfined":
		agrees = annotation.Is("unconfined")
	case "RuntimeDefault":
		agrees = annotation.Is("runtime/default") || system == "seccomp" && annotation.Is("docker/default")
	case "Localhost":
		agrees = local
		if own := profile.At("localhostProfile"); local && own.V != path {
			own.Forbidden(system + " profile in annotation and field must match")
		}
	}
	if !agrees {
		profile.At("type").Forbidden(system + " type in annotation and field must match")
	}
}
