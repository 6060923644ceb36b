package table

import (
	"fmt"
	"strings"
	"sync"

	"k8s.io/client-go/util/jsonpath"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// null is what a path finds where the object has a null. Where it has nothing, it finds nil.
type null struct{}

// compilePath returns a function that finds the first value at a JSONPath.
func compilePath(path string) (func(kind.Object) any, error) {
	if keys, ok := plainKeys(path); ok {
		return func(object kind.Object) any { return findKeys(object, keys) }, nil
	}
	return compileJSONPath(path)
}

// plainKeys splits a path that is only names after dots, as nearly all are.
func plainKeys(path string) ([]string, bool) {
	special := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '_' && r != '-'
	}
	keys := strings.Split(path, ".")
	for _, key := range keys[1:] {
		if key == "" || strings.ContainsFunc(key, special) {
			return nil, false
		}
	}
	return keys[1:], len(keys) > 1 && keys[0] == ""
}

func findKeys(object kind.Object, keys []string) any {
	last := len(keys) - 1
	value, ok := jsonx.Map(object, keys[:last]...)[keys[last]]
	if ok && value == nil {
		return null{}
	}
	return value
}

func compileJSONPath(path string) (func(kind.Object) any, error) {
	parse := func() (*jsonpath.JSONPath, error) {
		p := jsonpath.New("column").AllowMissingKeys(true)
		return p, p.Parse("{" + path + "}")
	}
	if _, err := parse(); err != nil {
		return nil, err
	}
	// The library's evaluator keeps state in the parsed path, so each caller needs its own.
	pool := &sync.Pool{New: func() any { p, _ := parse(); return p }}
	return func(object kind.Object) (found any) {
		defer func() {
			if recover() != nil { // the library trips over some nulls in filters and slices
				found = nil
			}
		}()
		p := pool.Get().(*jsonpath.JSONPath)
		results, err := p.FindResults(object)
		pool.Put(p)
		if err != nil || len(results) == 0 || len(results[0]) == 0 {
			return nil
		}
		if found = results[0][0].Interface(); found == nil {
			return null{}
		}
		return found
	}, nil
}

// Check refuses a version with a column whose path does not parse.
func Check(v *kind.Version) error {
	for _, c := range v.Columns {
		if c.Value != nil {
			continue
		}
		if _, err := compilePath(c.Path); err != nil {
			return fmt.Errorf("the Path of its column %s: %w", c.Name, err)
		}
	}
	return nil
}
