// Package networking declares Ingress, IngressClass and NetworkPolicy.
package networking

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

const group = "networking.k8s.io"

// Kinds returns the package's kinds.
func Kinds() []kind.Kind { return []kind.Kind{ingress(), ingressClass(), networkPolicy()} }

func ingress() kind.Kind {
	return declare.Kind(kind.Kind{
		Group: group, Name: "Ingress", Plural: "ingresses", ShortNames: []string{"ing"}, Namespaced: true, UnconditionalUpdate: true,
		Traits: traits.Traits{KeyPrefix: "ingress"},
	}, kind.Version{
		Status: true,
		Columns: []kind.Column{
			table.Text("Class", table.None, "spec", "ingressClassName"), table.Of("Hosts", hosts),
			table.Of("Address", func(o rule.Value) string { return table.Join(table.Addresses(o), "") }),
			table.Of("Ports", func(o rule.Value) string {
				if o.At("spec").Has("tls") {
					return "80, 443"
				}
				return "80"
			}),
			table.Age(),
		},
	}, declare.Rules{
		Validate: validateIngress,
		ValidateStatus: func(o, _ rule.Value) {
			for ingress := range o.At("status", "loadBalancer", "ingress").Items() {
				if ingress.Has("ip") {
					ingress.At("ip").OldIP()
				}
				ingress.With(ingress.At("ip").V).WarnIP()
				ingress.At("hostname").Optional(rule.HostName)
			}
		},
		Repeats: declare.Repeats{Metadata: 1},
	})
}

func hosts(o rule.Value) string {
	const most = 3
	var shown []string
	rules := o.At("spec", "rules").Strings("host")
	for _, host := range rules {
		if len(shown) == most {
			return fmt.Sprintf("%s + %d more...", table.Join(shown, ""), len(rules)-most)
		}
		if host != "" {
			shown = append(shown, host)
		}
	}
	return table.Join(shown, "*")
}

func validateIngress(o, old rule.Value) {
	spec := o.At("spec")
	if !spec.Has("rules") && !spec.Has("defaultBackend") {
		spec.With(nil).Invalid("either `defaultBackend` or `rules` must be specified")
	}
	if spec.Has("defaultBackend") {
		backend(spec.At("defaultBackend"))
	}
	spec.At("ingressClassName").Optional(rule.Subdomain)
	for r := range spec.At("rules").Items() {
		host := r.At("host")
		if _, ok := rule.ParseIP(host.Str()); ok {
			host.Invalid("must be a DNS name, not an IP address")
		}
		host.Optional(hostPattern)
		if paths := r.At("http", "paths"); r.Has("http") && paths.Need() {
			for path := range paths.Items() {
				route(path)
			}
		}
	}
	for tls := range spec.At("tls").Items() {
		tls.At("hosts").Each(hostPattern)
		tls.At("secretName").Optional(rule.Subdomain)
	}
	const key = "kubernetes.io/ingress.class"
	switch annotation, class := o.At("annotations", key).With(o.At("metadata", "annotations", key).V), spec.At("ingressClassName"); {
	case old.Set() || !annotation.Set():
	case !class.Set():
		o.Note("annotation %q is deprecated, please use 'spec.ingressClassName' instead", key)
	case !class.Equal(annotation):
		annotation.Invalid("must match `ingressClassName` when both are specified")
	}
}

func hostPattern(host string) []string {
	if strings.Contains(host, "*") {
		return validation.IsWildcardDNS1123Subdomain(host)
	}
	return rule.Subdomain(host)
}

func route(r rule.Value) {
	path, pathType := r.At("path").Text(), r.At("pathType")
	if !pathType.Exists("pathType must be specified") {
		return
	}
	pathType.OneOf("Exact", "ImplementationSpecific", "Prefix")
	literal := pathType.Is("Exact", "Prefix")
	if (literal || pathType.Is("ImplementationSpecific") && path.Given()) && !strings.HasPrefix(path.Str(), "/") {
		path.Invalid("must be an absolute path")
	}
	for _, sequence := range []string{"//", "/./", "/../", "%2f", "%2F"} {
		if literal && strings.Contains(path.Str(), sequence) {
			path.Invalidf("must not contain '%s'", sequence)
		}
	}
	for _, suffix := range []string{"/..", "/."} {
		if literal && strings.HasSuffix(path.Str(), suffix) {
			path.Invalidf("cannot end with '%s'", suffix)
		}
	}
	backend(r.At("backend"))
}

func backend(b rule.Value) {
	switch port := b.At("service", "port"); {
	case b.Has("resource") && b.Has("service"):
		b.Text().Invalid("cannot set both resource and service backends")
	case b.Has("resource"):
		reference(b.At("resource"))
	case !b.Has("service"):
		b.Text().Invalid("resource or service backend is required")
	default:
		if name := b.At("service", "name"); b.Since(36) {
			name.Must(rule.Label)
		} else {
			name.Must(rule.LetterLabel)
		}
		switch port.Len() {
		case 0:
			b.Required("port name or number is required")
		case 1:
			port.At("name").Optional(rule.PortName)
			port.At("number").Between(1, 65535)
		default:
			b.Text().Invalid("cannot set both port name & port number")
		}
	}
}

// reference checks a reference to an object of any kind.
func reference(ref rule.Value) {
	ref.At("apiGroup").Optional(rule.Subdomain)
	ref.At("kind").Must(rule.PathSegment)
	ref.At("name").Must(rule.PathSegment)
}

func ingressClass() kind.Kind {
	return declare.Kind(kind.Kind{Group: group, Name: "IngressClass", Plural: "ingressclasses", UnconditionalUpdate: true}, kind.Version{
		Columns: []kind.Column{table.Text("Controller", "", "spec", "controller"), table.Of("Parameters", parameters), table.Age()},
	}, declare.Rules{
		Default:  func(o kind.Object) { declare.Fill(jsonx.Map(o, "spec", "parameters"), "scope", "Cluster") },
		Validate: validateClass,
		ValidateUpdate: func(o, old rule.Value) {
			o.At("spec", "controller").Text().Immutable(old.At("spec", "controller").Text())
		},
		Repeats: declare.Repeats{Metadata: 1},
	})
}

func validateClass(o, _ rule.Value) {
	o.At("spec", "controller").MaxBytes(250)
	o.At("spec", "controller").DomainPath()
	ref := o.At("spec", "parameters")
	if !ref.Set() {
		return
	}
	reference(ref)
	ref.At("scope").OneOf("Cluster", "Namespace")
	namespace := ref.At("namespace")
	if ref.At("scope").Is("Cluster") {
		namespace.Absent("`parameters.scope` is set to 'Cluster'")
	} else if ref.At("scope").Is("Namespace") && namespace.Exists("`parameters.scope` is set to 'Namespace'") {
		namespace.Match(rule.Label)
	}
}

func parameters(o rule.Value) string {
	ref := o.At("spec", "parameters")
	if !ref.Set() {
		return table.None
	}
	return strings.TrimSuffix(ref.At("kind").Str()+"."+ref.At("apiGroup").Str(), ".") + "/" + ref.At("name").Str()
}
