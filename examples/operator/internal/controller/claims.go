package controller

import (
	"context"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	v1 "github.com/coracle-k8s/coracle/examples/operator/api/v1"
)

// finalizer keeps a Database until its claims are deleted. They have no owner, so the garbage collector leaves them.
const finalizer = "example.com/claims"

func (r *reconciler) protect(ctx context.Context, db *v1.Database) error {
	if !controllerutil.AddFinalizer(db, finalizer) {
		return nil
	}
	return r.Update(ctx, db)
}

// finalize is the only step for a Database that is being deleted.
func (r *reconciler) finalize(ctx context.Context, db *v1.Database) error {
	if db.DeletionTimestamp == nil {
		return nil
	}
	if controllerutil.RemoveFinalizer(db, finalizer) {
		// The StatefulSet goes first, or it could make a claim again.
		if err := r.Delete(ctx, newMembers(db)); client.IgnoreNotFound(err) != nil {
			return err
		}
		if err := r.deleteClaims(ctx, db); err != nil {
			return err
		}
		if err := r.Update(ctx, db); client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return waiting("Deleting")
}

// deleteClaims has the server choose the claims, because the cache may lack one.
func (r *reconciler) deleteClaims(ctx context.Context, db *v1.Database) error {
	return r.DeleteAllOf(ctx, &corev1.PersistentVolumeClaim{}, client.InNamespace(db.Namespace), client.MatchingLabels(labels(db)))
}

// growClaims resizes the claims one by one, because a StatefulSet's template for them cannot change.
func (r *reconciler) growClaims(ctx context.Context, db *v1.Database) error {
	return r.eachClaim(ctx, db, func(claim *corev1.PersistentVolumeClaim, member int) error {
		if member >= int(db.Spec.Replicas) || claim.Spec.Resources.Requests.Storage().Cmp(db.Spec.Storage) >= 0 {
			return nil
		}
		claim.Spec.Resources.Requests[corev1.ResourceStorage] = db.Spec.Storage
		return r.Update(ctx, claim)
	})
}

// trimClaims deletes the claims of members that were removed.
func (r *reconciler) trimClaims(ctx context.Context, db *v1.Database) error {
	return r.eachClaim(ctx, db, func(claim *corev1.PersistentVolumeClaim, member int) error {
		if member < int(db.Spec.Replicas) {
			return nil
		}
		return client.IgnoreNotFound(r.Delete(ctx, claim))
	})
}

// eachClaim visits the claims that are not being deleted, each with the number of its member.
func (r *reconciler) eachClaim(ctx context.Context, db *v1.Database, visit func(*corev1.PersistentVolumeClaim, int) error) error {
	var claims corev1.PersistentVolumeClaimList
	if err := r.List(ctx, &claims, client.InNamespace(db.Namespace), client.MatchingLabels(labels(db))); err != nil {
		return err
	}
	for _, claim := range claims.Items {
		member, err := strconv.Atoi(strings.TrimPrefix(claim.Name, "data-"+db.Name+"-"))
		if err != nil || claim.DeletionTimestamp != nil {
			continue
		}
		if err := visit(&claim, member); err != nil {
			return err
		}
	}
	return nil
}

// databaseOf names the Database to which a claim belongs, if any.
func databaseOf(_ context.Context, claim client.Object) []ctrl.Request {
	name, ok := claim.GetLabels()[databaseLabel]
	if !ok {
		return nil
	}
	return []ctrl.Request{{NamespacedName: client.ObjectKey{Namespace: claim.GetNamespace(), Name: name}}}
}
