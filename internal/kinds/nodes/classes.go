package nodes

import (
	"context"
	"errors"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/kinds/podspec"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

const maxUserPriority = 1_000_000_000

// systemPriority returns the value of a class that comes with the server, and 0 for any other.
func systemPriority(name string) int64 {
	switch name {
	case "system-cluster-critical":
		return 2 * maxUserPriority
	case "system-node-critical":
		return 2*maxUserPriority + 1000
	}
	return 0
}

func priorityClass() kind.Kind {
	system := func(name, description string) kind.Object {
		return kind.Object{
			"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "metadata": kind.Object{"name": name},
			"value": systemPriority(name), "description": description,
		}
	}
	return declare.Kind(kind.Kind{
		Group: "scheduling.k8s.io", Name: "PriorityClass", Plural: "priorityclasses", ShortNames: []string{"pc"}, UnconditionalUpdate: true,
		BeforeDelete: keepSystemClass, Traits: traits.Traits{CollectionSkipsBeforeDelete: true},
		Objects: []kind.Object{
			system("system-cluster-critical", "Used for system critical pods that must run in the cluster, but can be moved to another node if necessary."),
			system("system-node-critical", "Used for system critical pods that must not be moved from their current node."),
		},
	}, kind.Version{
		Columns: []kind.Column{
			table.Count("Value", "value"), table.Flag("Global-Default", "globalDefault"), table.Age(), table.Text("PreemptionPolicy", "", "preemptionPolicy"),
		},
	}, declare.Rules{
		Default:  func(o kind.Object) { declare.Fill(o, "preemptionPolicy", "PreemptLowerPriority") },
		Counts:   [][]string{}, // it stays at 1
		Validate: validatePriority,
	})
}

func keepSystemClass(_ context.Context, d *kind.Deletion) error {
	if name := jsonx.String(d.Object, "metadata", "name"); systemPriority(name) != 0 {
		return apierrors.NewForbidden(schema.GroupResource{Group: "scheduling.k8s.io", Resource: "priorityclasses"}, name,
			errors.New("this is a system priority class and cannot be deleted"))
	}
	return nil
}

func validatePriority(o, old rule.Value) {
	const reserved = "priority class names with 'system-' prefix are reserved for system use only. error: "
	name, value := o.At("metadata", "name"), o.At("value")
	if old.Set() {
		value.Frozen(old.At("value"), "may not be changed in an update.")
		o.Immutable(old, "preemptionPolicy")
		return
	}
	podspec.PreemptionPolicy(o.At("preemptionPolicy"))
	switch system := systemPriority(name.Str()); {
	case !strings.HasPrefix(name.Str(), "system-"):
		if value.Int() > maxUserPriority {
			value.Forbidden(fmt.Sprintf("maximum allowed value of a user defined priority is %d", maxUserPriority))
		}
	case system == 0:
		name.Forbidden(reserved + name.Str() + " is not a known system priority class")
	case value.Int() != system:
		name.Forbidden(fmt.Sprintf("%svalue of %s PriorityClass must be %d", reserved, name, system))
	case o.At("globalDefault").True():
		name.Forbidden(fmt.Sprintf("%sglobalDefault of %s PriorityClass must be false", reserved, name))
	}
}

func runtimeClass() kind.Kind {
	return declare.Kind(kind.Kind{
		Group: "node.k8s.io", Name: "RuntimeClass", Plural: "runtimeclasses", CreateOnUpdate: true, NoGeneration: true, PlainFinalizers: true,
	}, kind.Version{
		Columns: []kind.Column{table.Text("Handler", "", "handler"), table.Age()},
	}, declare.Rules{
		Validate: func(o, _ rule.Value) {
			if handler := o.At("handler"); o.Until(34) || handler.Need() {
				handler.Match(rule.Label)
			}
			podspec.Overhead(o.At("overhead").With(o.At("overhead", "podFixed").V))
			o.At("scheduling", "nodeSelector").Labels()
			tolerations, seen := o.At("scheduling", "tolerations"), rule.Seen{}
			if o.Since(35) {
				podspec.Tolerations(tolerations)
			} else {
				podspec.Tolerations(tolerations.At("tolerations").With(tolerations.V)) // the reference names the field twice
			}
			for t := range tolerations.Items() {
				if seen.Again(string(jsonx.Append(nil, t.Without("tolerationSeconds")))) {
					t.As(`Key="" Operator="" Value="" Effect="" TolerationSeconds`).Duplicate()
				}
			}
		},
		ValidateUpdate: func(o, old rule.Value) { o.Immutable(old, "handler") },
		Repeats:        declare.Repeats{Metadata: 1},
	})
}
