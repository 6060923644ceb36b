package etcdspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/coracle-k8s/coracle/internal/state/record"
	"github.com/coracle-k8s/coracle/storage"
)

// The size of one transaction of a restore, within etcd's default limits of 128 operations and 1.5 MiB.
const (
	batchCount = 100
	batchBytes = 1 << 20
)

// Restore makes the objects the only ones of the space, at revisions that no client has seen. Without
// overwrite it fails with fs.ErrExist if a server has used the space. Servers that are running load
// the new objects, and can commit nothing that they computed from the old.
func (s *Space) Restore(ctx context.Context, overwrite bool, from storage.State, progress func(done, total int)) error {
	old, revision, err := s.ReadHeader(ctx)
	if err != nil {
		return err
	}
	if old.Written != 0 && !overwrite {
		return fmt.Errorf("prefix %q holds data: %w", s.Prefix, fs.ErrExist)
	}
	offset := record.Fresh(max(from.Revision, revision+old.Offset))
	next := s.header(storedHeader{Format: formatFor(record.AnyEncrypted(from.Objects)), Offset: offset, Folder: offset}, 0)
	if err := s.fill(ctx, old, next, from.Objects, progress); err != nil {
		// If this fails too, no server reads the keys that are left, and the next restore removes them.
		_ = s.commit(context.WithoutCancel(ctx), old, clientv3.OpDelete(next.objects, clientv3.WithPrefix()))
		return err
	}
	return s.commit(ctx, old, append(deleteAllBut(s.allObjects(), next.objects), next.put())...)
}

func (s *Space) fill(ctx context.Context, old, next Header, objects []storage.Record, progress func(done, total int)) error {
	for rest := objects; len(rest) > 0; {
		var batch []storage.Record
		batch, rest = record.Batch(rest, batchCount, batchBytes)
		if err := s.putBatch(ctx, old, next, batch); err != nil {
			key := batch[0].Key
			return fmt.Errorf("at %q: %w", key.Resource+"/"+key.Namespace+"/"+key.Name, err)
		}
		progress(len(objects)-len(rest), len(objects))
	}
	return nil
}

func (s *Space) putBatch(ctx context.Context, old, next Header, batch []storage.Record) (err error) {
	puts := make([]clientv3.Op, len(batch))
	for i, r := range batch {
		if !next.NeedsParts(r.Key, r.Value) {
			puts[i] = clientv3.OpPut(next.Key(r.Key), string(r.Value))
			continue
		}
		if _, puts[i], err = s.putParts(ctx, next, r.Key, r.Value, clientv3.NoLease); err != nil {
			return err
		}
	}
	return s.commit(ctx, old, puts...)
}

func (s *Space) commit(ctx context.Context, h Header, operations ...clientv3.Op) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	answer, err := s.Txn(ctx).If(h.Unchanged()).Then(operations...).Commit()
	if err == nil && !answer.Succeeded {
		return errors.New("a server or another restore took the prefix meanwhile")
	}
	return err
}
