// Package controller reconciles Databases.
//
// The reconciler may be killed after any write, never knows whether a write that failed was made, and reads a Database's
// parts from caches that may be stale. So it keeps nothing in memory, and each of its writes is safe to repeat.
package controller

import (
	"context"
	"errors"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	v1 "github.com/coracle-k8s/coracle/examples/operator/api/v1"
)

// Setup adds the controller to a manager.
func Setup(mgr ctrl.Manager) error { return newReconciler(mgr).addTo(mgr) }

type reconciler struct {
	client.Client
	// live reads from the server. A Database from a stale cache could undo an upgrade, or delete a new member's volume.
	live  client.Reader
	owns  []client.Object
	steps []step
}

// A step brings one part of a Database up to date, and may change its status in memory.
// It runs only if the steps before it have returned nil.
type step struct {
	name string
	run  func(context.Context, *v1.Database) error
}

// waiting is the error of a step that has done what it can. An event will start the next attempt.
// Its text is the reason in the condition Ready.
type waiting string

func (w waiting) Error() string { return string(w) }

func newReconciler(mgr ctrl.Manager) *reconciler {
	r := &reconciler{
		Client: mgr.GetClient(),
		live:   mgr.GetAPIReader(),
		owns:   []client.Object{&corev1.Secret{}, &corev1.ConfigMap{}, &corev1.Service{}, &appsv1.StatefulSet{}, &batchv1.Job{}},
	}
	r.steps = []step{
		{"finalize", r.finalize},
		{"protect", r.protect},
		{"password", r.password},
		{"service", r.service},
		{"backup", r.backUp},
		{"settings", r.settings},
		{"members", r.members},
		{"rollout", r.awaitMembers},
		{"grow", r.growClaims},
		{"trim", r.trimClaims},
		{"migrate", r.migrate},
	}
	return r
}

func (r *reconciler) addTo(mgr ctrl.Manager) error {
	b := ctrl.NewControllerManagedBy(mgr).For(&v1.Database{})
	for _, kind := range r.owns {
		b.Owns(kind)
	}
	return b.Watches(&corev1.PersistentVolumeClaim{}, handler.EnqueueRequestsFromMapFunc(databaseOf)).Complete(r)
}

func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	db := &v1.Database{}
	if err := r.live.Get(ctx, request.NamespacedName, db); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	before := db.DeepCopy()
	ready := metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Running", ObservedGeneration: db.Generation}
	for _, s := range r.steps {
		err := s.run(ctx, db)
		if reason, ok := errors.AsType[waiting](err); ok {
			ready.Status, ready.Reason = metav1.ConditionFalse, string(reason)
			break
		}
		if err != nil {
			return ctrl.Result{}, fmt.Errorf("%s: %w", s.name, err)
		}
	}
	meta.SetStatusCondition(&db.Status.Conditions, ready)
	if db.DeletionTimestamp != nil || equality.Semantic.DeepEqual(db.Status, before.Status) {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, r.Status().Update(ctx, db)
}

// ensure creates or updates one of a Database's parts. It writes only if shape changes something.
func (r *reconciler) ensure(ctx context.Context, db *v1.Database, part client.Object, shape func()) error {
	_, err := ctrl.CreateOrUpdate(ctx, r.Client, part, func() error {
		if part.GetUID() != "" && !metav1.IsControlledBy(part, db) {
			return fmt.Errorf("the name %s is taken", part.GetName())
		}
		shape()
		return ctrl.SetControllerReference(db, part, r.Scheme())
	})
	return err
}

// databaseLabel holds the name of the Database to which a part, a member or a claim belongs.
const databaseLabel = "example.com/database"

func labels(db *v1.Database) map[string]string { return map[string]string{databaseLabel: db.Name} }

// partMeta gives a part a fixed name, so that the server refuses a second one whatever a cache says.
func partMeta(db *v1.Database, suffix string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: db.Namespace, Name: db.Name + suffix, Labels: labels(db)}
}
