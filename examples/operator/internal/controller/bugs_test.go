package controller

import (
	"context"
	"crypto/rand"
	"flag"
	"fmt"
	"maps"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	v1 "github.com/coracle-k8s/coracle/examples/operator/api/v1"
)

var bugFlag = flag.String("bug", "", "plant one of the bugs in bugs_test.go")

// setupWithBug is [Setup], with the bug that the flag names.
func setupWithBug(mgr ctrl.Manager) error {
	r := newReconciler(mgr)
	if plant, ok := bugs[*bugFlag]; ok {
		plant(r)
	} else if *bugFlag != "" {
		return fmt.Errorf("the bug %q is not one of %v", *bugFlag, slices.Sorted(maps.Keys(bugs)))
	}
	return r.addTo(mgr)
}

// replace puts another step in the place of the named one.
func (r *reconciler) replace(name string, run func(context.Context, *v1.Database) error) {
	r.steps[slices.IndexFunc(r.steps, func(s step) bool { return s.name == name })].run = run
}

// bugs are mistakes of the kinds that real operators make. Each changes the reconciler in one place.
var bugs = map[string]func(*reconciler){
	// It starts a backup, under a generated name, whenever its cache shows none.
	"trusts-its-cache": func(r *reconciler) {
		r.replace("backup", func(ctx context.Context, db *v1.Database) error {
			if !upgrading(db) {
				return nil
			}
			var jobs batchv1.JobList
			if err := r.List(ctx, &jobs, client.MatchingLabels(labels(db))); err != nil {
				return err
			}
			for _, job := range jobs.Items {
				if job.GenerateName != "" {
					db.Status.Backup = job.Name
					return r.awaitBackup(ctx, db)
				}
			}
			return r.startBackup(ctx, db)
		})
	},

	// It starts a backup, and only then notes that it has.
	"acts-then-records": func(r *reconciler) {
		r.replace("backup", func(ctx context.Context, db *v1.Database) error {
			switch {
			case !upgrading(db):
				return nil
			case db.Status.Backup == "":
				return r.startBackup(ctx, db)
			}
			return r.awaitBackup(ctx, db)
		})
	},

	// It restarts the members only in the attempt that has changed their settings.
	"acts-on-its-own-change": func(r *reconciler) {
		changed := false
		r.replace("settings", func(ctx context.Context, db *v1.Database) error {
			settings := &corev1.ConfigMap{ObjectMeta: partMeta(db, "")}
			return r.ensure(ctx, db, settings, func() {
				changed = !maps.Equal(settings.Data, db.Spec.Settings)
				settings.Data = db.Spec.Settings
			})
		})
		r.replace("members", func(ctx context.Context, db *v1.Database) error {
			set := newMembers(db)
			return r.ensure(ctx, db, set, func() {
				old := maps.Clone(set.Spec.Template.Annotations)
				shapeMembers(set, db)
				if old != nil && !changed {
					set.Spec.Template.Annotations = old
				}
			})
		})
	},

	// It lets go of a Database before it has cleaned up.
	"drops-its-finalizer-first": func(r *reconciler) {
		r.replace("finalize", func(ctx context.Context, db *v1.Database) error {
			if db.DeletionTimestamp == nil {
				return nil
			}
			controllerutil.RemoveFinalizer(db, finalizer)
			if err := r.Update(ctx, db); err != nil {
				return err
			}
			if err := r.deleteClaims(ctx, db); err != nil {
				return err
			}
			return waiting("Deleting")
		})
	},

	// It goes on as if the claims had been deleted.
	"swallows-an-error": func(r *reconciler) {
		r.replace("finalize", func(ctx context.Context, db *v1.Database) error {
			if db.DeletionTimestamp == nil {
				return nil
			}
			_ = r.deleteClaims(ctx, db)
			controllerutil.RemoveFinalizer(db, finalizer)
			if err := r.Update(ctx, db); err != nil {
				return err
			}
			return waiting("Deleting")
		})
	},

	// It removes members and volumes by a spec that may be an old one.
	"acts-on-an-old-spec": func(r *reconciler) { r.live = r.Client },

	// It keeps the passwords in memory, and makes new ones when it has none.
	"forgets-on-restart": func(r *reconciler) {
		passwords := map[string][]byte{}
		r.replace("password", func(ctx context.Context, db *v1.Database) error {
			if passwords[db.Name] == nil {
				passwords[db.Name] = []byte(rand.Text())
			}
			secret := &corev1.Secret{ObjectMeta: partMeta(db, "")}
			return r.ensure(ctx, db, secret, func() { secret.Data = map[string][]byte{"PASSWORD": passwords[db.Name]} })
		})
	},

	// It notes that it has handled a generation before it has, so it never tries again.
	"never-retries": func(r *reconciler) {
		handled := map[string]int64{}
		r.replace("settings", func(ctx context.Context, db *v1.Database) error {
			if handled[db.Name] == db.Generation {
				return nil
			}
			handled[db.Name] = db.Generation
			return r.settings(ctx, db)
		})
	},

	// It takes any error as proof that the StatefulSet cannot be updated, and replaces it.
	"recreates-on-error": func(r *reconciler) {
		r.replace("members", func(ctx context.Context, db *v1.Database) error {
			err := r.members(ctx, db)
			if err != nil && !apierrors.IsConflict(err) && !apierrors.IsAlreadyExists(err) {
				return r.Delete(ctx, newMembers(db))
			}
			return err
		})
	},

	// It replaces the members while the backup is still running.
	"does-not-wait": func(r *reconciler) {
		r.replace("backup", func(ctx context.Context, db *v1.Database) error {
			if err := r.backUp(ctx, db); err != waiting("BackingUp") { //nolint:errorlint // it is not wrapped
				return err
			}
			return nil
		})
	},

	// Nothing wakes it when a Job ends.
	"misses-a-watch": func(r *reconciler) {
		r.owns = slices.DeleteFunc(r.owns, func(kind client.Object) bool {
			_, job := kind.(*batchv1.Job)
			return job
		})
	},

	// Its Service has no owner, and so outlives the Database.
	"leaves-an-orphan": func(r *reconciler) {
		r.replace("service", func(ctx context.Context, db *v1.Database) error {
			service := &corev1.Service{ObjectMeta: partMeta(db, "")}
			_, err := ctrl.CreateOrUpdate(ctx, r.Client, service, func() error {
				service.Spec.ClusterIP, service.Spec.Selector = corev1.ClusterIPNone, labels(db)
				return nil
			})
			return err
		})
	},

	// Each attempt changes the status, which starts another.
	"wakes-itself": func(r *reconciler) {
		attempts := 0
		r.replace("service", func(ctx context.Context, db *v1.Database) error {
			attempts++
			probed(db, fmt.Sprint("attempt ", attempts))
			return r.service(ctx, db)
		})
	},

	// The status holds the time. That is a hot loop in a cluster, but not while a virtual clock stands still.
	"writes-the-time": func(r *reconciler) {
		r.replace("service", func(ctx context.Context, db *v1.Database) error {
			probed(db, time.Now().Format(time.RFC3339Nano))
			return r.service(ctx, db)
		})
	},

	// It drops the server's defaults from the template, so it always sees a difference.
	"fights-the-defaults": func(r *reconciler) {
		r.replace("members", func(ctx context.Context, db *v1.Database) error {
			set := newMembers(db)
			return r.ensure(ctx, db, set, func() {
				set.Spec.Template = newMembers(db).Spec.Template
				shapeMembers(set, db)
			})
		})
	},

	// It patches, and its role allows only updates.
	"lacks-a-right": func(r *reconciler) {
		r.replace("protect", func(ctx context.Context, db *v1.Database) error {
			patch := client.MergeFrom(db.DeepCopy())
			if !controllerutil.AddFinalizer(db, finalizer) {
				return nil
			}
			return r.Patch(ctx, db, patch)
		})
	},

	// It counts on finding in its cache what it has made.
	"panics-on-a-stale-cache": func(r *reconciler) {
		r.replace("rollout", func(ctx context.Context, db *v1.Database) error {
			var sets appsv1.StatefulSetList
			if err := r.List(ctx, &sets, client.MatchingLabels(labels(db))); err != nil || sets.Items[0].Spec.Replicas == nil {
				return err
			}
			return r.awaitMembers(ctx, db)
		})
	},
}

// startBackup makes a Job with a generated name, and notes that name in memory.
func (r *reconciler) startBackup(ctx context.Context, db *v1.Database) error {
	job := newJob(db, "backup", db.Status.Version)
	job.Name, job.GenerateName = "", db.Name+"-backup-"
	if err := ctrl.SetControllerReference(db, job, r.Scheme()); err != nil {
		return err
	}
	if err := r.Create(ctx, job); err != nil {
		return err
	}
	db.Status.Backup = job.Name
	return waiting("BackingUp")
}

func (r *reconciler) awaitBackup(ctx context.Context, db *v1.Database) error {
	var job batchv1.Job
	err := r.Get(ctx, client.ObjectKey{Namespace: db.Namespace, Name: db.Status.Backup}, &job)
	if client.IgnoreNotFound(err) == nil && job.Status.CompletionTime == nil {
		return waiting("BackingUp")
	}
	return err
}

func probed(db *v1.Database, message string) {
	meta.SetStatusCondition(&db.Status.Conditions, metav1.Condition{Type: "Probed", Status: metav1.ConditionTrue, Reason: "Answered", Message: message})
}
