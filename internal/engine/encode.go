package engine

import (
	"bytes"
	"context"
	"errors"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/body"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

const (
	// maxStored is what etcd lets the reference store. It keeps built-in kinds in
	// protobuf, which is denser, so their JSON may be larger.
	maxStored = 1536 << 10
	// maxDepth leaves room, under the decoder's limit of 10,000, for a list or an event around the object.
	maxDepth = 9990
)

var scratch = sync.Pool{New: func() any { return new([]byte) }}

// encode returns the bytes to store for the new object.
func (a *attempt) encode(ctx context.Context) ([]byte, error) {
	unknown := a.unknownFields()
	object, err := a.view.ToStorageWith(ctx, a.object, a.stored, unknown)
	if err != nil {
		return nil, err
	}
	meta := metaOf(object)
	delete(meta, "resourceVersion")

	buffer := scratch.Get().(*[]byte)
	defer scratch.Put(buffer)
	*buffer = a.appendObject((*buffer)[:0], object)
	fits := a.fits(*buffer)
	if _, applied := a.Change.(Apply); !fits && !applied {
		delete(meta, "managedFields") // as the reference does, rather than fail
		*buffer = jsonx.AppendObject((*buffer)[:0], object)
		fits = a.fits(*buffer)
	}
	switch {
	case !fits && !a.DryRun:
		return nil, errors.New("etcdserver: request is too large")
	case len(*buffer) > 2*maxDepth && deeper(object, maxDepth):
		return nil, apierrors.NewBadRequest("the object is nested too deeply: exceeded max depth")
	}
	// After a null the object is the same, but its bytes must differ from those of the next write.
	if unknown != nil || a.sentNull {
		*buffer = append(*buffer, store.Mark...)
	}
	return bytes.Clone(*buffer), nil
}

// fits reports whether the reference could store the object that has this JSON. An object
// that is stored although it does not fit may still be changed, so that it can be deleted.
func (a *attempt) fits(data []byte) bool {
	if len(data) <= maxStored {
		return true
	}
	if !a.view.Resource.Traits.StoredInProtobuf || len(data) > body.MaxSize {
		return false
	}
	return a.fitsInProtobuf(data) || a.stored != nil && !a.fitsInProtobuf(a.stored.Data)
}

func (a *attempt) fitsInProtobuf(data []byte) bool {
	object, err := jsonx.DecodeObject(data)
	if err != nil {
		return false
	}
	message, err := a.view.Stored().Version.Codec.AppendProto(nil, object)
	return err == nil && len(message) <= maxStored
}

func deeper(value any, depth int) bool {
	if depth < 0 {
		return true
	}
	switch v := value.(type) {
	case map[string]any:
		for _, item := range v {
			if deeper(item, depth-1) {
				return true
			}
		}
	case []any:
		for _, item := range v {
			if deeper(item, depth-1) {
				return true
			}
		}
	}
	return false
}
