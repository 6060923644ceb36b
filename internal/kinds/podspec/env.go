package podspec

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/coracle-k8s/coracle/internal/object/rule"
)

func (p *pod) environment(c rule.Value) {
	for env := range c.At("env").Items() {
		env.At("name").Must(validation.IsRelaxedEnvVarName)
		if from := env.At("valueFrom"); from.Set() {
			p.valueFrom(from, env.At("value").Given())
		}
	}
	list := c.At("envFrom")
	for from := range list.Items() {
		from.At("prefix").NonEmpty(validation.IsRelaxedEnvVarName)
		sources := from.Present("configMapRef", "secretRef")
		for _, key := range sources {
			from.At(key, "name").Must(rule.SubdomainPrefix)
		}
		switch len(sources) {
		case 0:
			list.Text().Invalid("must specify one of: `configMapRef` or `secretRef`")
		case 2:
			list.Text().Invalid("may not have more than one field specified at a time")
		}
	}
}

func (p *pod) valueFrom(from rule.Value, hasValue bool) {
	sources := from.Present("fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef", "fileKeyRef")
	for _, key := range sources {
		source := from.At(key)
		switch key {
		case "fieldRef":
			fieldRef(source, "metadata.name", "metadata.namespace", "metadata.uid", "spec.nodeName", "spec.serviceAccountName",
				"status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs")
		case "resourceFieldRef":
			resourceFieldRef(source)
		case "fileKeyRef":
			p.fileKeyRef(source)
		default:
			source.At("name").Match(rule.Subdomain)
			source.At("key").Must(validation.IsConfigMapKey)
		}
	}
	switch {
	case len(sources) == 0 && from.Since(35):
		from.Text().Invalid("must specify one of: `fieldRef`, `resourceFieldRef`, `configMapKeyRef`, `secretKeyRef` or `fileKeyRef`")
	case len(sources) == 0:
		from.Text().Invalid("must specify one of: `fieldRef`, `resourceFieldRef`, `configMapKeyRef` or `secretKeyRef`")
	case hasValue:
		from.Text().Invalid("may not be specified when `value` is not empty")
	case len(sources) > 1:
		from.Text().Invalid("may not have more than one field specified at a time")
	}
}

func (p *pod) fileKeyRef(ref rule.Value) {
	ref.At("key").Must(validation.IsRelaxedEnvVarName)
	ref.At("path").Need()
	ref.At("path").NoBacksteps()
	name := ref.At("volumeName").Text()
	name.Must(rule.Label)
	if p.scratch == nil {
		p.scratch = map[string]bool{}
		for volume := range p.spec.At("volumes").Items() {
			p.scratch[volume.At("name").Str()] = volume.Has("emptyDir")
		}
	}
	if scratch, known := p.scratch[name.Str()]; !known {
		name.NotFound()
	} else if !scratch {
		name.Invalid("referenced volume must be of type emptyDir")
	}
}

// fieldRef checks a reference to one of the supported fields of the pod, or to a label or an annotation.
func fieldRef(ref rule.Value, supported ...string) {
	path := ref.At("fieldPath")
	if !path.Need() {
		return
	}
	base, key, opened := strings.Cut(path.Str(), "['")
	key, closed := strings.CutSuffix(key, "']")
	switch version, subscript := ref.At("apiVersion"), opened && closed && base != ""; {
	case !version.Is("v1"):
		path.Invalidf("error converting fieldPath: unsupported pod version: %s", version)
	case subscript && base == "metadata.labels":
		ref.With(key).Match(rule.Qualified)
	case subscript && base == "metadata.annotations":
		ref.With(strings.ToLower(key)).Match(rule.Qualified)
	case subscript:
		path.Invalidf("error converting fieldPath: field label does not support subscript: %s", path)
	case path.Is("spec.host"):
		path.With("spec.nodeName").OneOf(supported...)
	case path.Is("metadata.annotations", "metadata.labels", "metadata.name", "metadata.namespace", "metadata.uid", "spec.nodeName",
		"spec.restartPolicy", "spec.serviceAccountName", "spec.schedulerName", "status.phase", "status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs"):
		path.OneOf(supported...)
	default:
		path.Invalidf("error converting fieldPath: field label not supported: %s", path)
	}
}

func resourceFieldRef(ref rule.Value) {
	side, name, _ := strings.Cut(ref.At("resource").Str(), ".")
	known := (side == "limits" || side == "requests") && rule.ContainerResource(name)
	if !known {
		ref.At("resource").NeedOneOf("limits.cpu", "limits.ephemeral-storage", "limits.memory", "requests.cpu", "requests.ephemeral-storage", "requests.memory")
		return
	}
	switch divisor := ref.At("divisor"); {
	case divisor.Is("", "0", "1"):
	case name == "cpu":
		if !divisor.Is("1m") {
			divisor.With(ref.At("resource").V).Invalid("only divisor's values 1m and 1 are supported with the cpu resource")
		}
	case !divisor.Is("1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"):
		noun, _, _ := strings.Cut(strings.Replace(name, "ephemeral-", "local ephemeral ", 1), "-")
		divisor.With(ref.At("resource").V).Invalidf(
			"only divisor's values 1, 1k, 1M, 1G, 1T, 1P, 1E, 1Ki, 1Mi, 1Gi, 1Ti, 1Pi, 1Ei are supported with the %s resource", noun)
	}
}
