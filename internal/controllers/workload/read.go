// Package workload holds what the controllers of a simulated cluster share.
//
// They read objects as the types of k8s.io/api, which is clear, and change them as JSON, so
// that a field which the linked types lack is never lost. A template is always copied as JSON.
package workload

import (
	"fmt"
	"reflect"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/codec"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// The resources, as a storage.Key names them.
const (
	Pods                   = "pods"
	Nodes                  = "nodes"
	Namespaces             = "namespaces"
	ConfigMaps             = "configmaps"
	Secrets                = "secrets"
	Services               = "services"
	Endpoints              = "endpoints"
	Events                 = "events"
	Claims                 = "persistentvolumeclaims"
	Volumes                = "persistentvolumes"
	ReplicationControllers = "replicationcontrollers"
	Deployments            = "deployments.apps"
	ReplicaSets            = "replicasets.apps"
	StatefulSets           = "statefulsets.apps"
	DaemonSets             = "daemonsets.apps"
	ControllerRevisions    = "controllerrevisions.apps"
	Jobs                   = "jobs.batch"
	CronJobs               = "cronjobs.batch"
	Budgets                = "poddisruptionbudgets.policy"
	EndpointSlices         = "endpointslices.discovery.k8s.io"
	StorageClasses         = "storageclasses.storage.k8s.io"
)

// An Object is a pointer to one of the kinds of k8s.io/api.
type Object[T any] interface {
	*T
	metav1.Object
	Unmarshal(protobuf []byte) error
}

// Read returns a stored object without its managedFields, its resourceVersion and its TypeMeta, or nil if e is nil.
// It is decoded once for all controllers, and must not be modified.
func Read[T any, P Object[T]](e *store.Entry) *T {
	if e == nil {
		return nil
	}
	t := reflect.TypeFor[T]()
	object, _ := store.Memo(e, t, func() (*T, error) {
		// The way through protobuf is several times quicker than encoding/json.
		name := strings.ReplaceAll(strings.TrimPrefix(t.PkgPath(), "k8s.io/api/"), "/", ".") + "." + t.Name()
		object := P(new(T))
		data, err := codec.Named(name).AppendProto(nil, e.Data)
		if err != nil || object.Unmarshal(data) != nil {
			// Only another program can have stored this. It reads as empty, so that it stops no controller.
			object = new(T)
			object.SetNamespace(e.Key.Namespace)
			object.SetName(e.Key.Name)
		}
		object.SetManagedFields(nil)
		if pod, ok := metav1.Object(object).(*corev1.Pod); ok {
			shareWithLastPod(pod)
		}
		return object, nil
	})
	return object
}

// Field decodes the object at a path in a stored object, such as a template. The caller may change it.
func Field(e *store.Entry, path ...string) kind.Object {
	object, _ := jsonx.ValueAt(e.Data, path...).(kind.Object)
	return object
}

// JSON returns a value of k8s.io/api as a JSON value.
func JSON(value any) any {
	converted, err := jsonx.Normalize(value)
	if err != nil {
		panic(fmt.Sprintf("a %T is not JSON: %v", value, err)) // the mistake is the caller's, whatever the objects hold
	}
	return converted
}
