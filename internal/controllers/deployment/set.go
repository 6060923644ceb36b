package deployment

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// The annotations that the controller keeps.
const (
	revisionKey = "deployment.kubernetes.io/revision"
	// historyKey lists the revisions that a ReplicaSet had before it was rolled back to.
	historyKey = "deployment.kubernetes.io/revision-history"
	// desiredKey and maxKey hold the Deployment's replicas, without and with its surge, when the ReplicaSet was last scaled.
	desiredKey  = "deployment.kubernetes.io/desired-replicas"
	maxKey      = "deployment.kubernetes.io/max-replicas"
	rollbackKey = appsv1.DeprecatedRollbackTo

	maxHistoryLength = 2000
)

// passedOn reports whether an annotation of a Deployment is copied to its ReplicaSet, and back by a rollback.
func passedOn(key string) bool {
	switch key {
	case revisionKey, historyKey, desiredKey, maxKey, rollbackKey, corev1.LastAppliedConfigAnnotation:
		return false
	}
	return true
}

// A set is a ReplicaSet as the plan wants it.
type set struct {
	// entry is nil, and stored is empty, if the set is still to be made.
	entry  *store.Entry
	stored *appsv1.ReplicaSet

	name            string
	replicas        int64
	minReadySeconds int32
	annotations     map[string]string
	expired         bool
}

func readSet(e *store.Entry) *set {
	stored := workload.Read[appsv1.ReplicaSet](e)
	s := &set{entry: e, stored: stored, name: e.Key.Name, minReadySeconds: stored.Spec.MinReadySeconds, annotations: map[string]string{}}
	s.replicas = s.storedReplicas()
	maps.Copy(s.annotations, stored.Annotations)
	return s
}

func (s *set) storedReplicas() int64 { return int64(ptr.Deref(s.stored.Spec.Replicas, 0)) }

func (s *set) changed() bool {
	return s.replicas != s.storedReplicas() || s.minReadySeconds != s.stored.Spec.MinReadySeconds || !maps.Equal(s.annotations, s.stored.Annotations)
}

// available is the number of available Pods that the set keeps. Its status may still count some that it is to delete.
func (s *set) available() int64 { return min(s.replicas, int64(s.stored.Status.AvailableReplicas)) }

// empty reports whether the set has no Pods, and its controller knows that it is to have none.
func (s *set) empty() bool {
	return s.storedReplicas() == 0 && s.stored.Status.Replicas == 0 && s.stored.Status.ObservedGeneration >= s.stored.Generation
}

// number returns an annotation as a number, and whether it is one.
func (s *set) number(key string) (int64, bool) {
	n, err := strconv.ParseInt(s.annotations[key], 10, 64)
	if err != nil {
		return 0, false
	}
	return n, true
}

func (s *set) revision() int64 {
	revision, _ := s.number(revisionKey)
	return revision
}

// raiseRevision gives the set a revision unless it has a later one, and keeps its last in the history.
func (s *set) raiseRevision(revision int64) {
	if s.revision() >= revision {
		return
	}
	if last, had := s.annotations[revisionKey]; had {
		history := strings.TrimPrefix(s.annotations[historyKey]+","+last, ",")
		for len(history) > maxHistoryLength {
			_, history, _ = strings.Cut(history, ",")
		}
		s.annotations[historyKey] = history
	}
	s.annotations[revisionKey] = strconv.FormatInt(revision, 10)
}

// byAge orders stored sets from the oldest. Many may be made in one second, and their first revisions tell those apart.
func byAge(a, b *set) int {
	first := func(s *set) int64 {
		text, _, _ := strings.Cut(cmp.Or(s.annotations[historyKey], s.annotations[revisionKey]), ",")
		revision, _ := strconv.ParseInt(text, 10, 64) // What is no number comes first.
		return revision
	}
	return cmp.Or(a.stored.CreationTimestamp.Compare(b.stored.CreationTimestamp.Time), cmp.Compare(first(a), first(b)), strings.Compare(a.name, b.name))
}

// bareTemplate returns the template of a Deployment or a ReplicaSet without the label that holds its hash.
func bareTemplate(e *store.Entry) kind.Object {
	template := workload.Field(e, "spec", "template")
	delete(jsonx.Map(template, "metadata", "labels"), appsv1.DefaultDeploymentUniqueLabelKey)
	return template
}

// templateText is bareTemplate as canonical JSON.
func templateText(e *store.Entry) []byte {
	type key struct{}
	text, _ := store.Memo(e, key{}, func() ([]byte, error) { return jsonx.Append(nil, bareTemplate(e)), nil })
	return text
}

func sameTemplate(a, b *store.Entry) bool { return bytes.Equal(templateText(a), templateText(b)) }

func sum(sets []*set, of func(*set) int64) (total int64) {
	for _, s := range sets {
		total += of(s)
	}
	return total
}

func replicas(s *set) int64 { return s.replicas }

// active returns the sets that are to have Pods.
func active(sets []*set) []*set {
	return slices.DeleteFunc(slices.Clone(sets), func(s *set) bool { return s.replicas == 0 })
}
