package podspec

import (
	"strings"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// appArmorField returns the appArmorProfile that an annotation stands for, or nil.
func appArmorField(annotation string) kind.Object {
	switch name, local := strings.CutPrefix(annotation, "localhost/"); {
	case annotation == "unconfined":
		return kind.Object{"type": "Unconfined"}
	case annotation == "runtime/default":
		return kind.Object{"type": "RuntimeDefault"}
	case local && name != "" && len(name) < maxPath && strings.TrimSpace(name) == name:
		return kind.Object{"type": "Localhost", "localhostProfile": name}
	}
	return nil
}

// AdoptAppArmor gives a new Pod's containers the profiles that its annotations name, and warns of each.
func AdoptAppArmor(pod rule.Value) {
	if !pod.At("metadata").Has("annotations") || pod.At("spec", "os", "name").Is("windows") {
		return
	}
	for c := range Containers(pod.At("spec")) {
		annotation := pod.At("metadata", "annotations").Entry(appArmorPrefix + c.At("name").Str())
		profile := rule.Of(appArmorField(annotation.Str()))
		if !annotation.Set() || c.At("securityContext").Has("appArmorProfile") || profile.Set() && profile.Equal(pod.At("spec", "securityContext", "appArmorProfile")) {
			continue
		}
		warnAppArmor(annotation)
		if profile.Set() {
			jsonx.Set(c.Map(), profile.V, "securityContext", "appArmorProfile")
		}
	}
}

func warnAppArmor(annotation rule.Value) {
	annotation.Warn(`deprecated since v1.30; use the "appArmorProfile" field instead`)
}

// warnTemplateAppArmor warns of the annotations of a template that say more than its fields.
func warnTemplateAppArmor(template rule.Value) {
	annotations, shared := template.At("metadata", "annotations"), template.At("spec", "securityContext", "appArmorProfile")
	if !annotations.Given() {
		return
	}
	for c := range Containers(template.At("spec")) {
		annotation := annotations.Entry(appArmorPrefix + c.At("name").Str())
		if annotation.Set() && !c.At("securityContext").Has("appArmorProfile") && !shared.Equal(rule.Of(appArmorField(annotation.Str()))) {
			warnAppArmor(annotation)
		}
	}
}

// KeepAppArmor checks that an update leaves a Pod's AppArmor annotations alone.
func KeepAppArmor(annotations, old rule.Value) {
	for key := range old.Entries() {
		if strings.HasPrefix(key, appArmorPrefix) {
			annotations.Entry(key).Frozen(old.At(key), "may not remove or update AppArmor annotations")
		}
	}
	for key, value := range annotations.Entries() {
		if strings.HasPrefix(key, appArmorPrefix) && !old.Has(key) {
			value.Forbidden("may not add AppArmor annotations")
		}
	}
}
