package job

import (
	"fmt"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
)

// failureAction returns what a Job's podFailurePolicy says of a failed Pod and, if a rule matched, the message that names it.
func failureAction(policy *batchv1.PodFailurePolicy, pod *corev1.Pod) (batchv1.PodFailurePolicyAction, string) {
	if policy != nil {
		for i, rule := range policy.Rules {
			if cause := matchRule(rule, pod); cause != "" {
				return rule.Action, fmt.Sprintf("%s matching %s rule at index %d", cause, rule.Action, i)
			}
		}
	}
	return batchv1.PodFailurePolicyActionCount, ""
}

// matchRule says what in a Pod matches a rule, if anything.
func matchRule(rule batchv1.PodFailurePolicyRule, pod *corev1.Pod) string {
	if codes := rule.OnExitCodes; codes != nil {
		for _, container := range slices.Concat(pod.Status.ContainerStatuses, pod.Status.InitContainerStatuses) {
			ended := container.State.Terminated
			if ended == nil || ended.ExitCode == 0 || codes.ContainerName != nil && *codes.ContainerName != container.Name {
				continue
			}
			if slices.Contains(codes.Values, ended.ExitCode) == (codes.Operator == batchv1.PodFailurePolicyOnExitCodesOpIn) {
				return fmt.Sprintf("Container %s for pod %s/%s failed with exit code %d", container.Name, pod.Namespace, pod.Name, ended.ExitCode)
			}
		}
	}
	for _, condition := range pod.Status.Conditions {
		if slices.Contains(rule.OnPodConditions, batchv1.PodFailurePolicyOnPodConditionsPattern{Type: condition.Type, Status: condition.Status}) {
			return fmt.Sprintf("Pod %s/%s has condition %s", pod.Namespace, pod.Name, condition.Type)
		}
	}
	return ""
}

// metRule returns the position of the first rule of a successPolicy that the succeeded indexes meet, or -1.
func metRule(policy *batchv1.SuccessPolicy, succeeded indexSet, completions int) int {
	if policy == nil || len(succeeded) == 0 {
		return -1
	}
	return slices.IndexFunc(policy.Rules, func(rule batchv1.SuccessPolicyRule) bool {
		counted := indexSet{{0, completions - 1}}
		if rule.SucceededIndexes != nil {
			counted = parseIndexes(*rule.SucceededIndexes, completions)
		}
		needed := counted.size()
		if rule.SucceededCount != nil {
			needed = int(*rule.SucceededCount)
		}
		return len(counted) > 0 && succeeded.shared(counted) >= needed
	})
}
