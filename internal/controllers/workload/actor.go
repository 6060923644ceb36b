package workload

import (
	"context"
	"reflect"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/accountuser"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// An Identity is who a controller is in a real cluster.
type Identity struct {
	// User is whom admission sees.
	User auth.User
	// Manager owns the fields that it writes.
	Manager string
	// Component and Host are the source of its Events.
	Component, Host string
}

// Account returns the identity of a controller of kube-controller-manager, such as "replicaset-controller".
func Account(name string) Identity {
	return Identity{
		User: auth.User{
			Name:   accountuser.Name(metav1.NamespaceSystem, name),
			Groups: append(accountuser.Groups(metav1.NamespaceSystem), "system:authenticated"),
		},
		Manager: "kube-controller-manager", Component: name,
	}
}

// An Actor is a controller's Env with an identity. Its methods may be called from any goroutine.
type Actor struct {
	control.Env
	identity Identity
	events   *recorder
}

// NewActor returns the Actor of one controller.
func NewActor(env control.Env, id Identity) Actor {
	return Actor{Env: env, events: newRecorder()}.As(id)
}

// As returns the Actor with another identity, such as that of one node's kubelet.
func (a Actor) As(id Identity) Actor {
	a.identity, a.Client = id, a.Client.AsUser(id.User, id.Manager)
	return a
}

// Create makes an object, which is a kind.Object or a pointer to a type of k8s.io/api, and returns its name.
func (a Actor) Create(ctx context.Context, resource, namespace string, object any) (name string, err error) {
	created, err := a.Client.Post(ctx, control.RefTo(storage.Key{Resource: resource, Namespace: namespace}), JSON(object).(kind.Object))
	if err != nil {
		return "", err
	}
	return created.Entry.Key.Name, nil
}

// SetStatus returns the action that replaces an object's status with one of
// a type of k8s.io/api, unless the object has changed since the controller judged it.
func (a Actor) SetStatus(judged *store.Entry, status any) control.Action {
	return a.EditSubresource(judged, "status", func(object kind.Object) { PutStatus(object, status) })
}

// PutStatus replaces an object's status with one of a type of k8s.io/api. It keeps the fields that the linked type lacks.
func PutStatus(object kind.Object, status any) {
	next := JSON(status).(kind.Object)
	for key, value := range jsonx.Map(object, "status") {
		if _, written := next[key]; !written && !hasField(reflect.Indirect(reflect.ValueOf(status)).Type(), key) {
			next[key] = value
		}
	}
	object["status"] = next
}

func hasField(t reflect.Type, key string) bool {
	for field := range t.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name == key {
			return true
		}
	}
	return false
}

// Now returns the time as objects hold it, in whole seconds.
func (a Actor) Now() metav1.Time { return metav1.NewTime(a.Source.Now()).Rfc3339Copy() }
