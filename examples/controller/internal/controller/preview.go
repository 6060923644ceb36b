// Package controller reconciles Previews.
package controller

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	v1 "github.com/coracle-k8s/coracle/examples/controller/api/v1"
)

// Finalizer keeps a Preview until its route is gone. The routes are in another
// namespace and shared by all Previews, so the garbage collector cannot do that.
const Finalizer = "example.com/route"

// Setup adds the controller to a manager.
func Setup(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&v1.Preview{}).Owns(&appsv1.Deployment{}).Complete(&reconciler{mgr.GetClient()})
}

// The reconciler reads from a cache, which may be stale, and never knows whether
// a write that failed was made. So each of its writes is safe to repeat.
type reconciler struct{ client.Client }

func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	p := &v1.Preview{}
	if err := r.Get(ctx, request.NamespacedName, p); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if p.DeletionTimestamp != nil {
		return ctrl.Result{}, r.finalize(ctx, p)
	}
	left := time.Until(p.CreationTimestamp.Add(p.Spec.Lifetime.Duration))
	if left <= 0 {
		// The precondition saves a Preview whose life was extended after the cache saw it.
		return ctrl.Result{}, client.IgnoreNotFound(r.Delete(ctx, p, client.Preconditions{ResourceVersion: &p.ResourceVersion}))
	}
	if err := r.run(ctx, p); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{RequeueAfter: left}, nil
}

func (r *reconciler) run(ctx context.Context, p *v1.Preview) error {
	if controllerutil.AddFinalizer(p, Finalizer) {
		if err := r.Update(ctx, p); err != nil {
			return err
		}
	}
	if err := r.route(ctx, p, &p.Spec.Host); err != nil {
		return err
	}
	// The name is fixed, so the server refuses a second Deployment whatever the cache says.
	d := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: p.Namespace, Name: p.Name}}
	_, err := controllerutil.CreateOrUpdate(ctx, r.Client, d, func() error {
		if d.UID != "" && !metav1.IsControlledBy(d, p) {
			return fmt.Errorf("the Deployment %s is not this Preview's", d.Name)
		}
		Shape(d, p)
		return ctrl.SetControllerReference(p, d, r.Scheme())
	})
	if err != nil {
		return err
	}
	return r.report(ctx, p, d)
}

// Shape sets the fields of a Deployment that follow from its Preview, and keeps the server's defaults.
func Shape(d *appsv1.Deployment, p *v1.Preview) {
	if d.Spec.Selector == nil {
		labels := map[string]string{"example.com/preview": string(p.UID)}
		d.Spec.Selector, d.Spec.Template.Labels = &metav1.LabelSelector{MatchLabels: labels}, labels
		d.Spec.Template.Spec.Containers = []corev1.Container{{Name: "main"}}
	}
	d.Spec.Replicas = new(p.Spec.Replicas)
	d.Spec.Template.Spec.Containers[0].Image = p.Spec.Image
}

func (r *reconciler) report(ctx context.Context, p *v1.Preview, d *appsv1.Deployment) error {
	ready := metav1.Condition{Type: "Ready", Status: metav1.ConditionFalse, Reason: "Starting", ObservedGeneration: p.Generation}
	if d.Status.ObservedGeneration == d.Generation && d.Status.ReadyReplicas >= p.Spec.Replicas {
		ready.Status, ready.Reason = metav1.ConditionTrue, "Running"
	}
	if !meta.SetStatusCondition(&p.Status.Conditions, ready) && p.Status.Deployment == d.Name {
		return nil
	}
	p.Status.Deployment = d.Name
	return r.Status().Update(ctx, p)
}

func (r *reconciler) finalize(ctx context.Context, p *v1.Preview) error {
	if !controllerutil.RemoveFinalizer(p, Finalizer) {
		return nil
	}
	if err := r.route(ctx, p, nil); err != nil {
		return err
	}
	return client.IgnoreNotFound(r.Update(ctx, p))
}

// Routes returns the ConfigMap from which a proxy would learn the host of each "NAMESPACE.NAME".
func Routes() *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "system", Name: "routes"}}
}

// route sets a Preview's host among the routes. Nil removes it.
func (r *reconciler) route(ctx context.Context, p *v1.Preview, host *string) error {
	patch, err := json.Marshal(map[string]map[string]*string{"data": {p.Namespace + "." + p.Name: host}})
	if err != nil {
		return err
	}
	return r.Patch(ctx, Routes(), client.RawPatch(types.MergePatchType, patch))
}
