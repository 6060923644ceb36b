// Package v1 has the Go types of the group example.com.
package v1

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// AddToScheme registers the types.
func AddToScheme(s *runtime.Scheme) error {
	version := schema.GroupVersion{Group: "example.com", Version: "v1"}
	s.AddKnownTypes(version, &Preview{}, &PreviewList{})
	metav1.AddToGroupVersion(s, version)
	return nil
}

// A Preview runs an image under a host name for a while.
type Preview struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   PreviewSpec   `json:"spec"`
	Status PreviewStatus `json:"status,omitzero"`
}

// PreviewSpec is what a user asks for.
type PreviewSpec struct {
	// Image needs a tag other than latest, or a digest.
	Image string `json:"image"`
	// Replicas is 1 by default.
	Replicas int32 `json:"replicas,omitempty"`
	// Host is NAME.NAMESPACE.preview.example by default. It cannot be changed.
	Host string `json:"host,omitempty"`
	// Lifetime is how long after its creation the Preview is deleted: an hour by default.
	Lifetime metav1.Duration `json:"lifetime,omitzero"`
}

// PreviewStatus is what the operator has seen.
type PreviewStatus struct {
	// Deployment is the name of the one that runs the image.
	Deployment string `json:"deployment,omitempty"`
	// Conditions has Ready.
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// A PreviewList is a list of Previews.
type PreviewList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Preview `json:"items"`
}

// DeepCopy returns a copy that shares nothing.
func (p *Preview) DeepCopy() *Preview {
	c := *p
	p.DeepCopyInto(&c.ObjectMeta)
	c.Status.Conditions = slices.Clone(p.Status.Conditions)
	return &c
}

// DeepCopyObject implements runtime.Object.
func (p *Preview) DeepCopyObject() runtime.Object { return p.DeepCopy() }

// DeepCopyObject implements runtime.Object.
func (l *PreviewList) DeepCopyObject() runtime.Object {
	c := &PreviewList{TypeMeta: l.TypeMeta, ListMeta: *l.DeepCopy()}
	for i := range l.Items {
		c.Items = append(c.Items, *l.Items[i].DeepCopy())
	}
	return c
}
