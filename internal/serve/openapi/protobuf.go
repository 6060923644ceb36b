package openapi

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/google/gnostic-models/compiler"
	openapiv2 "github.com/google/gnostic-models/openapiv2"
	openapiv3 "github.com/google/gnostic-models/openapiv3"
	"go.yaml.in/yaml/v3"
	"google.golang.org/protobuf/proto"
)

// encodeProtobuf writes a document as gnostic's message.
func encodeProtobuf(document object) ([]byte, error) {
	var message proto.Message
	var err error
	root := yamlNode(document)
	context := compiler.NewContext("$root", root, nil)
	if document["swagger"] != nil {
		message, err = openapiv2.NewDocument(root, context)
	} else {
		message, err = openapiv3.NewDocument(root, context)
	}
	if err != nil {
		return nil, fmt.Errorf("openapi: convert to protobuf: %w", err)
	}
	return proto.Marshal(message)
}

// yamlNode makes the tree that gnostic reads. Going by way of text would
// be slower, and would fail on characters that JSON allows and YAML does not.
func yamlNode(v any) *yaml.Node {
	scalar := func(tag, text string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Tag: tag, Value: text} }
	switch v := v.(type) {
	case object:
		node := &yaml.Node{Kind: yaml.MappingNode, Tag: "!!map"}
		for _, key := range slices.Sorted(maps.Keys(v)) {
			node.Content = append(node.Content, yamlNode(key), yamlNode(v[key]))
		}
		return node
	case []any:
		node := &yaml.Node{Kind: yaml.SequenceNode, Tag: "!!seq"}
		for _, item := range v {
			node.Content = append(node.Content, yamlNode(item))
		}
		return node
	case string:
		node := scalar("!!str", v)
		if len(v) <= len("false") { // clients read YAML 1.1, where a bare "no" is a boolean
			node.Style = yaml.DoubleQuotedStyle
		}
		return node
	case bool:
		return scalar("!!bool", strconv.FormatBool(v))
	case int64:
		return scalar("!!int", strconv.FormatInt(v, 10))
	case float64:
		return scalar("!!float", strconv.FormatFloat(v, 'g', -1, 64))
	}
	return scalar("!!null", "null")
}
