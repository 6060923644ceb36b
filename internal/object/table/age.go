package table

import (
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// Age is the column that ends the table of most built-in kinds.
func Age() kind.Column {
	return kind.Column{Name: "Age", Description: "The time since the object was created.", Value: func(o kind.Object) any {
		return Since(jsonx.String(o, "metadata", "creationTimestamp"))
	}}
}

// Since is the time from a timestamp until now, as kubectl shows it.
func Since(timestamp string) string {
	t, err := time.Parse(time.RFC3339, timestamp)
	if err != nil {
		return "<unknown>"
	}
	return duration.HumanDuration(time.Since(t))
}
