package devices

import (
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

func taintRule() kind.Kind {
	k := named("DeviceTaintRule", "devicetaintrules")
	k.Releases, k.UnconditionalUpdate, k.ReturnDeleted, k.Traits = release.Since(37), false, false, traits.StatusOwnsNoMetadata()
	text := func(name, key string) kind.Column { return table.Text(name, "", "spec", "taint", key) }
	return declare.Kind(k, kind.Version{
		Status: true,
		Columns: []kind.Column{
			text("Key", "key"), text("Value", "value"), text("Effect", "effect"),
			table.Of("TimeAdded", func(o rule.Value) string { return table.Since(o.At("spec", "taint", "timeAdded")) }), table.Age(),
		},
	}, declare.Rules{
		Stamp:  stampTaint,
		Counts: declare.Spec(),
		Validate: func(o, _ rule.Value) {
			selector := o.At("spec", "deviceSelector")
			if selector.Has("driver") {
				selector.At("driver").Driver()
			}
			if selector.Has("pool") {
				validatePoolName(selector.At("pool"))
			}
			selector.At("device").Optional(rule.Label)
			validateTaint(o.At("spec", "taint"))
		},
		ValidateStatus: func(o, _ rule.Value) {
			o.At("status", "conditions").Conditions()
			o.At("status", "conditions").MaxItems(8)
		},
		StatusKeeps: declare.AllMetadata(),
	})
}

// stampTaint records when a rule's taint got its effect, unless the client does.
func stampTaint(o, old kind.Object, now string) {
	taint, before := jsonx.Ensure(o, "spec", "taint"), jsonx.Map(old, "spec", "taint")
	if taint["timeAdded"] == nil || taint["timeAdded"] == before["timeAdded"] && taint["effect"] != before["effect"] {
		taint["timeAdded"] = now
	}
}

func validateTaint(taint rule.Value) {
	taint.At("key").Match(rule.Qualified)
	taint.At("value").Match(rule.LabelValue)
	taint.At("effect").NeedOneOf("NoExecute", "NoSchedule", "None")
}
