package patch

import (
	"errors"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/mergepatch"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/schema"
)

// maxMergedItems bounds the lists that a strategic merge patch merges. The library takes
// time by the square of their length, so one request could keep a core busy for hours.
const maxMergedItems = 4000

// maxMergeWork is enough for one list of that length, and for the short lists that lead to it.
const maxMergeWork = (maxMergedItems+1)*(maxMergedItems+1) - 1

func strategic(object, patch map[string]any, s *schema.Schema) (result any, err error) {
	if mergeWork([]map[string]any{object}, patch, layout{s: s}) > maxMergeWork {
		return nil, apierrors.NewRequestEntityTooLargeError(fmt.Sprintf(
			"a strategic merge patch can merge lists of at most %d items, stored and sent together; use a merge patch or apply", maxMergedItems))
	}
	defer func() {
		if cause := recover(); cause != nil { // such as a merge key that is an object
			result, err = nil, apierrors.NewBadRequest(fmt.Sprintf("malformed strategic merge patch: %v", cause))
		}
	}()
	merged, err := strategicpatch.StrategicMergeMapPatchUsingLookupPatchMeta(object, jsonx.CloneObject(patch), layout{s, jsonx.String(object, "kind")})
	switch {
	case err == nil:
		return map[string]any(merged), nil
	case errors.Is(err, mergepatch.ErrNoListOfLists), errors.Is(err, mergepatch.ErrPatchContentNotMatchRetainKeys):
		return nil, unprocessable()
	case errors.Is(err, mergepatch.ErrBadJSONDoc), errors.Is(err, mergepatch.ErrBadPatchFormatForPrimitiveList),
		errors.Is(err, mergepatch.ErrBadPatchFormatForRetainKeys), errors.Is(err, mergepatch.ErrBadPatchFormatForSetElementOrderList),
		errors.Is(err, mergepatch.ErrUnsupportedStrategicMergePatchFormat):
		return nil, apierrors.NewBadRequest(err.Error())
	}
	return nil, err
}

// mergeWork estimates the comparisons that merging a patch takes, into what some objects have been merged to.
func mergeWork(objects []map[string]any, patch map[string]any, at layout) (work int64) {
	sent := map[string]int{} // for each merged list, the items of the patch and of its directives
	for key, value := range patch {
		directive := strings.HasPrefix(key, "$")
		if directive {
			_, key, _ = strings.Cut(key, "/")
		}
		child := at.child(key)
		switch value := value.(type) {
		case map[string]any:
			var children []map[string]any
			for _, object := range objects {
				if m := jsonx.Map(object, key); m != nil {
					children = append(children, m)
				}
			}
			work += mergeWork(children, value, child)
		case []any:
			if directive || child.s != nil && strings.Contains(child.s.PatchStrategy, "merge") {
				sent[key] += len(value)
			}
		}
	}
	for key, n := range sent {
		work += listWork(objects, key, jsonx.List(patch, key), n, at.child(key))
	}
	return work
}

func listWork(objects []map[string]any, key string, patch []any, sent int, at layout) int64 {
	n := int64(sent)
	for _, object := range objects {
		n += int64(len(jsonx.List(object, key)))
	}
	work := n * n
	if work > maxMergeWork || at.s == nil || at.s.PatchMergeKey == "" {
		return work
	}
	// An item is merged into the stored and the earlier patched items that have its key.
	same := map[string][]map[string]any{}
	id := func(item map[string]any) string { return string(jsonx.Append(nil, item[at.s.PatchMergeKey])) }
	for _, object := range objects {
		for _, item := range jsonx.Maps(object, key) {
			same[id(item)] = append(same[id(item)], item)
		}
	}
	for _, value := range patch {
		if item, ok := value.(map[string]any); ok && work <= maxMergeWork {
			itemID := id(item)
			work += mergeWork(same[itemID], item, layout{s: at.s.Items})
			same[itemID] = append(same[itemID], item)
		}
	}
	return work
}

// A layout gives the library a schema's patch strategies and keys. Without a schema, lists are replaced.
type layout struct {
	s    *schema.Schema
	name string // for errors
}

func (l layout) child(key string) layout {
	if l.s == nil {
		return l
	}
	if s, ok := l.s.Properties[key]; ok {
		return layout{s, key}
	}
	return layout{l.s.AdditionalProperties, key}
}

func (l layout) meta() (meta strategicpatch.PatchMeta) {
	if l.s != nil && l.s.PatchStrategy != "" {
		meta.SetPatchStrategies(strings.Split(l.s.PatchStrategy, ","))
		meta.SetPatchMergeKey(l.s.PatchMergeKey)
	}
	return meta
}

func (l layout) LookupPatchMetadataForStruct(key string) (strategicpatch.LookupPatchMeta, strategicpatch.PatchMeta, error) {
	child := l.child(key)
	return child, child.meta(), nil
}

func (l layout) LookupPatchMetadataForSlice(key string) (strategicpatch.LookupPatchMeta, strategicpatch.PatchMeta, error) {
	child := l.child(key)
	if child.s == nil && l.s != nil && len(l.s.Properties) > 0 {
		return nil, child.meta(), fmt.Errorf("unable to find api field in struct %s for the json field %q", l.name, key)
	}
	if child.s == nil {
		return child, child.meta(), nil
	}
	return layout{child.s.Items, key}, child.meta(), nil
}

func (l layout) Name() string { return l.name }
