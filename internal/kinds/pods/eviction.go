package pods

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/source"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/engine/status"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// maxDisrupted bounds the evictions that a budget's controller has yet to confirm.
const maxDisrupted = 2000

func eviction() kind.Kind {
	return declare.Kind(kind.Kind{
		Group: "policy", Name: "Eviction", Plural: "evictions", Namespaced: true, Traits: traits.Traits{FormerAPIVersion: "policy/v1beta1"},
	}, kind.Version{}, declare.Rules{})
}

// evict deletes a pod, if its disruption budget can spare it.
func evict(ctx context.Context, r *kind.Request) (kind.Object, error) {
	if jsonx.String(r.Object, "metadata", "name") != r.Name {
		return nil, apierrors.NewBadRequest("name in URL does not match name in Eviction object")
	}
	options, err := deleteOptions(r)
	if err != nil {
		return nil, err
	}
	r.DryRun = len(options.DryRun) > 0
	ref := admission.Ref{Resource: "pods", Namespace: r.Namespace, Name: r.Name}
	object, err := r.Direct.Get(ctx, ref)
	if err != nil {
		return nil, err
	}
	pod := rule.Of(object)
	// As on the reference, an eviction whose preconditions fail has been charged.
	if err := chargeBudget(ctx, r, pod); err != nil {
		return nil, err
	}
	if err := checkPreconditions(pod, options.Preconditions); err != nil {
		return nil, err
	}
	// The budget was charged for this pod, and not for one that has since taken its name.
	options.Preconditions = metav1.NewUIDPreconditions(pod.At("metadata", "uid").Str())
	err = update(ctx, r, ref, func(pod kind.Object) error {
		setCondition(pod, r.Now, kind.Object{"type": "DisruptionTarget", "status": "True", "reason": "EvictionByEvictionAPI", "message": "Eviction API: evicting"})
		return checkPreconditions(rule.Of(pod), options.Preconditions)
	})
	if err != nil {
		return nil, err
	}
	return created(), r.Direct.Delete(ctx, ref, options)
}

// deleteOptions returns the checked options of an Eviction, which are a dry run if the request is one.
func deleteOptions(r *kind.Request) (options metav1.DeleteOptions, err error) {
	if err := json.Unmarshal(jsonx.Append(nil, r.Object["deleteOptions"]), &options); err != nil {
		return options, apierrors.NewBadRequest(err.Error())
	}
	var report rule.Report
	if unsafe := rule.Root(r.Object, &report).At("deleteOptions", "ignoreStoreReadErrorWithClusterBreakingPotential"); unsafe.True() {
		unsafe.Invalid("can not be set for pod eviction, try after removing the option")
		return options, status.Invalid(schema.GroupKind{Group: "policy", Kind: "Eviction"}, r.Name, report.Errors)
	}
	if all := []string{metav1.DryRunAll}; r.DryRun {
		if len(options.DryRun) > 0 && !slices.Equal(options.DryRun, all) {
			return options, fmt.Errorf("Non-matching dry-run options in request and content: %v and %v", all, options.DryRun) //nolint:staticcheck // the reference's words
		}
		options.DryRun = all
	}
	if errs := metavalidation.ValidateDeleteOptions(&options); len(errs) > 0 {
		return options, status.Invalid(schema.GroupKind{Group: metav1.GroupName, Kind: "DeleteOptions"}, "", errs)
	}
	return options, nil
}

func checkPreconditions(pod rule.Value, p *metav1.Preconditions) error {
	var err error
	switch uid, version := pod.At("metadata", "uid").Str(), pod.At("metadata", "resourceVersion").Str(); {
	case p == nil:
		return nil
	case p.UID != nil && string(*p.UID) != uid:
		err = fmt.Errorf("the UID in the precondition (%s) does not match the UID in record (%s). The object might have been deleted and then recreated", *p.UID, uid)
	case p.ResourceVersion != nil && *p.ResourceVersion != version:
		err = fmt.Errorf("the ResourceVersion in the precondition (%s) does not match the ResourceVersion in record (%s). The object might have been modified", *p.ResourceVersion, version)
	default:
		return nil
	}
	return apierrors.NewConflict(schema.GroupResource{Resource: "Pod"}, pod.At("metadata", "name").Str(), err)
}

