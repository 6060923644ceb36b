package body

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	yamlv2 "go.yaml.in/yaml/v2"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/yaml"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/manifest"
)

// MaxSize is the size of the largest request body.
const MaxSize = 3 << 20

// A Body is a request's object, not yet parsed.
type Body struct {
	Media Media
	Data  []byte
}

// An UnrecognizedError means that a body does not even tell its kind. Other
// errors of Parse are about a value in an object of the right kind.
type UnrecognizedError struct{ error }

func (e UnrecognizedError) Unwrap() error { return e.error }

// Parse returns the body's object, and the complaints that strict decoding has
// about its text. The codec, which may be nil, reads protobuf.
func (b Body) Parse(codec kind.Codec) (object kind.Object, complaints []string, err error) {
	data := b.Data
	switch b.Media {
	case Protobuf:
		object, err = parseProtobuf(data, codec)
		return object, nil, err
	case YAML:
		if data, complaints, err = yamlToJSON(data); err != nil {
			return nil, nil, UnrecognizedError{err}
		}
	}
	value, duplicates, err := jsonx.DecodeStrict(data)
	object, isObject := value.(kind.Object)
	if err != nil || !isObject || !isText(object["apiVersion"]) || !isText(object["kind"]) {
		if err := typeError(data); err != nil {
			return nil, nil, err
		}
		return kind.Object{}, nil, err // the text is "null", unless a value is out of range
	}
	for _, path := range duplicates {
		complaints = append(complaints, jsonx.DuplicateField(path))
	}
	return object, complaints, nil
}

func isText(v any) bool {
	_, ok := v.(string)
	return ok || v == nil
}

// typeError words, as the reference does, why the kind of a JSON text cannot be read.
func typeError(data []byte) error {
	var typeMeta struct {
		APIVersion string `json:"apiVersion,omitempty"`
		Kind       string `json:"kind,omitempty"`
	}
	if err := json.Unmarshal(data, &typeMeta); err != nil {
		return UnrecognizedError{fmt.Errorf("couldn't get version/kind; json parse error: %w", err)}
	}
	return nil
}

// Unrecognized returns the 400 for a body that does not tell its kind.
func (b Body) Unrecognized(want string, cause error) error {
	const shown = 30
	start, rest := b.Data, ""
	if len(start) > shown {
		start, rest = start[:shown], " ..."
	}
	summary := hex.EncodeToString(start)
	if len(start) == 0 {
		summary = "<empty>"
	} else if start[0] == '{' {
		summary = string(start)
	}
	return apierrors.NewBadRequest(fmt.Sprintf("the object provided is unrecognized (must be of type %s): %v (%s%s)", want, cause, summary, rest))
}

// ParseConfiguration reads the body of a server-side apply, which is YAML and mostly JSON too.
func ParseConfiguration(data []byte) (object kind.Object, complaints []string, err error) {
	if value, duplicates, err := jsonx.DecodeStrict(data); err == nil && duplicates == nil && sameAsYAML(data) {
		if object, ok := value.(kind.Object); ok {
			return wholeNumbers(object).(kind.Object), nil, nil
		}
	}
	return parseYAMLConfiguration(data)
}

func parseYAMLConfiguration(data []byte) (object kind.Object, complaints []string, err error) {
	if data, complaints, err = yamlToJSON(data); err != nil {
		return nil, nil, fmt.Errorf("error converting YAML to JSON: %w", err)
	}
	value, err := jsonx.Decode(data)
	object, isObject := value.(kind.Object)
	if err == nil && value == nil {
		object = kind.Object{}
	} else if err == nil && !isObject {
		err = json.Unmarshal(data, &object)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("error unmarshaling JSON: while decoding JSON: %w", err)
	}
	return object, complaints, nil
}

// sameAsYAML reports whether a JSON text is sure to hold the same strings when read as YAML.
func sameAsYAML(data []byte) bool {
	for _, b := range data {
		if b >= 0x7f {
			return false
		}
	}
	return !bytes.Contains(data, []byte(`\ud`)) && !bytes.Contains(data, []byte(`\uD`)) && !bytes.Contains(data, []byte(`\/`))
}

// wholeNumbers turns 2.0 into 2, in place, as the way through YAML does.
func wholeNumbers(value any) any {
	switch v := value.(type) {
	case float64:
		if whole, err := jsonx.Decode(jsonx.Append(nil, v)); err == nil {
			return whole
		}
	case []any:
		for i, item := range v {
			v[i] = wholeNumbers(item)
		}
	case map[string]any:
		for key, item := range v {
			if _, isFloat := item.(float64); isFloat {
				v[key] = wholeNumbers(item)
			} else {
				wholeNumbers(item)
			}
		}
	}
	return value
}

func yamlToJSON(data []byte) (converted []byte, complaints []string, err error) {
	if err := manifest.CheckAliases(data); err != nil {
		return nil, nil, err
	}
	converted, strictErr := yaml.YAMLToJSONStrict(data)
	if strictErr == nil {
		return converted, nil, nil
	}
	if !errors.As(strictErr, new(*yamlv2.TypeError)) { // only repeated keys give a TypeError
		return nil, nil, strictErr
	}
	converted, err = yaml.YAMLToJSON(data)
	return converted, []string{strictErr.Error()}, err
}

// Warnings returns a strict-decoding complaint as warnings: one for each line of the YAML library's.
func Warnings(complaint string) []string {
	lines, isYAML := strings.CutPrefix(complaint, "yaml: unmarshal errors:\n  ")
	if !isYAML {
		return []string{complaint}
	}
	return strings.Split(lines, "\n  ")
}
