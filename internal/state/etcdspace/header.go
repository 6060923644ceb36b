package etcdspace

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/coracle-k8s/coracle/internal/state/ledger"
	"github.com/coracle-k8s/coracle/internal/state/record"
	"github.com/coracle-k8s/coracle/storage"
)

// The formats that this version reads. A new header has partsFormat, unless its objects need the newest.
const oldestFormat, partsFormat, newestFormat = 1, 2, 3

// ErrFormat means that the header is not one that this version can read.
var ErrFormat = errors.New("the data has an unknown format")

// A Header says where the objects are and how they are numbered.
type Header struct {
	Offset  int64
	Written int64 // etcd's revision of the header; zero if there is none

	format       int
	folder       int64
	key, objects string
	marks        string
}

type storedHeader struct {
	Format int   `json:"format"`
	Offset int64 `json:"offset"`
	Folder int64 `json:"folder"`
}

// HeaderKey is the key of the header.
func (s *Space) HeaderKey() string { return s.Prefix + "header" }

func (s *Space) allObjects() string { return s.Prefix + "objects/" }

func (s *Space) header(stored storedHeader, written int64) Header {
	return Header{
		Offset: stored.Offset, Written: written, format: stored.Format, folder: stored.Folder,
		key: s.HeaderKey(), objects: s.allObjects() + strconv.FormatInt(stored.Folder, 10) + "/", marks: s.Prefix + "marks/",
	}
}

// Allows reports whether the format has room for a value, which may be encrypted or need parts.
func (h Header) Allows(key storage.Key, value []byte) bool {
	return h.format >= formatFor(record.Encrypted(value)) || !record.Encrypted(value) && !h.NeedsParts(key, value)
}

// formatFor returns the format of a new header.
func formatFor(encrypted bool) int {
	if encrypted {
		return newestFormat
	}
	return partsFormat
}

// ReadHeader is a linearizable read, and returns etcd's present revision too.
func (s *Space) ReadHeader(ctx context.Context) (Header, int64, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	answer, err := s.Get(ctx, s.HeaderKey())
	if errors.Is(err, context.DeadlineExceeded) {
		err = s.explain(ctx, err)
	}
	if err != nil {
		return Header{}, 0, err
	}
	if len(answer.Kvs) == 0 {
		return s.header(storedHeader{}, 0), answer.Header.Revision, nil
	}
	var stored storedHeader
	if err := json.Unmarshal(answer.Kvs[0].Value, &stored); err != nil || stored.Format < oldestFormat || stored.Offset < 0 {
		return Header{}, 0, fmt.Errorf("%w: key %q was not written by Coracle", ErrFormat, s.HeaderKey())
	}
	if stored.Format > newestFormat {
		return Header{}, 0, fmt.Errorf("%w: it is %d, and this version of Coracle reads only formats up to %d", ErrFormat, stored.Format, newestFormat)
	}
	if stored.Format == oldestFormat {
		stored.Folder = stored.Offset
	}
	return s.header(stored, answer.Kvs[0].ModRevision), answer.Header.Revision, nil
}

// WriteHeader replaces a header, or the lack of one, with one that numbers the same objects from an offset,
// and allows parts and, if asked, encrypted values. It does nothing if another has replaced the header first.
func (s *Space) WriteHeader(ctx context.Context, old Header, offset int64, encrypted bool) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	next := s.header(storedHeader{Format: max(old.format, formatFor(encrypted)), Offset: offset, Folder: old.folder}, 0)
	_, err := s.Txn(ctx).If(old.Unchanged()).Then(next.put()).Commit()
	return err
}

func (h Header) put() clientv3.Op {
	return clientv3.OpPut(h.key, fmt.Sprintf(`{"format":%d,"offset":%d,"folder":%d}`, h.format, h.Offset, h.folder))
}

// Unchanged holds while the header is the one that was read.
func (h Header) Unchanged() clientv3.Cmp {
	return clientv3.Compare(clientv3.ModRevision(h.key), "=", h.Written)
}

// Key is where an object is.
func (h Header) Key(key storage.Key) string {
	return h.objects + key.Resource + "/" + key.Namespace + "/" + key.Name
}

func (h Header) markKey(scope storage.Key) string {
	return h.marks + strconv.FormatUint(uint64(ledger.Key(scope).Slot()), 10)
}

// Marks are the operations by which a write makes the mutual guards of later ones fail, with no scan of their range.
func (h Header) Marks(w storage.Write) (operations []clientv3.Op) {
	put := map[string]bool{} // etcd refuses a transaction that writes a key twice
	for _, scope := range w.MutualScopes() {
		if key := h.markKey(scope); !put[key] {
			put[key], operations = true, append(operations, clientv3.OpPut(key, ""))
		}
	}
	return operations
}

// Holds is the condition of a guard.
func (h Header) Holds(g storage.Guard) clientv3.Cmp {
	revision := g.Revision - h.Offset
	switch {
	case g.Key.Name == "" && g.Mutual:
		return clientv3.Compare(clientv3.ModRevision(h.markKey(g.Key)), "<", max(revision, 0)+1)
	case g.Key.Name == "":
		prefix := h.objects + g.Key.Resource + "/"
		if g.Key.Namespace != "" {
			prefix += g.Key.Namespace + "/"
		}
		return clientv3.Compare(clientv3.ModRevision(prefix), "<", max(revision, 0)+1).WithPrefix()
	case g.Revision == 0:
		revision = 0
	case revision <= 0: // it is from before a restore, and must match neither a present key nor an absent one
		revision = -1
	}
	return clientv3.Compare(clientv3.ModRevision(h.Key(g.Key)), "=", revision)
}
