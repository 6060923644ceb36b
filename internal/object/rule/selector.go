package rule

import (
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// LabelSelector checks a metav1.LabelSelector, if there is one.
func (v Value) LabelSelector() {
	v.At("matchLabels").Labels()
	for e := range v.At("matchExpressions").Items() {
		if !e.SetOperator() {
			e.At("operator").Text().Invalid("not a valid selector operator")
		}
		e.At("key").Match(Qualified)
		e.At("values").Each(LabelValue)
	}
}

// SetOperator checks the values of a requirement whose operator is about sets, and reports whether it is.
func (v Value) SetOperator() bool {
	values := v.At("values")
	switch v.At("operator").Str() {
	case "In", "NotIn":
		values.NeedFor("must be specified when `operator` is 'In' or 'NotIn'")
	case "Exists", "DoesNotExist":
		values.Absent("may not be specified when `operator` is 'Exists' or 'DoesNotExist'")
	default:
		return false
	}
	return true
}

// NodeSelector checks a selector of nodes, if there is one.
func (v Value) NodeSelector() {
	if terms := v.At("nodeSelectorTerms"); v.Set() && terms.NeedFor("must have at least one node selector term") {
		for term := range terms.Items() {
			term.NodeSelectorTerm()
			for e := range term.At("matchExpressions").Items() {
				e.At("values").Each(LabelValue)
			}
		}
	}
}

// NodeSelectorTerm checks one term of a selector of nodes, but not the format of its values.
func (v Value) NodeSelectorTerm() {
	for e := range v.At("matchExpressions").Items() {
		switch operator := e.At("operator").Text(); {
		case e.SetOperator():
		case !operator.Is("Gt", "Lt"):
			operator.Invalid("not a valid selector operator")
		case e.At("values").Len() != 1:
			e.At("values").Required("must be specified single value when `operator` is 'Lt' or 'Gt'")
		}
		e.At("key").Match(Qualified)
	}
	for e := range v.At("matchFields").Items() {
		if operator := e.At("operator").Text(); !operator.Is("In", "NotIn") {
			operator.Invalid("not a valid selector operator")
		} else if e.At("values").Len() != 1 {
			e.At("values").Required("must be only one value when `operator` is 'In' or 'NotIn' for node field selector")
		}
		if e.At("key").Is("metadata.name") {
			e.At("values").Each(Subdomain)
		} else {
			e.At("key").Text().Invalid("not a valid field selector key")
		}
	}
}

// Selector compiles a metav1.LabelSelector. An absent one selects nothing.
func (v Value) Selector() (labels.Selector, error) {
	if !v.Set() {
		return labels.Nothing(), nil
	}
	s := metav1.LabelSelector{MatchLabels: v.At("matchLabels").LabelSet()}
	for e := range v.At("matchExpressions").Items() {
		s.MatchExpressions = append(s.MatchExpressions, metav1.LabelSelectorRequirement{
			Key: e.At("key").Str(), Operator: metav1.LabelSelectorOperator(e.At("operator").Str()), Values: e.At("values").Strings(),
		})
	}
	return metav1.LabelSelectorAsSelector(&s)
}

// LabelSet returns a map of labels.
func (v Value) LabelSet() labels.Set {
	set := make(labels.Set, v.Len())
	for key, value := range v.Map() {
		set[key], _ = value.(string)
	}
	return set
}

// String returns a scalar as text, and "" for anything else.
func (v Value) String() string {
	switch x := v.V.(type) {
	case int64:
		return strconv.FormatInt(x, 10)
	case bool:
		return strconv.FormatBool(x)
	}
	return v.Str()
}
