// Package v1 has the Go types of the group example.com.
package v1

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// AddToScheme registers the types.
func AddToScheme(s *runtime.Scheme) error {
	version := schema.GroupVersion{Group: "example.com", Version: "v1"}
	s.AddKnownTypes(version, &Database{}, &DatabaseList{})
	metav1.AddToGroupVersion(s, version)
	return nil
}

// A Database is a replicated database server. Each of its members is a Pod with a volume.
type Database struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   DatabaseSpec   `json:"spec"`
	Status DatabaseStatus `json:"status,omitzero"`
}

// DatabaseSpec is what a user asks for.
type DatabaseSpec struct {
	// Version is the server's major version. Raising it makes a backup, replaces the members and migrates the data.
	Version int32 `json:"version"`
	// Replicas is the number of members: 1 by default. A member that is removed loses its volume.
	Replicas int32 `json:"replicas,omitempty"`
	// Storage is the size of each member's volume: 1Gi by default. It can only grow.
	Storage resource.Quantity `json:"storage,omitzero"`
	// Settings are the server's. Changing them restarts the members.
	Settings map[string]string `json:"settings,omitempty"`
}

// DatabaseStatus is what the operator has seen and done.
type DatabaseStatus struct {
	// Version is that of the data. It is 0 until the Database has first been ready.
	Version int32 `json:"version,omitempty"`
	// ReadyReplicas is the number of members that answer.
	ReadyReplicas int32 `json:"readyReplicas,omitempty"`
	// Backup names the Job that made the latest backup.
	Backup string `json:"backup,omitempty"`
	// Conditions has Ready.
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// A DatabaseList is a list of Databases.
type DatabaseList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Database `json:"items"`
}

// DeepCopy returns a copy that shares nothing.
func (d *Database) DeepCopy() *Database {
	c := *d
	d.DeepCopyInto(&c.ObjectMeta)
	c.Spec.Storage = d.Spec.Storage.DeepCopy()
	c.Spec.Settings = maps.Clone(d.Spec.Settings)
	c.Status.Conditions = slices.Clone(d.Status.Conditions)
	return &c
}

// DeepCopyObject implements runtime.Object.
func (d *Database) DeepCopyObject() runtime.Object { return d.DeepCopy() }

// DeepCopyObject implements runtime.Object.
func (l *DatabaseList) DeepCopyObject() runtime.Object {
	c := &DatabaseList{TypeMeta: l.TypeMeta, ListMeta: *l.DeepCopy()}
	for i := range l.Items {
		c.Items = append(c.Items, *l.Items[i].DeepCopy())
	}
	return c
}
