package reply

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine"
)

// appendTableHead appends a Table up to its first row.
func (e *Encoder) appendTableHead(dst []byte, meta *metav1.ListMeta) []byte {
	var columns []metav1.TableColumnDefinition
	if !e.headed {
		columns, e.headed = e.View.Printer().Columns(), true
	}
	dst = appendListHead(dst, e.MetaVersion, AsTable, meta, false)
	return append(appendPlain(append(dst, `"columnDefinitions":`...), columns), `,"rows":[`...)
}

// splitRow is splitJSON for a row. Its cells are made for each reader, as an age changes with the time.
func (e *Encoder) splitRow(dst []byte, it engine.Item) (head, rest []byte, end string, err error) {
	object, err := it.Decode()
	if err != nil {
		return nil, nil, "", err
	}
	dst = jsonx.Append(append(dst, `{"cells":`...), e.View.Printer().Cells(object))
	if conditionsOf := e.View.Version.RowConditions; conditionsOf != nil {
		if conditions := conditionsOf(object); len(conditions) > 0 {
			dst = appendPlain(append(dst, `,"conditions":`...), conditions)
		}
	}
	dst = append(dst, `,"object":`...)
	if e.Include == metav1.IncludeNone {
		return dst, nil, "null}", nil
	}
	head, rest, end = e.splitJSON(dst, it)
	return head, rest, end + "}", nil
}

// appendPlain appends structs of strings and numbers, whose encoding cannot fail.
func appendPlain[T metav1.TableColumnDefinition | metav1.TableRowCondition](dst []byte, values []T) []byte {
	text, _ := json.Marshal(values)
	return append(dst, text...)
}
