package workload

import (
	"math"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
)

// JobEnd returns a finished Job's condition Complete or Failed, or nil.
func JobEnd(job *batchv1.Job) *batchv1.JobCondition {
	for i, c := range job.Status.Conditions {
		if (c.Type == batchv1.JobComplete || c.Type == batchv1.JobFailed) && c.Status == corev1.ConditionTrue {
			return &job.Status.Conditions[i]
		}
	}
	return nil
}

// Seconds returns a number of seconds from an object as a Duration. It stops at 68 years, so that nothing overflows.
func Seconds(n int64) time.Duration { return time.Duration(min(n, math.MaxInt32)) * time.Second }
