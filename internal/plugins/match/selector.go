package match

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// SelectorOf reads a validated LabelSelector. It returns nil for one that selects all.
func SelectorOf(object map[string]any) labels.Selector {
	if len(object) == 0 {
		return nil
	}
	var typed metav1.LabelSelector
	if err := json.Unmarshal(jsonx.Append(nil, object), &typed); err != nil {
		return labels.Nothing()
	}
	selector, err := metav1.LabelSelectorAsSelector(&typed)
	if err != nil {
		return labels.Nothing()
	}
	return selector
}

func labelsOf(object map[string]any) labels.Set {
	set := labels.Set{}
	for key, value := range jsonx.Map(object, "metadata", "labels") {
		set[key], _ = value.(string)
	}
	return set
}
