package workload

import (
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// fill gives each field a value. Two fillings differ only where their functions do, which choose between 0 and 1.
func fill(v reflect.Value, choose func() int) {
	switch p := v.Addr().Interface().(type) {
	case *time.Time:
		*p = time.Unix(int64(choose()), 0)
		return
	case *resource.Quantity:
		*p = resource.MustParse([]string{"1", "1000m"}[choose()])
		return
	}
	switch v.Kind() {
	case reflect.Struct:
		for _, field := range v.Fields() {
			fill(field, choose)
		}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), choose)
		if choose() == 1 {
			v.SetZero()
		}
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fill(v.Index(0), choose)
		fill(v.Index(1), choose)
		if v.SetLen(2 - choose() - choose()); choose() == 1 {
			v.SetZero()
		}
	case reflect.Map:
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		fill(key, choose)
		fill(value, choose)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	case reflect.String:
		v.SetString(strconv.Itoa(choose()))
	case reflect.Bool:
		v.SetBool(choose() == 1)
	default:
		v.Set(reflect.ValueOf(choose()).Convert(v.Type()))
	}
}

// filledPod returns a Pod that differs from the usual one in about one of so many places.
func filledPod(seed uint64, places int) *corev1.Pod {
	random, pod := rand.New(rand.NewPCG(seed, 0)), &corev1.Pod{}
	fill(reflect.ValueOf(pod).Elem(), func() int { return 1 - min(1, random.IntN(places)) })
	return pod
}

func TestSharingChangesNeitherPod(t *testing.T) {
	for seed := range uint64(100) {
		places := 2 << (seed % 12)
		pod, other := filledPod(seed, places), filledPod(seed+100, places)
		equal := share(reflect.ValueOf(pod).Elem(), reflect.ValueOf(other).Elem())
		if !reflect.DeepEqual(pod, filledPod(seed, places)) || !reflect.DeepEqual(other, filledPod(seed+100, places)) {
			t.Fatalf("seed %d: a Pod has changed", seed)
		}
		if equal != reflect.DeepEqual(pod, other) {
			t.Fatalf("seed %d: the Pods were wrongly reported as equal=%v", seed, equal)
		}
	}
}

func TestSiblingsShareWhatIsEqual(t *testing.T) {
	sibling := func(volume string) *corev1.Pod {
		return &corev1.Pod{Spec: corev1.PodSpec{
			Tolerations: []corev1.Toleration{{Key: "a", TolerationSeconds: new(int64(300))}},
			Volumes:     []corev1.Volume{{Name: volume, VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: "s"}}}},
		}}
	}
	a, b := sibling("a"), sibling("b")
	share(reflect.ValueOf(b).Elem(), reflect.ValueOf(a).Elem())
	if &a.Spec.Tolerations[0] != &b.Spec.Tolerations[0] {
		t.Error("an equal slice is not shared")
	}
	if a.Spec.Volumes[0].Secret != b.Spec.Volumes[0].Secret {
		t.Error("the equal part of an item that differs is not shared")
	}
}
