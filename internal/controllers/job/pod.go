package job

import (
	"slices"
	"strconv"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

const (
	// noIndex is that of a Pod whose Job is not indexed, or whose index is not one of the Job's.
	noIndex = -1
	// indexKey names both the annotation and the label that hold a Pod's index.
	indexKey      = batchv1.JobCompletionIndexAnnotation
	indexVariable = "JOB_COMPLETION_INDEX"
	// maxPrefix is how much of a generateName the server keeps.
	maxPrefix = 58
)

// An attempt is what sets one of a Job's Pods apart from the others.
type attempt struct {
	index int
	// failures and ignored count the earlier Pods of the index. They are kept only under a backoffLimitPerIndex.
	failures, ignored int
}

// attemptOf reads a Pod's annotations. The number of indexes is 0 for a Job that is not indexed.
func attemptOf(pod *corev1.Pod, indexes int) attempt {
	number := func(key string, otherwise int) int {
		n, err := strconv.ParseUint(pod.Annotations[key], 10, 31)
		if err != nil {
			return otherwise
		}
		return int(n)
	}
	a := attempt{number(indexKey, noIndex), number(batchv1.JobIndexFailureCountAnnotation, 0), number(batchv1.JobIndexIgnoredFailureCountAnnotation, 0)}
	if a.index >= indexes {
		a.index = noIndex
	}
	return a
}

// newPods returns a Job's Pods for some attempts.
func newPods(job *store.Entry, attempts []attempt) []kind.Object {
	pods := make([]kind.Object, len(attempts))
	for i, a := range attempts {
		pod := workload.NewPod(job, workload.Field(job, "spec", "template"))
		meta := jsonx.Map(pod, "metadata")
		if !slices.Contains(jsonx.Strings(meta, "finalizers"), batchv1.JobTrackingFinalizer) {
			meta["finalizers"] = append(jsonx.List(meta, "finalizers"), batchv1.JobTrackingFinalizer)
		}
		if a.index != noIndex {
			setIndex(pod, job.Key.Name, strconv.Itoa(a.index))
		}
		if read(job).Spec.BackoffLimitPerIndex != nil {
			jsonx.Set(meta, strconv.Itoa(a.failures), "annotations", batchv1.JobIndexFailureCountAnnotation)
		}
		if a.ignored > 0 {
			jsonx.Set(meta, strconv.Itoa(a.ignored), "annotations", batchv1.JobIndexIgnoredFailureCountAnnotation)
		}
		pods[i] = pod
	}
	return pods
}

// setIndex puts a Pod's index in its name, its hostname, its metadata and its containers' environments.
func setIndex(pod kind.Object, job, index string) {
	suffix := "-" + index + "-"
	jsonx.Set(pod, job[:min(len(job), maxPrefix-len(suffix))]+suffix, "metadata", "generateName")
	jsonx.Set(pod, index, "metadata", "annotations", indexKey)
	jsonx.Set(pod, index, "metadata", "labels", indexKey)
	jsonx.Set(pod, job+"-"+index, "spec", "hostname")
	for _, container := range slices.Concat(jsonx.Maps(pod, "spec", "initContainers"), jsonx.Maps(pod, "spec", "containers")) {
		if !slices.ContainsFunc(jsonx.Maps(container, "env"), func(variable kind.Object) bool { return variable["name"] == indexVariable }) {
			container["env"] = append(jsonx.List(container, "env"), kind.Object{
				"name": indexVariable, "valueFrom": kind.Object{"fieldRef": kind.Object{"fieldPath": "metadata.labels['" + indexKey + "']"}},
			})
		}
	}
}
