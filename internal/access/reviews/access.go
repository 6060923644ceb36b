package reviews

import (
	"cmp"
	"context"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
)

func (v reviewer) selfAccess(ctx context.Context, r *kind.Request) error {
	return v.access(ctx, r, r.User, true)
}

func (v reviewer) subjectAccess(ctx context.Context, r *kind.Request) error {
	spec := jsonx.Map(r.Object, "spec")
	user := auth.User{Name: jsonx.String(spec, "user"), UID: jsonx.String(spec, "uid"), Groups: jsonx.Strings(spec, "groups")}
	if extra := jsonx.Map(spec, "extra"); len(extra) > 0 {
		user.Extra = map[string][]string{}
		for key := range extra {
			user.Extra[key] = jsonx.Strings(extra, key)
		}
	}
	return v.access(ctx, r, user, false)
}

func (v reviewer) access(ctx context.Context, r *kind.Request, user auth.User, self bool) error {
	if err := validateAccess(r, self || user.Name != "" || len(user.Groups) > 0); err != nil {
		return err
	}
	request, problems := readRequest(jsonx.Map(r.Object, "spec"))
	request.User = user
	decision, err := v.authorizers.Authorize(ctx, request)
	if err != nil {
		problems = append([]string{err.Error()}, problems...)
	}
	status := map[string]any{"allowed": decision.Verdict == auth.Allow}
	if decision.Verdict == auth.Deny {
		status["denied"] = true
	}
	if decision.Reason != "" {
		status["reason"] = decision.Reason
	}
	if len(problems) > 0 {
		status["evaluationError"] = strings.Join(problems, "; ")
	}
	r.Object["status"] = status
	return nil
}

// readRequest returns what a review asks about, and which of its selectors had to be ignored.
func readRequest(spec map[string]any) (r *auth.Request, problems []string) {
	if path := jsonx.Map(spec, "nonResourceAttributes"); path != nil {
		return &auth.Request{Verb: jsonx.String(path, "verb"), Path: jsonx.String(path, "path")}, nil
	}
	a := jsonx.Map(spec, "resourceAttributes")
	r = &auth.Request{
		Verb: jsonx.String(a, "verb"), Group: jsonx.String(a, "group"), Version: cmp.Or(jsonx.String(a, "version"), "*"),
		Resource: jsonx.String(a, "resource"), Subresource: jsonx.String(a, "subresource"),
		Namespace: jsonx.String(a, "namespace"), Name: jsonx.String(a, "name"),
	}
	selector := func(name, fromRequirements string, whole bool, rawErr error) string {
		if !whole || rawErr != nil {
			problems = append(problems, "spec.resourceAttributes."+name+" ignored due to parse error")
			return fromRequirements
		}
		return cmp.Or(fromRequirements, jsonx.String(a, name, "rawSelector"))
	}
	text, whole := objectmeta.FieldText(fieldRequirements(a))
	_, err := fields.ParseSelector(jsonx.String(a, "fieldSelector", "rawSelector"))
	r.FieldSelector = selector("fieldSelector", text, whole, err)
	text, whole = objectmeta.LabelText(requirements(a, "labelSelector"))
	_, err = labels.Parse(jsonx.String(a, "labelSelector", "rawSelector"))
	r.LabelSelector = selector("labelSelector", text, whole, err)
	return r, problems
}

func requirements(attributes map[string]any, selector string) (list []metav1.LabelSelectorRequirement) {
	for _, r := range jsonx.Maps(attributes, selector, "requirements") {
		list = append(list, metav1.LabelSelectorRequirement{
			Key: jsonx.String(r, "key"), Operator: metav1.LabelSelectorOperator(jsonx.String(r, "operator")), Values: jsonx.Strings(r, "values"),
		})
	}
	return list
}

func fieldRequirements(attributes map[string]any) (list []metav1.FieldSelectorRequirement) {
	for _, r := range requirements(attributes, "fieldSelector") {
		list = append(list, metav1.FieldSelectorRequirement{Key: r.Key, Operator: metav1.FieldSelectorOperator(r.Operator), Values: r.Values})
	}
	return list
}
