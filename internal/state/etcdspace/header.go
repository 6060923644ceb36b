package etcdspace

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"go.etcd.io/etcd/api/v3/mvccpb"
	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/coracle-k8s/coracle/storage"
)

const format = 1

// ErrFormat means that the header is not one that this version can read.
var ErrFormat = errors.New("the data has an unknown format")

// A Header says where the objects are and how they are numbered.
type Header struct {
	Offset  int64
	Written int64 // etcd's revision of the header; zero if there is none

	key, objects string
}

type storedHeader struct {
	Format int   `json:"format"`
	Offset int64 `json:"offset"`
}

// HeaderKey is the key of the header.
func (s *Space) HeaderKey() string { return s.Prefix + "header" }

func (s *Space) allObjects() string { return s.Prefix + "objects/" }

func (s *Space) header(offset, written int64) Header {
	return Header{offset, written, s.HeaderKey(), s.allObjects() + strconv.FormatInt(offset, 10) + "/"}
}

// ReadHeader is a linearizable read, and returns etcd's present revision too.
func (s *Space) ReadHeader(ctx context.Context) (Header, int64, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	answer, err := s.Get(ctx, s.HeaderKey())
	if err != nil {
		return Header{}, 0, s.explain(ctx, err)
	}
	if len(answer.Kvs) == 0 {
		return s.header(0, 0), answer.Header.Revision, nil
	}
	var stored storedHeader
	if err := json.Unmarshal(answer.Kvs[0].Value, &stored); err != nil || stored.Format < format || stored.Offset < 0 {
		return Header{}, 0, fmt.Errorf("%w: key %q was not written by Coracle", ErrFormat, s.HeaderKey())
	}
	if stored.Format > format {
		return Header{}, 0, fmt.Errorf("%w: it is %d, and this version of Coracle reads only format %d", ErrFormat, stored.Format, format)
	}
	return s.header(stored.Offset, answer.Kvs[0].ModRevision), answer.Header.Revision, nil
}

// Create writes a header, unless there is one.
func (s *Space) Create(ctx context.Context, offset int64) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	h := s.header(offset, 0)
	_, err := s.Txn(ctx).If(h.Unchanged()).Then(h.put()).Commit()
	return err
}

func (h Header) put() clientv3.Op {
	return clientv3.OpPut(h.key, fmt.Sprintf(`{"format":%d,"offset":%d}`, format, h.Offset))
}

// Unchanged holds while the header is the one that was read.
func (h Header) Unchanged() clientv3.Cmp {
	return clientv3.Compare(clientv3.ModRevision(h.key), "=", h.Written)
}

// Key is where an object is.
func (h Header) Key(key storage.Key) string {
	return h.objects + key.Resource + "/" + key.Namespace + "/" + key.Name
}

// Holds is the condition of a guard.
func (h Header) Holds(g storage.Guard) clientv3.Cmp {
	revision := g.Revision - h.Offset
	switch {
	case g.Key.Name == "":
		prefix := h.objects + g.Key.Resource + "/"
		if g.Key.Namespace != "" {
			prefix += g.Key.Namespace + "/"
		}
		return clientv3.Compare(clientv3.ModRevision(prefix), "<", max(revision, 0)+1).WithPrefix()
	case g.Revision == 0:
		revision = 0
	case revision <= 0: // from before a restore, and must not pass for absent
		revision = -1
	}
	return clientv3.Compare(clientv3.ModRevision(h.Key(g.Key)), "=", revision)
}

// Record converts a pair or a deletion, unless its key is not an object's.
func (h Header) Record(pair *mvccpb.KeyValue) (storage.Record, bool) {
	rest, isOurs := strings.CutPrefix(string(pair.Key), h.objects)
	resource, rest, _ := strings.Cut(rest, "/")
	namespace, name, _ := strings.Cut(rest, "/")
	r := storage.Record{
		Key:      storage.Key{Resource: resource, Namespace: namespace, Name: name},
		Revision: pair.ModRevision + h.Offset,
	}
	if len(pair.Value) > 0 {
		r.Value = pair.Value
	}
	return r, isOurs && resource != "" && name != ""
}
