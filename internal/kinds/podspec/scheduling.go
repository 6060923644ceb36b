package podspec

import (
	"fmt"

	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// The two lists of each affinity.
const (
	Required  = "requiredDuringSchedulingIgnoredDuringExecution"
	Preferred = "preferredDuringSchedulingIgnoredDuringExecution"
)

func scheduling(spec rule.Value) {
	spec.At("nodeSelector").Labels()
	Tolerations(spec.At("tolerations"))
	spread(spec.At("topologySpreadConstraints"))
	PreemptionPolicy(spec.At("preemptionPolicy"))
	gates := rule.Seen{}
	for gate := range spec.At("schedulingGates").Items() {
		name := gate.With(gate.At("name").V)
		name.Match(rule.Qualified)
		name.Unique(gates)
	}
	if affinity := spec.At("affinity"); affinity.Set() {
		nodeAffinity(affinity.At("nodeAffinity"))
		podAffinity(affinity.At("podAffinity"))
		podAffinity(affinity.At("podAntiAffinity"))
	}
}

// PreemptionPolicy checks the policy of a pod or a PriorityClass, if there is one.
func PreemptionPolicy(policy rule.Value) {
	if policy.Set() {
		policy.NeedOneOf("PreemptLowerPriority", "Never")
	}
}

// Tolerations checks a list of tolerations.
func Tolerations(list rule.Value) {
	for t := range list.Items() {
		key, operator, effect := t.At("key"), t.At("operator").Text(), t.At("effect").Text()
		key.NonEmpty(rule.Qualified)
		if !key.Given() && !operator.Is("Exists") {
			operator.Invalid("operator must be Exists when `key` is empty, which means \"match all values and all keys\"")
		}
		if t.Has("tolerationSeconds") && !effect.Is("NoExecute") {
			effect.Invalid("effect must be 'NoExecute' when `tolerationSeconds` is set")
		}
		value := operator.With(t.At("value").V)
		switch operator.Str() {
		case "", "Equal":
			value.Match(rule.LabelValue)
		case "Exists":
			if value.Given() {
				value.Invalid("value must be empty when `operator` is 'Exists'")
			}
		default:
			if operator.Is("Lt", "Gt") && t.Since(35) { // they are named, although they are switched off
				operator.Unsupported("Equal", "Exists", "Lt", "Gt")
			} else {
				operator.Unsupported("Equal", "Exists")
			}
		}
		t.At("effect").OneOf("NoSchedule", "PreferNoSchedule", "NoExecute")
	}
}

func weight(term rule.Value) {
	if w := term.At("weight").Number(); w.Int() < 1 || w.Int() > 100 {
		w.Invalid("must be in the range 1-100")
	}
}

func nodeAffinity(affinity rule.Value) {
	affinity.At(Required).NodeSelector()
	for term := range affinity.At(Preferred).Items() {
		weight(term)
		term.At("preference").NodeSelectorTerm()
	}
}

func podAffinity(affinity rule.Value) {
	for term := range affinity.At(Required).Items() {
		affinityTerm(term)
	}
	for term := range affinity.At(Preferred).Items() {
		weight(term)
		affinityTerm(term.At("podAffinityTerm"))
	}
}

func affinityTerm(term rule.Value) {
	term.At("labelSelector").LabelSelector()
	term.At("namespaceSelector").LabelSelector()
	for _, name := range term.At("namespaces").Strings() {
		term.At("namespace").With(name).Match(rule.Label)
	}
	labelKeys(term, "matchLabelKeys")
	labelKeys(term, "mismatchLabelKeys")
	mismatched := rule.SeenOf(term.At("mismatchLabelKeys").Strings())
	for key := range term.At("matchLabelKeys").Items() {
		if mismatched[key.Str()] {
			key.Invalid("exists in both matchLabelKeys and mismatchLabelKeys")
		}
	}
	term.At("topologyKey").NeedFor("can not be empty")
	term.At("topologyKey").Match(rule.Qualified)
}

// labelKeys checks the keys of the pod's own labels that are to narrow a term's selector.
func labelKeys(term rule.Value, list string) {
	keys, selector := term.At(list), term.At("labelSelector")
	if !keys.Given() {
		return
	}
	if !selector.Set() {
		keys.Forbidden("must not be specified when labelSelector is not set")
		return
	}
	keys.Each(rule.Qualified)
	if list != "matchLabelKeys" {
		return
	}
	// A Pod's selector has gained one requirement for each key by now, so only a second is the client's.
	seen, last := rule.SeenOf(selector.At("matchLabels").Keys()), map[string]int{}
	for i, key := range keys.Strings() {
		last[key] = i
	}
	for _, key := range selector.At("matchExpressions").Strings("key") {
		if i, listed := last[key]; seen.Again(key) && listed {
			term.With(keys.V).Item(i).Invalid("exists in both matchLabelKeys and labelSelector")
		}
	}
}

func spread(constraints rule.Value) {
	left := map[string]int{}
	pair := func(c rule.Value) string {
		return fmt.Sprintf("{%s, %s}", c.At("topologyKey"), c.At("whenUnsatisfiable"))
	}
	for c := range constraints.Items() {
		left[pair(c)]++
	}
	for c := range constraints.Items() {
		action, domains := c.At("whenUnsatisfiable").Text(), c.At("minDomains")
		c.At("maxSkew").Number().AtLeast(1, "must be greater than zero")
		c.At("topologyKey").NeedFor("can not be empty")
		action.OneOf("DoNotSchedule", "ScheduleAnyway")
		if left[pair(c)]--; left[pair(c)] > 0 {
			c.At("{topologyKey, whenUnsatisfiable}").With(pair(c)).Duplicate()
		}
		domains.AtLeast(1, "must be greater than zero")
		if domains.Set() && !action.Is("DoNotSchedule") {
			domains.Invalidf("can only use minDomains if whenUnsatisfiable=DoNotSchedule, not %s", action)
		}
		c.At("nodeAffinityPolicy").OneOf("Honor", "Ignore")
		c.At("nodeTaintsPolicy").OneOf("Honor", "Ignore")
		c.At("labelSelector").LabelSelector()
		labelKeys(c, "matchLabelKeys")
	}
}
