package controller

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/coracle-k8s/coracle/examples/operator/api/v1"
)

// settingsAnnotation holds a hash of the settings in the members' template, so that new settings restart them.
const settingsAnnotation = "example.com/settings"

// password makes a password once. The members keep it in their data, so it must never change.
func (r *reconciler) password(ctx context.Context, db *v1.Database) error {
	secret := &corev1.Secret{ObjectMeta: partMeta(db, "")}
	return r.ensure(ctx, db, secret, func() {
		if secret.Data == nil {
			secret.Data = map[string][]byte{"PASSWORD": []byte(rand.Text())}
		}
	})
}

func (r *reconciler) service(ctx context.Context, db *v1.Database) error {
	service := &corev1.Service{ObjectMeta: partMeta(db, "")}
	return r.ensure(ctx, db, service, func() {
		service.Spec.ClusterIP, service.Spec.Selector = corev1.ClusterIPNone, labels(db)
	})
}

func (r *reconciler) settings(ctx context.Context, db *v1.Database) error {
	settings := &corev1.ConfigMap{ObjectMeta: partMeta(db, "")}
	return r.ensure(ctx, db, settings, func() { settings.Data = db.Spec.Settings })
}

func (r *reconciler) members(ctx context.Context, db *v1.Database) error {
	set := newMembers(db)
	return r.ensure(ctx, db, set, func() { shapeMembers(set, db) })
}

// newMembers returns a StatefulSet with the fields that never change.
func newMembers(db *v1.Database) *appsv1.StatefulSet {
	server := container(db, db.Spec.Version, "serve")
	server.VolumeMounts = []corev1.VolumeMount{{Name: "data", MountPath: "/data"}}
	claim := corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: "data"}}
	claim.Spec.AccessModes = []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
	claim.Spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: db.Spec.Storage}
	return &appsv1.StatefulSet{ObjectMeta: partMeta(db, ""), Spec: appsv1.StatefulSetSpec{
		ServiceName: db.Name,
		Selector:    &metav1.LabelSelector{MatchLabels: labels(db)},
		Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: labels(db)},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{server}},
		},
		VolumeClaimTemplates: []corev1.PersistentVolumeClaim{claim},
	}}
}

// shapeMembers sets the fields that follow the Database, and keeps the server's defaults.
func shapeMembers(set *appsv1.StatefulSet, db *v1.Database) {
	set.Spec.Replicas = new(db.Spec.Replicas)
	set.Spec.Template.Spec.Containers[0].Image = image(db.Spec.Version)
	hash := sha256.Sum256(fmt.Appendf(nil, "%q", db.Spec.Settings)) // fmt sorts the keys
	metav1.SetMetaDataAnnotation(&set.Spec.Template.ObjectMeta, settingsAnnotation, fmt.Sprintf("%x", hash[:4]))
}

// awaitMembers lets the later steps run once every member is up to date and ready.
// It asks the server, because the cache may not have the write of the step before.
func (r *reconciler) awaitMembers(ctx context.Context, db *v1.Database) error {
	var set appsv1.StatefulSet
	if err := r.live.Get(ctx, client.ObjectKeyFromObject(db), &set); err != nil {
		return err
	}
	has, want := set.Status, db.Spec.Replicas
	db.Status.ReadyReplicas = has.ReadyReplicas
	if has.ObservedGeneration != set.Generation || has.Replicas != want || has.UpdatedReplicas != want || has.ReadyReplicas != want {
		return waiting("StartingMembers")
	}
	return nil
}

func image(version int32) string { return fmt.Sprint("example.com/database:", version) }

func container(db *v1.Database, version int32, command string) corev1.Container {
	own := corev1.LocalObjectReference{Name: db.Name}
	return corev1.Container{
		Name: "database", Image: image(version), Args: []string{command, "--host=" + db.Name},
		EnvFrom: []corev1.EnvFromSource{
			{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: own}},
			{ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: own}},
		},
	}
}
