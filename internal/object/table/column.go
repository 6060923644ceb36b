package table

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// What a cell shows in place of a value.
const (
	None    = "<none>"
	Unset   = "<unset>"
	Unknown = "<unknown>"
)

// Of is a column of strings, whose cell is computed from the object.
func Of[T any](name string, cell func(object rule.Value) T) kind.Column {
	return kind.Column{Name: name, Type: "string", Value: func(object kind.Object) any { return cell(rule.Of(object)) }}
}

// Text is a column that shows the scalar at a path, or else what stands in for it.
func Text(name, absent string, path ...string) kind.Column {
	return Of(name, func(o rule.Value) string { return cmp.Or(o.At(path...).String(), absent) })
}

// Count is a column that shows the integer at a path.
func Count(name string, path ...string) kind.Column {
	return As("integer", Of(name, func(o rule.Value) int64 { return o.At(path...).Int() }))
}

// Flag is a column that shows the boolean at a path.
func Flag(name string, path ...string) kind.Column {
	return As("boolean", Of(name, func(o rule.Value) bool { return o.At(path...).True() }))
}

// As gives a column another type.
func As(columnType string, c kind.Column) kind.Column {
	c.Type = columnType
	return c
}

// Named marks a column as holding a name. A table that has one gets no column Name of the server's.
func Named(c kind.Column) kind.Column {
	c.Format = "name"
	return c
}

// Created is the column of a kind for which the reference has no table.
func Created() kind.Column {
	return As("date", Text("Created At", "", "metadata", "creationTimestamp"))
}

// Wide leaves a column to wide tables.
func Wide(c kind.Column) kind.Column {
	c.Priority = 1
	return c
}

// About gives a column a description.
func About(description string, c kind.Column) kind.Column {
	c.Description = description
	return c
}

// Age is the column that shows how old an object is.
func Age() kind.Column {
	return About("The time since the object was created.", Of("Age", func(o rule.Value) string { return Since(o.At("metadata", "creationTimestamp")) }))
}

// Size is a column that shows how many items the list at a path has.
func Size(name string, path ...string) kind.Column {
	return As("integer", Of(name, func(o rule.Value) int64 { return int64(o.At(path...).Len()) }))
}

// Time reads a timestamp, which is zero if there is none.
func Time(v rule.Value) time.Time {
	t, _ := time.Parse(time.RFC3339, v.Str())
	return t
}

// Since says how long ago a timestamp was.
func Since(v rule.Value) string { return age(v.Str()) }

// Containers shows the names of the containers in the pod template at a path.
func Containers(template ...string) kind.Column { return ofContainers("Containers", "name", template) }

// Images shows the images of the containers in the pod template at a path.
func Images(template ...string) kind.Column { return ofContainers("Images", "image", template) }

func ofContainers(name, key string, template []string) kind.Column {
	return Of(name, func(o rule.Value) string {
		return strings.Join(o.At(template...).At("spec", "containers").Strings(key), ",")
	})
}

// Selector shows the label selector at a path.
func Selector(name string, path ...string) kind.Column {
	return Of(name, func(o rule.Value) string {
		s, err := o.At(path...).Selector()
		if err != nil {
			return "<error>"
		}
		return cmp.Or(s.String(), None)
	})
}

// Labels shows the map of labels at a path.
func Labels(name string, path ...string) kind.Column {
	return Of(name, func(o rule.Value) string { return cmp.Or(o.At(path...).LabelSet().String(), None) })
}

// Join lists texts, or gives what stands in for none.
func Join(texts []string, absent string) string { return cmp.Or(strings.Join(texts, ","), absent) }

// Few lists the first three texts, and counts the rest.
func Few(texts []string, absent string) string {
	const most = 3
	if len(texts) > most {
		return fmt.Sprintf("%s + %d more...", Join(texts[:most], ""), len(texts)-most)
	}
	return Join(texts, absent)
}

// Addresses returns the addresses of an object's load balancer, in order and once each.
func Addresses(object rule.Value) []string {
	set := map[string]any{}
	for ingress := range object.At("status", "loadBalancer", "ingress").Items() {
		set[cmp.Or(ingress.At("ip").Str(), ingress.At("hostname").Str())] = true
	}
	delete(set, "")
	return rule.Of(set).Keys()
}
