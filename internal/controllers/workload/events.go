package workload

import (
	"cmp"
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/coracle-k8s/coracle/internal/state/store"
)

// An Event says what happened to an object.
type Event struct {
	Warning         bool
	Reason, Message string
	// FieldPath names a part of the object, such as spec.containers{app}.
	FieldPath string
}

// A recorder remembers a controller's recent Events.
type recorder struct{}

func newRecorder() *recorder { return &recorder{} }

// Record writes an Event about an object. As in a real cluster, one that cannot be written is dropped.
func (a Actor) Record(ctx context.Context, about *store.Entry, e Event) {
	apiVersion, kindName := TypeOf(about)
	now := a.Now()
	event := &corev1.Event{
		ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprintf("%s.%s", about.Key.Name, a.Source.Suffix())},
		InvolvedObject: corev1.ObjectReference{
			APIVersion: apiVersion, Kind: kindName, Namespace: about.Key.Namespace, Name: about.Key.Name,
			UID: types.UID(about.UID()), FieldPath: e.FieldPath,
		},
		Type: corev1.EventTypeNormal, Reason: e.Reason, Message: e.Message, Count: 1, FirstTimestamp: now, LastTimestamp: now,
		Source: corev1.EventSource{Component: a.identity.Component, Host: a.identity.Host},
	}
	if e.Warning {
		event.Type = corev1.EventTypeWarning
	}
	_, _ = a.Create(ctx, Events, cmp.Or(about.Key.Namespace, metav1.NamespaceDefault), event)
}
