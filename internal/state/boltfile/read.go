package boltfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"go.etcd.io/bbolt"

	"github.com/coracle-k8s/coracle/internal/state/record"
	"github.com/coracle-k8s/coracle/storage"
)

// Contents is all that a file holds.
type Contents struct {
	Base    storage.State    // at the floor, in the order of revisions
	History []storage.Record // the changes since
}

// Revision is that of the latest change.
func (c Contents) Revision() int64 { return c.Base.Revision + int64(len(c.History)) }

// Latest returns the state after the history, in the order of revisions.
func (c Contents) Latest() storage.State {
	latest := map[storage.Key]storage.Record{}
	for _, r := range slices.Concat(c.Base.Objects, c.History) {
		latest[r.Key] = r
	}
	state := storage.State{Revision: c.Revision()}
	for _, r := range latest {
		if r.Value != nil {
			state.Objects = append(state.Objects, r)
		}
	}
	slices.SortFunc(state.Objects, func(a, b storage.Record) int { return cmp.Compare(a.Revision, b.Revision) })
	return state
}

func empty() Contents { return Contents{Base: storage.State{Revision: 1}} }

// damaged blames the file for an error, unless the system failed to read it.
func damaged(cause error) error {
	if pathError, ok := errors.AsType[*fs.PathError](cause); ok {
		return fmt.Errorf("the file cannot be read: %w", pathError.Err)
	}
	return fmt.Errorf("the file is damaged: %w", cause)
}

// read checks the whole file and returns what it holds. It uses bbolt only to read the meta page.
func (f *File) read(tx *bbolt.Tx) (Contents, error) {
	pages, buckets, err := f.readRoot(tx)
	if err != nil {
		return Contents{}, err
	}
	if len(buckets) == 0 {
		return empty(), nil
	}
	floor, err := readHeader(pages, buckets)
	if err != nil {
		return Contents{}, err
	}
	contents, err := readLog(pages, buckets[logBucket], floor)
	if err != nil {
		return Contents{}, damaged(err)
	}
	return contents, nil
}

// readRoot returns a reader of the file's pages, and the buckets by name.
func (f *File) readRoot(tx *bbolt.Tx) (*pageReader, map[string][]byte, error) {
	info, err := f.file.Stat()
	switch {
	case err != nil:
		return nil, nil, err
	case f.pageSize < 512 || tx.Size() < 0:
		return nil, nil, damaged(fmt.Errorf("it claims %d bytes in pages of %d", tx.Size(), f.pageSize))
	case info.Size() < tx.Size():
		return nil, nil, fmt.Errorf("the file is truncated: it has %d of %d bytes", info.Size(), tx.Size())
	}
	pages := &pageReader{file: f.file, pageSize: f.pageSize, seen: make([]bool, tx.Size()/int64(f.pageSize))}
	buckets := map[string][]byte{}
	if err := pages.tree(uint64(tx.Cursor().Bucket().Root()), 0, nil, nil, collect(buckets, true)); err != nil {
		return nil, nil, damaged(err)
	}
	return pages, buckets, nil
}

// collect copies pairs into a map. They must all be buckets, or none.
func collect(pairs map[string][]byte, buckets bool) visitor {
	return func(key, value []byte, isBucket bool) error {
		if isBucket != buckets {
			return fmt.Errorf("key %.40q has the wrong type", key)
		}
		pairs[string(key)] = bytes.Clone(value)
		return nil
	}
}

func readHeader(pages *pageReader, buckets map[string][]byte) (floor int64, err error) {
	if buckets[headerBucket] == nil {
		return 0, errors.New("the file is damaged, or is the bbolt database of another program")
	}
	header := map[string][]byte{}
	err = pages.bucket(buckets[headerBucket], collect(header, false))
	version, floor := parseNumber(header[formatKey]), parseNumber(header[floorKey])
	switch {
	case version > encryptedFormat:
		return 0, fmt.Errorf("the file has format %d, and this version of Coracle reads only formats up to %d: use a newer one", version, encryptedFormat)
	case err != nil:
		return 0, damaged(err)
	case version == 0 || floor == 0 || len(buckets) != 2:
		return 0, damaged(errors.New("its header is incomplete"))
	}
	return floor, nil
}

func readLog(pages *pageReader, bucket []byte, floor int64) (Contents, error) {
	c := Contents{Base: storage.State{Revision: floor}}
	var decoder record.Decoder
	err := pages.bucket(bucket, func(key, value []byte, isBucket bool) error {
		revision := parseNumber(key)
		r, err := decoder.Decode(value)
		switch {
		case err != nil:
			return fmt.Errorf("record %d: %w", revision, err)
		case isBucket || r.Revision != revision || revision <= floor && r.Value == nil:
			return fmt.Errorf("record %d is out of place", r.Revision)
		case revision <= floor:
			c.Base.Objects = append(c.Base.Objects, r)
		case revision != c.Revision()+1:
			return fmt.Errorf("record %d is missing", c.Revision()+1)
		default:
			c.History = append(c.History, r)
		}
		return nil
	})
	return c, err
}
