package reply

import (
	"bytes"
	"encoding/json"
	"iter"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/body"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// SpillSize is how much of a reply is gathered before any of it is sent.
const SpillSize = 128 << 10

// List writes a whole reply that holds a list, one item at a time. Its end is left in the buffer.
func (e *Encoder) List(b *Buffer, meta *metav1.ListMeta, entries iter.Seq2[*store.Entry, error]) error {
	if e.As == AsMetadata {
		goType := "unstructured.UnstructuredList"
		if e.View.Resource.Traits.GoPackage != "" {
			goType = e.View.Resource.Traits.GoPackage + "." + e.View.Resource.ListName
		}
		return NotAcceptable("you requested PartialObjectMetadata, but the requested object is a list (*" + goType + ")")
	}
	apiVersion, name := e.View.APIVersion, e.View.Resource.ListName
	if e.As != "" {
		apiVersion, name = e.MetaVersion, e.As
	}
	if e.Media == body.Protobuf {
		return e.protobufList(b, apiVersion, name, meta, entries)
	}

	start := len(b.Data)
	if e.As == AsTable {
		b.Data = e.appendTableHead(b.Data, meta)
	} else {
		b.Data = append(appendListHead(b.Data, apiVersion, name, meta, e.As == "" && !e.View.Resource.Traits.TypeImplied), `"items":[`...)
	}
	var end []byte
	empty := true
	for entry, err := range entries {
		if err == nil && empty {
			b.Data, end, err = e.openList(b.Data, start)
		} else if e.Media == body.JSON {
			b.Data = append(b.Data, ',')
		}
		empty = false
		if err == nil {
			err = e.listItem(b, engine.Item{Entry: entry, Revision: entry.Revision})
		}
		if err == nil {
			err = b.spill()
		}
		if err != nil {
			return err
		}
	}
	if !empty {
		b.Data = append(b.Data, end...)
		return nil
	}
	if e.As == AsMetadataList {
		b.Data = append(b.Data[:len(b.Data)-1], "null}"...)
	} else {
		b.Data = append(b.Data, "]}"...)
	}
	var err error
	b.Data, err = e.finish(b.Data, start)
	return err
}

// openList turns dst[start:], which is JSON up to the first item, into the form's text. It also returns what follows the last item.
func (e *Encoder) openList(dst []byte, start int) (opened, end []byte, err error) {
	if e.compact() {
		return dst, []byte("]}\n"), nil
	}
	text := append(bytes.Clone(dst[start:]), "]}"...)
	if e.Media == body.JSON {
		indented := bytes.NewBuffer(dst[:start])
		err := json.Indent(indented, text, "", "  ")
		return bytes.TrimSuffix(indented.Bytes(), []byte("]\n}")), []byte("\n  ]\n}"), err
	}
	key := "\nitems:"
	if e.As == AsTable {
		key = "\nrows:"
	}
	text, err = yaml.JSONToYAML(text)
	before, after, _ := bytes.Cut(text, []byte(key+" []\n"))
	return append(append(append(dst[:start], before...), key...), '\n'), after, err
}

// listItem leaves out the apiVersion and kind of a typed object, as the reference does.
func (e *Encoder) listItem(b *Buffer, it engine.Item) error {
	start := len(b.Data)
	head, rest, end, err := e.splitItem(b.Data, it)
	if err != nil {
		return err
	}
	if e.As == "" && e.View.Resource.Traits.TypeImplied {
		if i := bytes.Index(head[start:], []byte(`"metadata":`)); i > 0 {
			head = append(head[:start+1], head[start+i:]...)
		}
	}
	if e.compact() {
		b.Data = head
		b.add(rest)
		b.Data = append(b.Data, end...)
		return nil
	}
	b.Data, err = e.finishItem(append(append(head, rest...), end...), start)
	return err
}

// finishItem turns the JSON at dst[start:] into an item of a list in YAML or in indented JSON.
func (e *Encoder) finishItem(dst []byte, start int) ([]byte, error) {
	text := bytes.Clone(dst[start:])
	dst = dst[:start]
	switch fits := indentable(text); {
	case e.Media == body.YAML && fits:
		text, err := yaml.JSONToYAML(append(append([]byte{'['}, text...), ']'))
		return append(dst, text...), err
	case e.Media == body.YAML:
		return append(append(append(dst, "- "...), text...), '\n'), nil
	case fits:
		indented := bytes.NewBuffer(append(dst, "\n    "...))
		err := json.Indent(indented, text, "    ", "  ")
		return indented.Bytes(), err
	}
	return append(append(dst, "\n    "...), text...), nil
}

// appendListHead appends a list up to the key after its metadata. A list of
// custom resources shows its continue token even when it is empty.
func appendListHead(dst []byte, apiVersion, name string, meta *metav1.ListMeta, custom bool) []byte {
	dst = jsonx.AppendString(append(dst, `{"apiVersion":`...), apiVersion)
	dst = jsonx.AppendString(append(dst, `,"kind":`...), name)
	if !custom && *meta == (metav1.ListMeta{}) { // its objects are not stored
		return append(dst, `,"metadata":{},`...)
	}
	dst = jsonx.AppendString(append(dst, `,"metadata":{"resourceVersion":`...), meta.ResourceVersion)
	if custom || meta.Continue != "" {
		dst = jsonx.AppendString(append(dst, `,"continue":`...), meta.Continue)
	}
	if meta.RemainingItemCount != nil {
		dst = strconv.AppendInt(append(dst, `,"remainingItemCount":`...), *meta.RemainingItemCount, 10)
	}
	return append(dst, "},"...)
}
