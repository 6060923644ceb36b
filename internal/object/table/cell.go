package table

import (
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// cellOf shows a value in a column of a type. One of another type leaves the cell empty, but anything can be text.
func cellOf(columnType string, value any) any {
	if columnType == "string" {
		return text(value)
	}
	switch v := value.(type) {
	case int64:
		switch columnType {
		case "integer":
			return v
		case "number":
			return float64(v)
		}
	case float64:
		switch columnType {
		case "integer":
			return int64(v)
		case "number":
			return v
		}
	case bool:
		if columnType == "boolean" {
			return v
		}
	case string:
		if columnType == "date" {
			return age(v)
		}
	}
	return nil
}

func text(value any) any {
	switch value.(type) {
	case nil, string:
		return value
	case null:
		return "<no value>"
	case map[string]any, []any:
		return string(jsonx.Append(nil, value))
	}
	return fmt.Sprint(value)
}

func age(timestamp string) string {
	if timestamp == "" || timestamp == "null" {
		return Unknown
	}
	t, err := time.Parse(time.RFC3339, timestamp)
	switch {
	case err != nil:
		return "<invalid>"
	case t.IsZero():
		return Unknown
	}
	return duration.HumanDuration(time.Since(t))
}
