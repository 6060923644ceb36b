package controller

import (
	"context"
	"fmt"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	v1 "github.com/coracle-k8s/coracle/examples/operator/api/v1"
)

// upgrading reports whether there is data of an older version.
func upgrading(db *v1.Database) bool {
	return db.Status.Version != 0 && db.Status.Version != db.Spec.Version
}

// backUp holds an upgrade back until the old version has made a backup.
func (r *reconciler) backUp(ctx context.Context, db *v1.Database) error {
	if !upgrading(db) {
		return nil
	}
	job := newJob(db, "backup", db.Status.Version)
	if err := r.ensure(ctx, db, job, func() {}); err != nil {
		return err
	}
	if job.Status.CompletionTime == nil {
		return waiting("BackingUp")
	}
	db.Status.Backup = job.Name
	return nil
}

// migrate ends an upgrade: the new version converts the data.
func (r *reconciler) migrate(ctx context.Context, db *v1.Database) error {
	if upgrading(db) {
		job := newJob(db, "migrate", db.Spec.Version)
		if err := r.ensure(ctx, db, job, func() {}); err != nil {
			return err
		}
		if job.Status.CompletionTime == nil {
			return waiting("Migrating")
		}
	}
	db.Status.Version = db.Spec.Version
	return nil
}

func newJob(db *v1.Database, command string, version int32) *batchv1.Job {
	job := &batchv1.Job{ObjectMeta: partMeta(db, fmt.Sprintf("-%s-%d", command, version))}
	job.Spec.Template.Spec = corev1.PodSpec{
		RestartPolicy: corev1.RestartPolicyOnFailure,
		Containers:    []corev1.Container{container(db, version, command)},
	}
	return job
}
