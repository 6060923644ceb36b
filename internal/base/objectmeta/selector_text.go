package objectmeta

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
)

// This file translates between the text of a selector and the requirements that an access
// review has in its place. What cannot be translated is left out. That makes the request look
// wider than it is, which can lead an authorizer to refuse it but never to allow it.

// FieldRequirements returns the requirements of a field selector.
func FieldRequirements(text string) (list []metav1.FieldSelectorRequirement) {
	selector, err := fields.ParseSelector(text)
	if err != nil {
		return nil
	}
	for _, r := range selector.Requirements() {
		operator := metav1.FieldSelectorOpIn
		if r.Operator == selection.NotEquals {
			operator = metav1.FieldSelectorOpNotIn
		}
		list = append(list, metav1.FieldSelectorRequirement{Key: r.Field, Operator: operator, Values: []string{r.Value}})
	}
	return list
}

// LabelRequirements returns the requirements of a label selector.
func LabelRequirements(text string) (list []metav1.LabelSelectorRequirement) {
	requirements, err := labels.ParseToRequirements(text)
	if err != nil {
		return nil
	}
	for _, r := range requirements {
		var operator metav1.LabelSelectorOperator
		switch r.Operator() {
		case selection.Equals, selection.DoubleEquals, selection.In:
			operator = metav1.LabelSelectorOpIn
		case selection.NotEquals, selection.NotIn:
			operator = metav1.LabelSelectorOpNotIn
		case selection.Exists:
			operator = metav1.LabelSelectorOpExists
		case selection.DoesNotExist:
			operator = metav1.LabelSelectorOpDoesNotExist
		default:
			continue
		}
		list = append(list, metav1.LabelSelectorRequirement{Key: r.Key(), Operator: operator, Values: r.Values().List()})
	}
	return list
}

// FieldText returns the field selector with these requirements, and whether it has them all.
func FieldText(requirements []metav1.FieldSelectorRequirement) (text string, whole bool) {
	var terms []string
	for _, r := range requirements {
		switch {
		case len(r.Values) != 1 || strings.ContainsAny(r.Key, `,=!\`):
		case r.Operator == metav1.FieldSelectorOpIn:
			terms = append(terms, r.Key+"="+fields.EscapeValue(r.Values[0]))
		case r.Operator == metav1.FieldSelectorOpNotIn:
			terms = append(terms, r.Key+"!="+fields.EscapeValue(r.Values[0]))
		}
	}
	return strings.Join(terms, ","), len(terms) == len(requirements)
}

// LabelText returns the label selector with these requirements, and whether it has them all.
func LabelText(requirements []metav1.LabelSelectorRequirement) (text string, whole bool) {
	var terms []string
	for i := range requirements {
		if s, err := metav1.LabelSelectorAsSelector(&metav1.LabelSelector{MatchExpressions: requirements[i : i+1]}); err == nil {
			terms = append(terms, s.String())
		}
	}
	return strings.Join(terms, ","), len(terms) == len(requirements)
}
