package reply

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/body"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
)

// An Encoder writes the objects of one view in one form, for one request.
type Encoder struct {
	Form
	View *registry.View

	// Unshared keeps the encodings from being remembered, as suits an object that may never be read.
	Unshared bool

	headed bool // whether a table has had its columns: a watch sends them once
}

// Object writes a whole reply that holds one object. Its end is left in the buffer.
func (e *Encoder) Object(b *Buffer, it engine.Item) error {
	if err := e.checkSingle(); err != nil {
		return err
	}
	if e.Media == body.Protobuf {
		return e.protobufObject(b, "", it)
	}
	start := len(b.Data)
	head, rest, end, err := e.splitObject(b.Data, it)
	switch {
	case err != nil:
	case e.compact():
		b.Data = head
		b.add(rest)
		b.Data = append(append(b.Data, end...), '\n')
	default:
		b.Data, err = e.finish(append(append(head, rest...), end...), start)
	}
	return err
}

// checkSingle refuses a form that only a list has.
func (e *Encoder) checkSingle() error {
	if e.As != AsMetadataList {
		return nil
	}
	if resource := e.View.Resource; resource.Traits.GoPackage != "" {
		return NotAcceptable("you requested PartialObjectMetadataList, but the requested object is not a list (*" + resource.Traits.GoPackage + "." + resource.Name + ")")
	}
	return errors.New("content is not a list")
}

// splitJSON gives the JSON of the object, or only of its metadata, in three parts. The head
// is appended to dst, the rest lies in the entry and is shared, and the end follows that.
func (e *Encoder) splitJSON(dst []byte, it engine.Item) (head, rest []byte, end string) {
	if e.As == "" || e.As == AsTable && e.Include == metav1.IncludeObject {
		head, rest = it.SplitJSON(dst)
		return head, rest, ""
	}
	dst = jsonx.AppendString(append(dst, `{"apiVersion":`...), e.MetaVersion)
	head, rest = it.Entry.SplitMetadata(append(dst, `,"kind":"`+AsMetadata+`","metadata":`...), it.Revision)
	return head, rest, "}"
}

// splitItem is splitJSON that makes a row, if the form is a table.
func (e *Encoder) splitItem(dst []byte, it engine.Item) (head, rest []byte, end string, err error) {
	if e.As == AsTable {
		return e.splitRow(dst, it)
	}
	head, rest, end = e.splitJSON(dst, it)
	return head, rest, end, nil
}

// splitObject is splitItem for an object by itself, whose row needs a table around it.
func (e *Encoder) splitObject(dst []byte, it engine.Item) (head, rest []byte, end string, err error) {
	if e.As != AsTable {
		return e.splitItem(dst, it)
	}
	head, rest, end, err = e.splitRow(e.appendTableHead(dst, &metav1.ListMeta{ResourceVersion: version(it.Revision)}), it)
	return head, rest, end + "]}", err
}

// compact reports whether the form is JSON as it is stored.
func (f *Form) compact() bool { return f.Media == body.JSON && !f.Pretty }

// finish turns the JSON at dst[start:] into the form's text.
func (f *Form) finish(dst []byte, start int) ([]byte, error) {
	switch {
	case (f.Media == body.YAML || f.Pretty) && !indentable(dst[start:]):
	case f.Media == body.YAML:
		text, err := yaml.JSONToYAML(dst[start:])
		return append(dst[:start], text...), err
	case f.Pretty:
		var text bytes.Buffer
		err := json.Indent(&text, dst[start:], "", "  ")
		return append(dst[:start], text.Bytes()...), err
	}
	return append(dst, '\n'), nil
}

// Status appends a whole reply that holds a Status.
func (f *Form) Status(dst []byte, s *metav1.Status) ([]byte, error) {
	s.APIVersion, s.Kind = "v1", "Status"
	if f.Media == body.Protobuf {
		return appendProtobufStatus(dst, "", s)
	}
	text, err := json.Marshal(s)
	if err != nil {
		return nil, err
	}
	return f.finish(append(dst, text...), len(dst))
}

func version(revision int64) string {
	if revision == 0 {
		return ""
	}
	return strconv.FormatInt(revision, 10)
}
