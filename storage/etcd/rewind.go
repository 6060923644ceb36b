package etcd

import (
	"bytes"
	"context"
	"errors"

	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"

	"github.com/coracle-k8s/coracle/internal/state/etcdspace"
	"github.com/coracle-k8s/coracle/internal/state/record"
	"github.com/coracle-k8s/coracle/storage"
)

// etcd goes back in time when it loses its data or is restored from one of its snapshots. It then counts
// through revisions that clients hold for other changes. A replica that notices raises the header's
// offset, so that every replica loads the objects again under revisions that nobody has seen.

// prepareHeader returns the header under which to load, and etcd's revision. It writes a
// header first if there is none, or if etcd has gone back in time.
func (b *backend) prepareHeader(ctx context.Context) (etcdspace.Header, int64, error) {
	header, revision, err := b.space.ReadHeader(ctx)
	if err != nil {
		return header, 0, err
	}
	var offset int64
	var rewound bool
	if at := b.position.Load(); at != nil {
		offset = record.Fresh(at.revision + at.header.Offset)
		if rewound, err = b.rewound(ctx, at, header, revision); err != nil {
			return header, 0, err
		}
	}
	if header.Written != 0 && !rewound {
		return header, revision, nil
	}
	if err := b.space.WriteHeader(ctx, header, offset, false); err != nil {
		return header, 0, err
	}
	return b.space.ReadHeader(ctx)
}

// resumable reports whether a watch can go on from a position. If it never can, the epoch is abandoned.
func (b *backend) resumable(from *position) bool {
	header, revision, err := b.space.ReadHeader(from.valid)
	if err != nil {
		return false
	}
	rewound, err := b.rewound(from.valid, from, header, revision)
	if rewound || header != from.header {
		from.abandon()
		return false
	}
	return err == nil
}

// rewound reports whether etcd, which has the given header and revision, lacks changes that the Follower
// has. The revision alone does not tell, as other writers may have brought it past the position again.
func (b *backend) rewound(ctx context.Context, at *position, header etcdspace.Header, revision int64) (bool, error) {
	if revision+header.Offset < at.revision+at.header.Offset {
		return true, nil
	}
	if header.Offset != at.header.Offset || at.newest.Revision == 0 {
		return false, nil
	}
	stored, err := b.space.Read(ctx, header, at.newest.Key, at.newest.Revision-header.Offset)
	switch {
	case errors.Is(err, rpctypes.ErrCompacted):
		return false, nil
	case err != nil:
		return false, err
	}
	return stored.Revision != at.newest.Revision || !bytes.Equal(stored.Value, at.newest.Value), nil
}

// newestOf returns the object that was written last, of one that is known and of some records.
func newestOf(newest storage.Record, records []storage.Record) storage.Record {
	for _, r := range records {
		if r.Value != nil && r.Revision > newest.Revision {
			newest = r
		}
	}
	return newest
}
