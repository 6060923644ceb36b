package etcdspace

import (
	"context"
	"strings"

	"go.etcd.io/etcd/api/v3/mvccpb"
	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/coracle-k8s/coracle/storage"
)

// pageSize is how many keys one request of a load asks for.
const pageSize = 500

// Load returns the objects as they were at one of etcd's revisions. It calls progress with the
// keys read and their total.
func (s *Space) Load(ctx context.Context, h Header, revision int64, progress func(done, total int)) (storage.State, error) {
	state := storage.State{Revision: revision + h.Offset}
	for from, done := h.objects, 0; ; {
		page, err := s.page(ctx, from, clientv3.GetPrefixRangeEnd(h.objects), revision)
		if err != nil {
			return storage.State{}, err
		}
		for _, pair := range page.Kvs {
			r, err := s.Record(ctx, h, pair, revision)
			if err != nil {
				return storage.State{}, err
			}
			if r.Value != nil {
				state.Objects = append(state.Objects, r)
			}
		}
		progress(done+len(page.Kvs), done+int(page.Count))
		if !page.More {
			return state, nil
		}
		from, done = string(page.Kvs[len(page.Kvs)-1].Key)+"\x00", done+len(page.Kvs)
	}
}

// Read returns an object as it was at one of etcd's revisions, or as it is if that is zero.
// If there is none, it returns the zero Record.
func (s *Space) Read(ctx context.Context, h Header, key storage.Key, revision int64) (storage.Record, error) {
	page, err := s.page(ctx, h.Key(key), "", revision)
	if err != nil || len(page.Kvs) == 0 {
		return storage.Record{}, err
	}
	if revision == 0 {
		revision = page.Header.Revision
	}
	return s.Record(ctx, h, page.Kvs[0], revision)
}

// Record converts a pair or a deletion that was seen at one of etcd's revisions.
// For a key that is not an object's, it returns the zero Record.
func (s *Space) Record(ctx context.Context, h Header, pair *mvccpb.KeyValue, revision int64) (_ storage.Record, err error) {
	rest, isOurs := strings.CutPrefix(string(pair.Key), h.objects)
	resource, rest, _ := strings.Cut(rest, "/")
	namespace, name, _ := strings.Cut(rest, "/")
	if !isOurs || resource == "" || name == "" {
		return storage.Record{}, nil
	}
	r := storage.Record{
		Key:      storage.Key{Resource: resource, Namespace: namespace, Name: name},
		Revision: pair.ModRevision + h.Offset,
	}
	if len(pair.Value) > 0 {
		r.Value, err = s.joinParts(ctx, h, r.Key, pair.Value, revision)
	}
	return r, err
}

func (s *Space) page(ctx context.Context, from, end string, revision int64) (*clientv3.GetResponse, error) {
	ctx, cancel := context.WithTimeout(ctx, 6*requestTimeout) // a page may hold hundreds of megabytes
	defer cancel()
	return s.Get(ctx, from, clientv3.WithRange(end), clientv3.WithRev(revision), clientv3.WithLimit(pageSize))
}
