package patch

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/internal/jsonx"
)

// The reference's limits on a JSON patch.
const (
	maxOperations = 10000
	maxCopied     = 3 << 20 // bytes that all its copy operations may add
)

// readOperations reads an RFC 6902 patch.
func (p *Patch) readOperations(value any) error {
	items, isList := value.([]any)
	if !isList && value != nil {
		return undecodable(value, "value of type []handlers.jsonPatchOp")
	}
	for i, item := range items {
		fields, isObject := item.(map[string]any)
		if !isObject && item != nil {
			return undecodable(item, "value of type handlers.jsonPatchOp")
		}
		if err := p.checkFields(i, fields); err != nil {
			return err
		}
	}
	if len(items) > maxOperations {
		return apierrors.NewRequestEntityTooLargeError(
			fmt.Sprintf("The allowed maximum operations in a JSON patch is %d, got %d", maxOperations, len(items)))
	}
	for i := range p.Duplicates {
		p.Duplicates[i] = "json patch " + p.Duplicates[i]
	}
	for _, item := range items {
		fields, _ := item.(map[string]any)
		op, ok := operation(fields)
		p.operations = append(p.operations, op)
		p.hopeless = p.hopeless || !ok
	}
	return nil
}

func undecodable(value any, target string) error {
	return apierrors.NewBadRequest("error decoding patch: " + wrongType(value, target))
}

func (p *Patch) checkFields(index int, fields map[string]any) error {
	const maxComplaints = 100
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		switch key {
		case "value":
		case "op", "path", "from":
			if _, ok := fields[key].(string); !ok && fields[key] != nil {
				return undecodable(fields[key], "struct field jsonPatchOp."+key+" of type string")
			}
		default:
			if len(p.Duplicates) < maxComplaints {
				p.Duplicates = append(p.Duplicates, fmt.Sprintf("unknown field %q", fmt.Sprintf("[%d].%s", index, key)))
			}
		}
	}
	return nil
}

// operation translates one operation for the library, which follows the RFC more closely than the
// reference does, and reports whether it can succeed at all.
func operation(fields map[string]any) (op jsonpatch.Operation, ok bool) {
	name, path, from := jsonx.String(fields, "op"), jsonx.String(fields, "path"), jsonx.String(fields, "from")
	ok = strings.Contains(path, "/")
	switch name {
	case "add", "remove":
	case "move", "copy":
		ok = ok && strings.Contains(from, "/")
	case "test":
		ok = ok || fields["path"] == ""
	case "replace":
		if ok && !endsInIndex(path) {
			name = "add" // the reference replaces a member that is absent
		}
		ok = ok || fields["path"] == ""
	default:
		ok = false
	}
	return jsonpatch.Operation{"op": raw(name), "path": raw(path), "from": raw(from), "value": raw(fields["value"])}, ok
}

func endsInIndex(path string) bool {
	last := path[strings.LastIndexByte(path, '/')+1:]
	_, err := strconv.Atoi(last)
	return err == nil || last == "-"
}

func raw(value any) *json.RawMessage {
	if value == nil {
		return nil
	}
	message := json.RawMessage(jsonx.Append(nil, value))
	return &message
}

func (p *Patch) applyOperations(object map[string]any) (result any, err error) {
	if p.hopeless {
		return nil, unprocessable()
	}
	defer func() {
		if recover() != nil { // the library trips over some nulls
			result, err = nil, unprocessable()
		}
	}()
	text, err := p.operations.ApplyWithOptions(jsonx.Append(nil, object),
		&jsonpatch.ApplyOptions{SupportNegativeIndices: true, AccumulatedCopySizeLimit: maxCopied})
	if err != nil {
		return nil, unprocessable()
	}
	if result, err = jsonx.Decode(text); err != nil {
		return nil, unprocessable()
	}
	return result, nil
}
