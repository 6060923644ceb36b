package controller_test

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	v1 "github.com/coracle-k8s/coracle/examples/controller/api/v1"
	"github.com/coracle-k8s/coracle/examples/controller/internal/controller"
)

// These two controllers are right as long as nothing goes wrong.

// trustsItsCache makes a Deployment whenever it sees none.
func trustsItsCache(mgr ctrl.Manager) error {
	return naive(mgr, func(ctx context.Context, p *v1.Preview) error {
		var list appsv1.DeploymentList
		if err := mgr.GetClient().List(ctx, &list, client.InNamespace(p.Namespace)); err != nil {
			return err
		}
		for _, d := range list.Items {
			if metav1.IsControlledBy(&d, p) {
				return nil
			}
		}
		_, err := createDeployment(ctx, mgr.GetClient(), p)
		return err
	})
}

// trustsErrors makes a Deployment until that succeeds, and then notes its name.
func trustsErrors(mgr ctrl.Manager) error {
	return naive(mgr, func(ctx context.Context, p *v1.Preview) (err error) {
		if p.Status.Deployment != "" {
			return nil
		}
		if p.Status.Deployment, err = createDeployment(ctx, mgr.GetClient(), p); err != nil {
			return err
		}
		return mgr.GetClient().Status().Update(ctx, p)
	})
}

func naive(mgr ctrl.Manager, act func(context.Context, *v1.Preview) error) error {
	if _, err := mgr.GetCache().GetInformer(context.Background(), &appsv1.Deployment{}); err != nil {
		return err
	}
	return ctrl.NewControllerManagedBy(mgr).For(&v1.Preview{}).Complete(reconcile.AsReconciler(mgr.GetClient(), actor(act)))
}

type actor func(context.Context, *v1.Preview) error

func (act actor) Reconcile(ctx context.Context, p *v1.Preview) (ctrl.Result, error) {
	return ctrl.Result{}, act(ctx, p)
}

func createDeployment(ctx context.Context, c client.Client, p *v1.Preview) (name string, err error) {
	d := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: p.Namespace, GenerateName: p.Name + "-"}}
	controller.Shape(d, p)
	if err := ctrl.SetControllerReference(p, d, c.Scheme()); err != nil {
		return "", err
	}
	err = c.Create(ctx, d)
	return d.Name, err
}
