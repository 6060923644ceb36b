// Package devices declares the kinds of dynamic resource allocation, in the group resource.k8s.io.
package devices

import (
	"iter"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/celenv"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

// Kinds returns the package's kinds.
func Kinds() []kind.Kind {
	return []kind.Kind{class(), slice(), guardStatus(claim()), claimTemplate(), taintRule()}
}

func named(name, plural string) kind.Kind {
	return kind.Kind{Group: "resource.k8s.io", Name: name, Plural: plural, UnconditionalUpdate: true, ReturnDeleted: true}
}

func class() kind.Kind {
	return declare.Kind(named("DeviceClass", "deviceclasses"), kind.Version{Columns: []kind.Column{table.Age()}}, declare.Rules{
		Gates: declare.Gates{declare.OnSince(36, "spec.extendedResourceName")},
		Validate: func(o, _ rule.Value) {
			validateSelectors(o.At("spec", "selectors"), celenv.New)
			for config := range atMost(32, o.At("spec", "config")) {
				validateConfig(config)
			}
			o.At("spec", "extendedResourceName").Optional(extendedResource)
		},
		Repeats: declare.Repeats{Metadata: 1, Validate: 1},
	})
}

func extendedResource(name string) (problems []string) {
	if !strings.Contains(name, "/") {
		problems = append(problems, "a name must be a domain-prefixed path, such as 'example.com/my-prop'")
	} else if strings.Contains(name, "kubernetes.io/") {
		problems = append(problems, `must not have "kubernetes.io/" domain`)
	}
	if strings.HasPrefix(name, "requests.") {
		problems = append(problems, `must not have "requests." prefix`)
	}
	return append(problems, rule.Qualified("requests."+name)...)
}

// atMost bounds a list, and yields the items that are to be checked. Since 1.35 a list that is too long has none.
func atMost(most int, list rule.Value) iter.Seq[rule.Value] {
	if !list.MaxItems(most) && list.Since(35) {
		list = list.With(nil)
	}
	return list.Items()
}

// validateConfig checks what the configurations of classes, claims and allocations share.
func validateConfig(config rule.Value) {
	if opaque := config.At("opaque"); opaque.Exists("") {
		opaque.At("driver").Driver()
		if parameters := opaque.At("parameters"); parameters.Exists("") {
			validateDriverData(parameters)
		}
	}
}

// validateDriverData checks a JSON value that only a driver understands.
func validateDriverData(data rule.Value) {
	const maxBytes = 10 << 10
	if len(jsonx.Append(nil, data.V)) > maxBytes {
		data.TooLong(maxBytes)
	} else if data.Map() == nil {
		data.With("<value omitted>").Invalid("must be a valid JSON object")
	}
}

func validatePoolName(name rule.Value) {
	if name.Need() {
		name.MaxBytes(253)
		for part := range strings.SplitSeq(name.Str(), "/") {
			name.With(part).Match(rule.Subdomain)
		}
	}
}

// validateAttributeName checks the name of an attribute or a capacity: an identifier, with or
// without a domain before it. As on the reference, a name with several slashes passes.
func validateAttributeName(name rule.Value) {
	identifier := func(text string) {
		name.With(text).MaxBytes(32)
		name.With(text).Match(validation.IsCIdentifier)
	}
	switch domain, rest, qualified := strings.Cut(name.Str(), "/"); {
	case name.Until(34) && !name.NeedFor("name required"), strings.Contains(rest, "/"):
	case !qualified:
		identifier(name.Str())
	default:
		if hasPart(name.With(domain), "domain") {
			name.With(domain).Driver()
		}
		if hasPart(name.With(rest), "name") {
			identifier(rest)
		}
	}
}

func hasPart(part rule.Value, noun string) bool {
	detail := "the " + noun + " must not be empty"
	if part.Until(34) {
		return part.NeedFor(detail)
	}
	if !part.Given() {
		part.Invalid(detail)
	}
	return part.Given()
}
