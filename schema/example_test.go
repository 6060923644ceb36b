package schema_test

import (
	"fmt"
	"log"

	"github.com/coracle-k8s/coracle/schema"
)

func Example() {
	s, err := schema.Parse([]byte(`
type: object
properties:
  size: {type: integer, maximum: 9}
  colour: {type: string, default: blue}
`))
	if err != nil {
		log.Fatal(err)
	}
	object := map[string]any{"size": int64(12), "shape": "round"}
	unknown, err := s.Prune(object)
	if err != nil {
		log.Fatal(err)
	}
	if err := s.ApplyDefaults(object); err != nil {
		log.Fatal(err)
	}
	fmt.Println(object, unknown)
	fmt.Println(s.Validate(nil, object))
	// Output:
	// map[colour:blue size:12] [shape]
	// [size: Invalid value: 12: size in body should be less than or equal to 9]
}

func ExampleSchema_ValidateUpdate() {
	s := &schema.Schema{Type: "object", AdditionalProperties: &schema.Schema{Type: "string", Enum: []any{"up", "down"}}}
	old := map[string]any{"a": "sideways"}
	for _, err := range s.ValidateUpdate(nil, map[string]any{"a": "sideways", "b": "sideways"}, old) {
		fmt.Println(err)
	}
	// Output:
	// b: Unsupported value: "sideways": supported values: "up", "down"
}
