package workload

import (
	"reflect"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// lastPod is the Pod that was decoded last, in any server.
var lastPod atomic.Pointer[corev1.Pod]

// shareWithLastPod lets a Pod that has just been decoded use the memory of the one before it, wherever they are equal.
// A decoded Pod is nearly a hundred small objects, which the garbage collector must visit, and siblings have most of them in common.
func shareWithLastPod(pod *corev1.Pod) {
	if last := lastPod.Load(); last != nil {
		share(reflect.ValueOf(pod).Elem(), reflect.ValueOf(last).Elem())
	}
	lastPod.Store(pod)
}

// share replaces each string, pointer, slice and map in value that equals the one in the same place of other, which it only reads.
// It reports whether all of value is equal to other.
func share(value, other reflect.Value) (equal bool) {
	switch value.Kind() {
	case reflect.Struct:
		if t := value.Type(); t == reflect.TypeFor[time.Time]() || t == reflect.TypeFor[resource.Quantity]() {
			return value.Equal(other) // their fields are not exported
		}
		equal = true
		for i := range value.NumField() {
			equal = share(value.Field(i), other.Field(i)) && equal
		}
		return equal
	case reflect.Pointer, reflect.Slice, reflect.Map:
		if value.IsNil() || other.IsNil() {
			return value.IsNil() == other.IsNil()
		}
		equal = shareContents(value, other)
	case reflect.String:
		equal = value.String() == other.String()
	default:
		return value.Equal(other)
	}
	if equal && value.CanSet() {
		value.Set(other)
	}
	return equal
}

// shareContents is share for what two pointers, slices or maps refer to.
func shareContents(value, other reflect.Value) (equal bool) {
	switch value.Kind() {
	case reflect.Pointer:
		return share(value.Elem(), other.Elem())
	case reflect.Map:
		return value.CanInterface() && reflect.DeepEqual(value.Interface(), other.Interface())
	}
	equal = value.Len() == other.Len()
	for i := range min(value.Len(), other.Len()) {
		equal = share(value.Index(i), other.Index(i)) && equal
	}
	return equal
}
