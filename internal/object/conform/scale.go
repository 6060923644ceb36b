package conform

import (
	"fmt"
	"math"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
)

// validateScale checks that what the scale paths lead to, if anything, fits a Scale.
func validateScale(scale *kind.Scale, object kind.Object, onStatus bool) (errs field.ErrorList) {
	if scale == nil {
		return nil
	}
	if !onStatus {
		errs = validateReplicas(object, scale.SpecReplicasPath)
	}
	errs = append(errs, validateReplicas(object, scale.StatusReplicasPath)...)
	if scale.SelectorPath != "" {
		if _, _, err := unstructured.NestedString(object, keys(scale.SelectorPath)...); err != nil {
			errs = append(errs, field.Invalid(field.NewPath(scale.SelectorPath), "", err.Error()))
		}
	}
	return errs
}

func validateReplicas(object kind.Object, path string) field.ErrorList {
	var problem string
	replicas, _, err := unstructured.NestedInt64(object, keys(path)...)
	switch {
	case err != nil:
		problem = err.Error()
	case replicas < 0:
		problem = "should be a non-negative integer"
	case replicas > math.MaxInt32:
		problem = fmt.Sprintf("should be less than or equal to %d", math.MaxInt32)
	default:
		return nil
	}
	return field.ErrorList{field.Invalid(field.NewPath(path), replicas, problem)}
}

func keys(path string) []string { return strings.Split(strings.TrimPrefix(path, "."), ".") }
