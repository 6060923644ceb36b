package patch

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// maxOperations is the reference's limit on the length of a JSON patch.
const maxOperations = 10000

// maxComplaints bounds what is said about the fields of a JSON patch.
const maxComplaints = 100

// An operation is one step of an RFC 6902 patch. Without a value, it has null.
type operation struct {
	name       string
	path, from string
	whole      bool // the path is given, and empty
	value      any
}

func operationOf(fields map[string]any) operation {
	return operation{
		name: jsonx.String(fields, "op"), path: jsonx.String(fields, "path"), from: jsonx.String(fields, "from"),
		whole: fields["path"] == "", value: fields["value"],
	}
}

func (p *Patch) readOperations(text []byte, value any, duplicates []string) error {
	items, isList := value.([]any)
	if !isList && value != nil {
		return undecodable(value, "value of type []handlers.jsonPatchOp")
	}
	if len(items) > maxOperations {
		return apierrors.NewRequestEntityTooLargeError(
			fmt.Sprintf("The allowed maximum operations in a JSON patch is %d, got %d", maxOperations, len(items)))
	}
	var unknown []string
	for i, item := range items {
		fields, isObject := item.(map[string]any)
		if !isObject && item != nil {
			return undecodable(item, "value of type handlers.jsonPatchOp")
		}
		var err error
		if unknown, err = appendUnknown(unknown, i, fields); err != nil {
			return err
		}
		p.operations = append(p.operations, operationOf(fields))
	}
	p.Duplicates, unknown = jsonx.InOrder(text, p.Duplicates, unknown)
	for _, path := range unknown {
		p.Duplicates = append(p.Duplicates, jsonx.UnknownField(path))
	}
	for i := range p.Duplicates {
		p.Duplicates[i] = "json patch " + p.Duplicates[i]
	}
	for _, path := range duplicates {
		if inObject, ok := p.landing(path); ok {
			p.Duplicates = append(p.Duplicates, jsonx.DuplicateField(inObject))
		}
	}
	return nil
}

// landing turns a path inside an operation's value, such as `[0].value.a`, into the one that
// it will have in the object. The reference reports a duplicate key under both paths.
func (p *Patch) landing(path string) (string, bool) {
	index, inside, _ := strings.Cut(strings.TrimPrefix(path, "["), "].value")
	i, err := strconv.Atoi(index)
	if err != nil || i < 0 || i >= len(p.operations) || inside == "" || p.operations[i].name != "add" && p.operations[i].name != "replace" {
		return "", false
	}
	var out strings.Builder
	for _, token := range strings.Split(p.operations[i].path, "/")[1:] {
		if _, err := strconv.Atoi(token); err == nil {
			out.WriteString("[" + token + "]")
		} else {
			out.WriteString("." + unescape(token))
		}
	}
	return strings.TrimPrefix(out.String()+inside, "."), true
}

func undecodable(value any, target string) error {
	return apierrors.NewBadRequest("error decoding patch: " + wrongType(value, target))
}

// appendUnknown checks the types of an operation's fields, and appends the paths of those that an operation does not have.
func appendUnknown(unknown []string, index int, fields map[string]any) ([]string, error) {
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		switch key {
		case "value":
		case "op", "path", "from":
			if _, ok := fields[key].(string); !ok && fields[key] != nil {
				return nil, undecodable(fields[key], "struct field jsonPatchOp."+key+" of type string")
			}
		default:
			if len(unknown) < maxComplaints {
				unknown = append(unknown, fmt.Sprintf("[%d].%s", index, key))
			}
		}
	}
	return unknown, nil
}
