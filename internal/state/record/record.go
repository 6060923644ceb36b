// Package record is the stored form of a storage.Record, in the database file and in backups:
//
//	checksum   4 bytes, big-endian: CRC-32C of the rest
//	revision   varint
//	resource   varint length, then the text
//	namespace  likewise
//	name       likewise
//	value      the rest; nothing for a deletion
package record

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"

	"github.com/coracle-k8s/coracle/storage"
)

const checksumSize = 4

func checksum(data []byte) uint32 { return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)) }

// Append appends the stored form of r.
func Append(dst []byte, r storage.Record) []byte {
	start := len(dst)
	dst = binary.AppendUvarint(append(dst, 0, 0, 0, 0), uint64(r.Revision))
	for _, text := range []string{r.Key.Resource, r.Key.Namespace, r.Key.Name} {
		dst = append(binary.AppendUvarint(dst, uint64(len(text))), text...)
	}
	dst = append(dst, r.Value...)
	binary.BigEndian.PutUint32(dst[start:], checksum(dst[start+checksumSize:]))
	return dst
}

// A Decoder reads records, which share their resources and namespaces. The zero value is ready.
type Decoder struct{ shared map[string]string }

// Decode returns a record that does not refer to data.
func (d *Decoder) Decode(data []byte) (storage.Record, error) {
	if len(data) < checksumSize || binary.BigEndian.Uint32(data) != checksum(data[checksumSize:]) {
		return storage.Record{}, errors.New("its checksum is wrong")
	}
	revision, n := binary.Uvarint(data[checksumSize:])
	if n <= 0 || revision == 0 || revision > math.MaxInt64 {
		return storage.Record{}, errors.New("it has no revision")
	}
	resource, rest := cut(data[checksumSize+n:])
	namespace, rest := cut(rest)
	name, rest := cut(rest)
	if len(resource) == 0 || len(name) == 0 {
		return storage.Record{}, errors.New("it has no key")
	}
	r := storage.Record{
		Key:      storage.Key{Resource: d.share(resource), Namespace: d.share(namespace), Name: string(name)},
		Revision: int64(revision),
	}
	if len(rest) > 0 {
		r.Value = bytes.Clone(rest)
	}
	return r, nil
}

// cut splits off a text that follows its length. It returns nothing at all if there is none.
func cut(data []byte) (text, rest []byte) {
	size, n := binary.Uvarint(data)
	if n <= 0 || size > uint64(len(data)-n) {
		return nil, nil
	}
	return data[n : n+int(size)], data[n+int(size):]
}

func (d *Decoder) share(text []byte) string {
	s, found := d.shared[string(text)]
	if !found {
		if d.shared == nil {
			d.shared = map[string]string{}
		}
		s = string(text)
		d.shared[s] = s
	}
	return s
}
