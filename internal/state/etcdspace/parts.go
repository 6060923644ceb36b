package etcdspace

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/coracle-k8s/coracle/storage"
)

// An object that is too large for one request is stored in parts, and its own key holds a reference to them.
//
// A writer first stages each part in a request of its own, under a lease, so that the parts of a write
// that fails or is interrupted disappear. The transaction that puts the reference also takes the parts
// off the lease, which does not send them again, and deletes those of the object's earlier state.
// So at any revision of etcd, a reference and its parts are there together.

const (
	// maxWhole leaves room for a write's guards within etcd's default limit of 1.5 MiB for a request.
	maxWhole = 1400 << 10
	partSize = 1 << 20
	// stagingSeconds is how long staged parts outlive a writer that has died.
	stagingSeconds = 60

	// referencePrefix begins no JSON value. The ID of the parts and their total size follow it.
	referencePrefix = "parts:"
	referenceFormat = referencePrefix + "%x:%d"
)

// NeedsParts reports whether a value is too large for one request, in which its key appears twice.
func (h Header) NeedsParts(key storage.Key, value []byte) bool {
	return len(value)+2*len(h.Key(key)) > maxWhole
}

// partsOf returns the prefix of all parts of an object. It is that of no object, as no resource is empty.
func (h Header) partsOf(key storage.Key) string {
	return fmt.Sprintf("%s/%x/", h.objects, sha256.Sum256([]byte(key.Resource+"/"+key.Namespace+"/"+key.Name)))
}

// partsWithID returns the prefix of the parts of one state of an object.
func (h Header) partsWithID(key storage.Key, id clientv3.LeaseID) string {
	return fmt.Sprintf("%s%x/", h.partsOf(key), id)
}

// putParts sends a value in parts. It returns their keys, and the operation that puts the reference.
func (s *Space) putParts(ctx context.Context, h Header, key storage.Key, value []byte, lease clientv3.LeaseID) (keys []string, reference clientv3.Op, err error) {
	for part := range slices.Chunk(value, partSize) {
		name := fmt.Sprintf("%s%04d", h.partsWithID(key, lease), len(keys))
		ctx, cancel := context.WithTimeout(ctx, requestTimeout)
		_, err := s.Put(ctx, name, string(part), clientv3.WithLease(lease))
		cancel()
		if err != nil {
			return nil, clientv3.Op{}, err
		}
		keys = append(keys, name)
	}
	return keys, clientv3.OpPut(h.Key(key), fmt.Sprintf(referenceFormat, lease, len(value))), nil
}

// Operations returns what one transaction does to store a value that needs no parts, or to delete the key if it is nil.
func (h Header) Operations(key storage.Key, value []byte) []clientv3.Op {
	dropParts := clientv3.OpDelete(h.partsOf(key), clientv3.WithPrefix())
	if value == nil {
		return []clientv3.Op{clientv3.OpDelete(h.Key(key)), dropParts}
	}
	return []clientv3.Op{clientv3.OpPut(h.Key(key), string(value)), dropParts}
}

// Stage sends a value in parts, and returns what one transaction does to store it. The header must allow parts.
// The caller calls release after that transaction, whatever its outcome.
func (s *Space) Stage(ctx context.Context, h Header, key storage.Key, value []byte) (operations []clientv3.Op, release func(), err error) {
	lease, err := s.Grant(ctx, stagingSeconds)
	if err != nil {
		return nil, nil, err
	}
	release = func() { _, _ = s.Revoke(ctx, lease.ID) } // if this fails, the lease expires
	keys, reference, err := s.putParts(ctx, h, key, value, lease.ID)
	if err != nil {
		release()
		return nil, nil, err
	}
	operations = append(deleteAllBut(h.partsOf(key), h.partsWithID(key, lease.ID)), reference)
	for _, name := range keys {
		operations = append(operations, clientv3.OpPut(name, "", clientv3.WithIgnoreValue()))
	}
	return operations, release, nil
}

// deleteAllBut deletes the keys with a prefix, except those with a longer one.
func deleteAllBut(prefix, spared string) []clientv3.Op {
	return []clientv3.Op{
		clientv3.OpDelete(prefix, clientv3.WithRange(spared)),
		clientv3.OpDelete(clientv3.GetPrefixRangeEnd(spared), clientv3.WithRange(clientv3.GetPrefixRangeEnd(prefix))),
	}
}

// joinParts returns the object that a stored value stands for, given one of etcd's revisions at which the key held that value.
func (s *Space) joinParts(ctx context.Context, h Header, key storage.Key, stored []byte, revision int64) ([]byte, error) {
	if !bytes.HasPrefix(stored, []byte(referencePrefix)) {
		return stored, nil
	}
	var id clientv3.LeaseID
	var size int
	if _, err := fmt.Sscanf(string(stored), referenceFormat, &id, &size); err != nil {
		return nil, fmt.Errorf("key %q is damaged: %w", h.Key(key), err)
	}
	prefix := h.partsWithID(key, id)
	parts, err := s.page(ctx, prefix, clientv3.GetPrefixRangeEnd(prefix), revision)
	if err != nil {
		return nil, err
	}
	values := make([][]byte, len(parts.Kvs))
	for i, part := range parts.Kvs {
		values[i] = part.Value
	}
	value := slices.Concat(values...)
	if len(value) != size {
		return nil, fmt.Errorf("key %q is damaged: its parts have %d of %d bytes", h.Key(key), len(value), size)
	}
	return value, nil
}
