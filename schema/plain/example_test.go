package plain_test

import (
	"fmt"
	"log"

	"github.com/coracle-k8s/coracle/schema/plain"
)

func Example() {
	s, err := plain.Compile(map[string]any{
		"properties": map[string]any{"size": map[string]any{"maximum": int64(9)}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.Validate(nil, map[string]any{"size": int64(12)}))
	// Output:
	// [size: Invalid value: 12: must be <= 9 but found 12]
}