// chargeBudget takes one disruption from the budget that covers a pod, unless the pod serves nobody.
func chargeBudget(ctx context.Context, r *kind.Request, pod rule.Value) error {
	if pod.At("status", "phase").Is("Succeeded", "Failed", "Pending") || pod.At("metadata").Has("deletionTimestamp") {
		return nil
	}
	ref := admission.Ref{Group: "policy", Resource: "poddisruptionbudgets", Namespace: r.Namespace}
	budgets, err := r.Direct.List(ctx, ref)
	if err != nil {
		return err
	}
	labels := pod.At("metadata", "labels").LabelSet()
	budgets = slices.DeleteFunc(budgets, func(budget kind.Object) bool {
		selector, err := rule.Of(budget).At("spec", "selector").Selector()
		return err != nil || !selector.Matches(labels)
	})
	switch {
	case len(budgets) > 1:
		return status.New(http.StatusInternalServerError, metav1.StatusReasonUnknown,
			"This pod has more than one PodDisruptionBudget, which the eviction subresource does not support.")
	case len(budgets) == 0 || !ready(pod) && sparesUnhealthy(rule.Of(budgets[0])):
		return nil
	}
	ref.Name = jsonx.String(budgets[0], "metadata", "name")
	return update(ctx, r, ref, func(budget kind.Object) error { return charge(budget, r.Name, source.Timestamp(r.Now)) })
}

func ready(pod rule.Value) bool {
	return pod.At("status", "conditions").Find("type", "Ready").At("status").Is("True")
}

func sparesUnhealthy(budget rule.Value) bool {
	desired := budget.At("status", "desiredHealthy").Int()
	return budget.At("spec", "unhealthyPodEvictionPolicy").Is("AlwaysAllow") || desired > 0 && budget.At("status", "currentHealthy").Int() >= desired
}

func charge(object kind.Object, podName, now string) error {
	budget := rule.Of(object)
	name, state := budget.At("metadata", "name").Str(), budget.At("status")
	allowed := state.At("disruptionsAllowed").Int()
	switch {
	case state.At("observedGeneration").Int() < budget.At("metadata", "generation").Int():
		return overBudget(10, "The disruption budget %s is still being processed by the server.", name)
	case state.At("disruptedPods").Len() > maxDisrupted:
		return apierrors.NewForbidden(schema.GroupResource{Group: "policy", Resource: "poddisruptionbudget"}, name,
			errors.New("DisruptedPods map too big - too many evictions not confirmed by PDB controller"))
	case allowed <= 0:
		return overBudget(0, "The disruption budget %s needs %d healthy pods and has %d currently",
			name, state.At("desiredHealthy").Int(), state.At("currentHealthy").Int())
	}
	jsonx.Set(object, allowed-1, "status", "disruptionsAllowed")
	jsonx.Set(object, now, "status", "disruptedPods", podName)
	if allowed > 1 {
		return nil
	}
	condition := state.At("conditions").Find("type", "DisruptionAllowed").Map()
	if condition == nil {
		condition = kind.Object{"type": "DisruptionAllowed"}
		jsonx.Set(object, append(state.At("conditions").List(), condition), "status", "conditions")
	}
	if condition["status"] != "False" {
		condition["status"], condition["lastTransitionTime"] = "False", now
	}
	condition["reason"], condition["message"], condition["observedGeneration"] = "InsufficientPods", "", state.At("observedGeneration").Int()
	return nil
}

func overBudget(retryAfter int, format string, args ...any) error {
	err := apierrors.NewTooManyRequests("Cannot evict pod as it would violate the pod's disruption budget.", retryAfter)
	err.ErrStatus.Details.Causes = []metav1.StatusCause{{Type: "DisruptionBudget", Message: fmt.Sprintf(format, args...)}}
	return err
}
