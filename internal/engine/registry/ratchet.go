package registry

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// ServerUser returns the administrator as whom the server itself acts.
func ServerUser() auth.User {
	return auth.User{Name: "system:apiserver", Groups: []string{"system:masters", "system:authenticated"}}
}

// ratchet drops, of the errors that a program's Validate has found in an update, those that the stored object has
// too, at a field that the update leaves as it is. So a rule that is stricter than before holds up no other change.
//
// The stored object is judged as if an administrator were creating it. So a rule is always
// enforced if it looks at the old state, names the user in its error, or exempts system:masters.
func (v *View) ratchet(ctx context.Context, r *kind.Request, errs field.ErrorList) field.ErrorList {
	if len(errs) == 0 || r.OldObject == nil || !v.Resource.Evolves() {
		return errs
	}
	asNew := *r
	asNew.Object, asNew.OldObject = jsonx.CloneObject(r.OldObject), nil
	asNew.Verb, asNew.Subresource, asNew.DryRun, asNew.Warnings = "create", "", true, nil
	asNew.User = ServerUser()
	if !v.fitForGo(asNew.Object) {
		return errs
	}
	inherited := map[string]bool{}
	for _, err := range v.Resource.Validate(ctx, &asNew) {
		inherited[err.Error()] = true
	}
	return slices.DeleteFunc(slices.Clone(errs), func(err *field.Error) bool {
		return inherited[err.Error()] && jsonx.Equal(valueAt(r.Object, err.Field), valueAt(r.OldObject, err.Field))
	})
}

// valueAt follows the text of a field.Path, such as spec.hosts[0].labels[example.com/team]. It returns nil if nothing is there.
func valueAt(value any, path string) any {
	for path != "" {
		object, _ := value.(map[string]any)
		list, _ := value.([]any)
		var step string
		if path[0] == '[' {
			step, path, _ = strings.Cut(path[1:], "]")
		} else {
			path = strings.TrimPrefix(path, ".")
			end := strings.IndexAny(path+".", ".[")
			if object[path[:end]] == nil && object[path] != nil { // the last key may have dots
				end = len(path)
			}
			step, path = path[:end], path[end:]
		}
		value = object[step]
		if i, err := strconv.Atoi(step); err == nil && 0 <= i && i < len(list) {
			value = list[i]
		}
	}
	return value
}
