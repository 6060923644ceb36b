package objectmeta

import (
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/internal/base/release"
)

const (
	ownersField  = "ownerReferences"
	badOperation = "must be `Apply` or `Update`"
)

// Restate returns the errors of an object, which are in the words of 1.34, as a release gives them.
// Since 1.35 an error in an owner has its index, and one whose path passes the test once is not repeated.
func Restate(r release.Release, errs field.ErrorList, once func(path string) bool) field.ErrorList {
	if r.Until(34) {
		return errs
	}
	words := strings.NewReplacer(
		"part must be no more than 63 characters", "part must be no more than 63 bytes",
		"part must be no more than 253 characters", "part must be no more than 253 bytes",
		"a qualified name must consist", "a valid label key must consist",
	)
	restated, seen := make(field.ErrorList, 0, len(errs)), map[[3]string][]any{}
	for _, err := range errs {
		err := new(*err)
		err.Detail = words.Replace(err.Detail)
		if err.Detail == "must be no more than 63 characters" && holdsLabels(err.Field) {
			err.Detail = "must be no more than 63 bytes"
		}
		if err.Detail == badOperation && err.BadValue == "" {
			err.Type, err.Detail = field.ErrorTypeRequired, "must not be empty"
		}

		if strings.HasPrefix(err.Origin, ownersField+"[") {
			restateOwner(err)
		}
		key, value := [3]string{string(err.Type), err.Field, err.Detail}, err.BadValue
		if text, ok := value.(string); ok {
			key[2], value = key[2]+"\x00"+text, nil // so that many errors at one place cost no more than one each
		}
		if !once(err.Field) || !slices.ContainsFunc(seen[key], func(other any) bool { return reflect.DeepEqual(value, other) }) {
			restated, seen[key] = append(restated, err), append(seen[key], value)
		}
	}
	return restated
}

func holdsLabels(path string) bool {
	return slices.Contains([]string{"labels", "matchLabels", "selector", "nodeSelector"}, path[strings.LastIndexByte(path, '.')+1:])
}

func restateOwner(err *field.Error) {
	i := strings.LastIndex(err.Field, ownersField)
	err.Field = err.Field[:i] + err.Origin + err.Field[i+len(ownersField):]
	if err.BadValue == "" {
		err.Type, err.Detail = field.ErrorTypeRequired, "must not be empty"
	} else if strings.HasSuffix(err.Field, ".apiVersion") {
		err.Detail = "must be <group>/<version> or <version>"
	}
}
