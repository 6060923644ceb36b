package record

import "github.com/coracle-k8s/coracle/storage"

// Batch splits off the first records that fit a count and a size in bytes, and at least one if there is any.
func Batch(records []storage.Record, count, size int) (batch, rest []storage.Record) {
	for i, r := range records {
		size -= len(r.Key.Resource) + len(r.Key.Namespace) + len(r.Key.Name) + len(r.Value)
		if i == count || i > 0 && size < 0 {
			return records[:i], records[i:]
		}
	}
	return records, nil
}
