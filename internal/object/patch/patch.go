// Package patch applies JSON, merge and strategic merge patches.
package patch

import (
	"errors"
	"fmt"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	kschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/schema"
)

// A Patch is parsed once, and may be applied at each attempt of a write.
type Patch struct {
	// Duplicates are the strict-decoding complaints about the patch's own text, such as `duplicate field "spec.a"`.
	Duplicates []string

	kind       types.PatchType
	fields     map[string]any // of a merge or strategic merge patch
	operations []operation    // of a JSON patch
}

// Parse reads a JSON, merge or strategic merge patch. Errors are the reference's API errors.
func Parse(t types.PatchType, body []byte) (*Patch, error) {
	prefix := "error decoding patch: "
	switch t {
	case types.JSONPatchType, types.MergePatchType:
	case types.StrategicMergePatchType:
		prefix = ""
	default:
		return nil, apierrors.NewBadRequest(fmt.Sprintf("unknown patch type %q", t))
	}
	value, duplicates, err := jsonx.DecodeStrict(body)
	if err != nil {
		return nil, apierrors.NewBadRequest(prefix + err.Error())
	}
	p := &Patch{kind: t}
	for _, path := range duplicates {
		p.Duplicates = append(p.Duplicates, jsonx.DuplicateField(path))
	}
	if t == types.JSONPatchType {
		if err := p.readOperations(body, value, duplicates); err != nil {
			return nil, err
		}
		return p, nil
	}
	p.fields, _ = value.(map[string]any)
	switch {
	case value != nil && p.fields == nil:
		return nil, apierrors.NewBadRequest(prefix + wrongType(value, "value of type map[string]interface {}"))
	case value == nil && t == types.MergePatchType:
		return nil, apierrors.NewBadRequest("Invalid JSON Patch")
	}
	return p, nil
}

// Apply returns the patched value, which may not be an object. It may change and reuse object, but for the
// entries of its managedFields, and shares nothing with p.
// The schema gives a strategic merge patch its keys. Errors are API errors, or else become a 500.
func (p *Patch) Apply(object map[string]any, s *schema.Schema) (any, error) {
	switch p.kind {
	case types.JSONPatchType:
		patched, err := applyOperations(object, p.operations)
		if errors.Is(err, errTooSlow) {
			return nil, apierrors.NewRequestEntityTooLargeError(err.Error())
		} else if err != nil {
			return nil, unprocessable()
		}
		return patched, nil
	case types.StrategicMergePatchType:
		return strategic(object, p.fields, s)
	default:
		return merge(object, p.fields), nil
	}
}

// wrongType is the reference's complaint about a value that does not fit its Go target.
func wrongType(value any, target string) string {
	name := "number"
	switch value.(type) {
	case bool:
		name = "bool"
	case string:
		name = "string"
	case []any:
		name = "array"
	case map[string]any:
		name = "object"
	}
	return "json: cannot unmarshal " + name + " into Go " + target
}

// unprocessable is the answer to a patch that does not fit the object. The reference does not say why.
func unprocessable() error {
	return apierrors.NewGenericServerResponse(http.StatusUnprocessableEntity, "", kschema.GroupResource{}, "", "", 0, false)
}
