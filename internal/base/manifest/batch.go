package manifest

import (
	"fmt"
	"io/fs"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// A Batch is manifests that have been read. It is an fs.FS without files, so that it can be given to
// Server.Apply, which takes its documents and adds to LeftOut those whose kinds the server lacks.
type Batch struct {
	Documents []Document
	// LeftOut names what is not among the documents, or was not applied, each with the reason.
	LeftOut []string
	// Sources are the files and folders that were read.
	Sources []string
}

// Open fails for every name.
func (*Batch) Open(name string) (fs.File, error) {
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}

// Without returns copies of the documents, but for those whose kind is lacking, which it adds to LeftOut.
// No kind is lacking in a group for which the batch has a CRD.
func (b *Batch) Without(lacking func(schema.GroupVersionKind) bool) (kept []Document) {
	defined := map[string]bool{}
	for _, d := range b.Documents {
		if d.Type().Kind == "CustomResourceDefinition" {
			defined[jsonx.String(d.Object, "spec", "group")] = true
		}
	}
	for _, d := range b.Documents {
		if t := d.Type(); !defined[t.Group] && lacking(t) {
			b.LeftOut = append(b.LeftOut, fmt.Sprintf("%s:%d: the kind %q of %q is not served", d.File, d.Line, t.Kind, t.GroupVersion()))
			continue
		}
		d.Object = jsonx.CloneObject(d.Object)
		kept = append(kept, d)
	}
	return kept
}
