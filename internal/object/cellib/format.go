package cellib

import (
	"net/url"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/coracle-k8s/coracle/internal/base/formats"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
)

// FormatType is the name of the type that format.named and its kin return.
const FormatType = "kubernetes.NamedFormat"

type format struct {
	name string
	// weight is the length of the regular expression that a check is priced as.
	weight uint64
	check  func(string) []string
}

func namedFormats() []*format {
	name := func(f objectmeta.NameRule, prefix bool) func(string) []string {
		return func(s string) []string { return f(s, prefix) }
	}
	return []*format{
		{"dns1123Label", 30, name(objectmeta.DNSLabel, false)},
		{"dns1123Subdomain", 60, name(objectmeta.Subdomain, false)},
		{"dns1035Label", 30, name(objectmeta.DNS1035Label, false)},
		{"dns1123LabelPrefix", 30, name(objectmeta.DNSLabel, true)},
		{"dns1123SubdomainPrefix", 60, name(objectmeta.Subdomain, true)},
		{"dns1035LabelPrefix", 30, name(objectmeta.DNS1035Label, true)},
		{"qualifiedName", 60, objectmeta.QualifiedName},
		{"labelValue", 40, objectmeta.LabelValue},
		{"uri", 1103, func(s string) []string {
			if _, err := url.ParseRequestURI(s); err != nil {
				return []string{err.Error()}
			}
			return nil
		}},
		{"uuid", 70, schemaFormat("uuid", "does not match the UUID format")},
		{"byte", 84, schemaFormat("byte", "invalid base64")},
		{"date", 71, schemaFormat("date", "invalid date")},
		{"datetime", 71, schemaFormat("date-time", "invalid datetime")},
	}
}

func schemaFormat(name, complaint string) func(string) []string {
	valid := formats.Lookup(name)
	return func(value string) []string {
		if !valid(value) {
			return []string{complaint}
		}
		return nil
	}
}

func formatChecks() []cel.EnvOption {
	c := &class[*format]{types.NewObjectType(FormatType), func(a, b *format) bool { return a == b }}
	all := namedFormats()
	options := []cel.EnvOption{
		ofString("format.named", types.NewOptionalType(c.Type), func(name string) ref.Val {
			for _, f := range all {
				if f.name == name {
					return types.OptionalOf(c.of(f))
				}
			}
			return types.OptionalNone
		}),
		c.methodOf("validate", types.StringType, types.NewOptionalType(types.NewListType(types.StringType)), func(f *format, s ref.Val) ref.Val {
			if faults := f.check(text(s)); len(faults) > 0 {
				return types.OptionalOf(types.NewStringList(types.DefaultTypeAdapter, faults))
			}
			return types.OptionalNone
		}),
	}
	for _, f := range all {
		options = append(options, cel.Function("format."+f.name, cel.Overload("format_"+f.name, nil, c.Type,
			cel.FunctionBinding(func(...ref.Val) ref.Val { return c.of(f) }))))
	}
	return options
}

// FormatWeight is the length of the regular expression that a format is priced as.
func FormatWeight(v ref.Val) uint64 {
	if f, ok := v.(instance[*format]); ok {
		return f.value.weight
	}
	return 0
}
