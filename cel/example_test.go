package cel_test

import (
	"context"
	"fmt"
	"log"

	"github.com/coracle-k8s/coracle/cel"
	"github.com/coracle-k8s/coracle/schema"
)

func Example() {
	root, err := schema.Parse([]byte(`
type: object
properties:
  replicas:
    type: integer
    x-kubernetes-validations:
    - {rule: self >= oldSelf, message: may only grow}`))
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	if errs := cel.Check(ctx, root, nil); len(errs) > 0 {
		log.Fatal(errs.ToAggregate())
	}
	errs, _ := cel.Compile(root).Validate(ctx, map[string]any{"replicas": int64(2)}, map[string]any{"replicas": int64(3)})
	fmt.Println(errs.ToAggregate())
	// Output: replicas: Invalid value: 2: may only grow
}

func ExampleEstimate() {
	root, err := schema.Parse([]byte(`
type: object
properties:
  ids:
    type: array
    items: {type: integer}
    x-kubernetes-validations:
    - rule: self.all(a, self.exists_one(b, a == b))`))
	if err != nil {
		log.Fatal(err)
	}
	remedy := cel.Estimate(root)[0].Remedies[0]
	fmt.Println(remedy.Bounds[0].Field, remedy.Bounds[0].Keyword, remedy.Max)
	// Output: ids maxItems 1580
}
