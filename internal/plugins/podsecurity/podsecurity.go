// Package podsecurity holds pods to the standard that their namespace's labels name.
package podsecurity

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/engine/status"
)

type object = map[string]any

// Resources are namespaces, pods, and those with a template of pods.
func Resources() []string {
	return []string{
		"namespaces", "pods", "podtemplates", "replicationcontrollers", "replicasets.apps", "deployments.apps",
		"statefulsets.apps", "daemonsets.apps", "jobs.batch", "cronjobs.batch",
	}
}

// Step refuses pods, warns of templates, and checks the labels of namespaces, by the standards that a release knows.
func Step(r release.Release) admit.Step { return plugin{newest: r.Minor}.admit }

type plugin struct{ newest int }

func (p plugin) admit(ctx context.Context, r *admit.Request) error {
	isPod := r.Resource.Resource == "pods"
	switch {
	case r.Operation != admission.Create && r.Operation != admission.Update:
		return nil
	case r.Subresource != "" && (!isPod || r.Subresource != "ephemeralcontainers" && r.Subresource != "resize"):
		return nil
	case r.Resource.Resource == "namespaces":
		return p.admitNamespace(ctx, r)
	case isPod && r.Operation == admission.Update && slices.Equal(imagesOf(r.Object), imagesOf(r.OldObject)):
		return nil // nothing else that the standards are about can change
	}
	namespace, err := r.Client.Get(ctx, admission.Ref{Resource: "namespaces", Name: r.Namespace})
	if err != nil {
		return err
	}
	policy, _ := policyOf(namespace)
	pod := templateOf(r)
	if pod == nil {
		return nil
	}
	if isPod {
		annotate(r, "enforce-policy", policy.enforce.String())
		if found := policy.enforce.check(pod, p.newest); found != nil {
			return fmt.Errorf("violates PodSecurity %q: %s", policy.enforce, found.details())
		}
	}
	if found := policy.audit.check(pod, p.newest); found != nil {
		annotate(r, "audit-violations", fmt.Sprintf("would violate PodSecurity %q: %s", policy.audit, found.details()))
	}
	if found := policy.warn.check(pod, p.newest); found != nil {
		r.Warnings = append(r.Warnings, fmt.Sprintf("would violate PodSecurity %q: %s", policy.warn, found.details()))
	}
	return nil
}

func annotate(r *admit.Request, key, value string) {
	if r.Annotations == nil {
		r.Annotations = map[string]string{}
	}
	r.Annotations[labelPrefix+key] = value
}

func templateOf(r *admit.Request) object {
	switch r.Resource.Resource {
	case "pods":
		return r.Object
	case "podtemplates":
		return jsonx.Map(r.Object, "template")
	case "cronjobs":
		return jsonx.Map(r.Object, "spec", "jobTemplate", "spec", "template")
	}
	return jsonx.Map(r.Object, "spec", "template")
}

func imagesOf(pod object) (images []string) {
	for _, c := range newSubject(pod, latest).containers {
		images = append(images, jsonx.String(c, "name")+" "+jsonx.String(c, "image"))
	}
	return images
}

func (p plugin) admitNamespace(ctx context.Context, r *admit.Request) error {
	policy, errs := policyOf(r.Object)
	old, oldErrs := policyOf(r.OldObject)
	if len(errs) > 0 && fmt.Sprint(errs) != fmt.Sprint(oldErrs) {
		return status.Invalid(r.Kind.GroupKind(), r.Name, errs)
	}
	relaxed := policy.enforce.version == old.enforce.version && policy.enforce.level <= old.enforce.level
	if r.Operation == admission.Create || policy.enforce.level == privileged || relaxed {
		return nil
	}
	pods, err := r.Client.List(ctx, admission.Ref{Resource: "pods", Namespace: r.Name})
	if apierrors.IsNotFound(err) {
		return nil // the server has no pods
	}
	if err != nil {
		return errors.Join(errors.New("failed to list pods while checking new PodSecurity enforce level"), err)
	}
	names := map[string][]string{} // by what is wrong
	for _, pod := range pods {
		if found := policy.enforce.check(pod, p.newest); found != nil {
			names[found.reasons()] = append(names[found.reasons()], jsonx.String(pod, "metadata", "name"))
		}
	}
	var warnings []string
	for reasons, pods := range names {
		who := pods[0]
		if others := len(pods) - 1; others > 0 {
			who += fmt.Sprintf(" (and %d other %s)", others, plural(others, "pod", "pods"))
		}
		warnings = append(warnings, strings.Join([]string{who, reasons}, ": "))
	}
	slices.Sort(warnings)
	if len(warnings) > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("existing pods in namespace %q violate the new PodSecurity enforce level %q", r.Name, policy.enforce))
	}
	r.Warnings = append(r.Warnings, warnings...)
	return nil
}
