package boltfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"go.etcd.io/bbolt"

	"github.com/coracle-k8s/coracle/storage"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func quiet(int, int) {}

// sample writes a file with a branch page, overflow pages, a floor and history, in one transaction.
func sample(t testing.TB) (path string, data []byte, contents Contents) {
	path = filepath.Join(t.TempDir(), "state.db")
	edit := Edit{Floor: 6}
	for i := range 16 {
		r := storage.Record{Key: storage.Key{Resource: "widgets", Name: strconv.Itoa(i % 9)}, Revision: int64(i + 2)}
		if i != 15 {
			r.Value = fmt.Appendf(nil, `{"spec":%q}`, strings.Repeat("x", i*i*40))
		}
		edit.Append = append(edit.Append, r)
	}
	data = change(t, path, func(tx *bbolt.Tx) error {
		_, err := edit.Stage(tx, nil)
		return err
	})
	return path, data, Contents{storage.State{Revision: 6, Objects: edit.Append[:5]}, edit.Append[5:]}
}

// change makes a transaction, and returns the bytes in use.
func change(t testing.TB, path string, do func(*bbolt.Tx) error) []byte {
	f, err := open(path, false)
	must(t, err)
	must(t, f.Update(do))
	var size int64
	must(t, f.View(func(tx *bbolt.Tx) error { size = tx.Size(); return nil }))
	must(t, f.Close())
	data, err := os.ReadFile(path)
	must(t, err)
	return data[:size]
}

// tryOpen opens a file of the given bytes, and checks that it is left untouched.
func tryOpen(t testing.TB, path string, data []byte) (Contents, error) {
	must(t, os.WriteFile(path, data, 0o600))
	f, contents, err := Open(path)
	if err == nil {
		must(t, f.Close())
	}
	if after, _ := os.ReadFile(path); len(data) > 0 && !bytes.Equal(after, data) {
		t.Errorf("Open (%v) changed the file", err)
	}
	return contents, err
}

func TestOpenRefuses(t *testing.T) {
	edited := func(do func(tx *bbolt.Tx) error) []byte {
		path, _, _ := sample(t)
		return change(t, path, do)
	}
	path, good, _ := sample(t)
	for _, tc := range []struct {
		name string
		data []byte
		want string
	}{
		{"a line of text", []byte("hello\n"), "not a database"},
		{"a long text", bytes.Repeat([]byte("hello\n"), 9000), "not a database"},
		{"one page", good[:pageSize], "truncated"},
		{"the meta pages alone", good[:2*pageSize], "truncated"},
		{"all but a byte", good[:len(good)-1], "truncated"},
		{"zeroed pages", append(bytes.Clone(good[:2*pageSize]), make([]byte, len(good))...), "damaged"},
		{"an altered value", bytes.Replace(good, []byte("xxx"), []byte("xyx"), 1), "record 3: its checksum is wrong"},
		{"a newer format", edited(func(tx *bbolt.Tx) error {
			return tx.Bucket([]byte(headerBucket)).Put([]byte(formatKey), number(3))
		}), "has format 3"},
		{"a gap in the history", edited(func(tx *bbolt.Tx) error {
			return tx.Bucket([]byte(logBucket)).Delete(number(9))
		}), "record 9 is missing"},
		{"another program's buckets", edited(func(tx *bbolt.Tx) error { return tx.DeleteBucket([]byte(headerBucket)) }), "another program"},
	} {
		if _, err := tryOpen(t, path, tc.data); err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%s: Open = %v, want %q", tc.name, err, tc.want)
		}
	}
	if _, _, err := Open(t.TempDir()); err == nil || !strings.Contains(err.Error(), "not a regular file") {
		t.Errorf("a folder: Open = %v", err)
	}
}

// The bytes that steer a reader are the first of each page.
func TestDamageNeverPanicsOrAltersRecords(t *testing.T) {
	path, good, want := sample(t)
	random, refused := rand.New(rand.NewPCG(1, 2)), 0
	written := map[int64]storage.Record{}
	for _, r := range append(want.Base.Objects, want.History...) {
		written[r.Revision] = r
	}
	for range 300 {
		data, at := bytes.Clone(good), random.IntN(len(good)/pageSize)*pageSize+random.IntN(96)
		data[at] ^= 1 << random.IntN(8)
		got, err := tryOpen(t, path, data)
		if err != nil {
			refused++
		}
		for _, r := range append(got.Base.Objects, got.History...) {
			if !reflect.DeepEqual(r, written[r.Revision]) {
				t.Fatalf("a flipped bit at %d altered record %d", at, r.Revision)
			}
		}
		if err == nil && at >= 2*pageSize && !reflect.DeepEqual(got, want) {
			t.Errorf("a flipped bit at %d lost records unnoticed", at)
		}
	}
	if refused == 0 {
		t.Error("no damage was noticed")
	}
}

func FuzzOpen(f *testing.F) {
	path, good, _ := sample(f)
	f.Add(uint32(4*pageSize+8), []byte{1, 0, 0xff, 0xff})
	f.Add(uint32(len(good)-pageSize+12), []byte{0xff, 0xff, 0xff, 0xff})
	f.Fuzz(func(t *testing.T, at uint32, patch []byte) {
		data := bytes.Clone(good)
		copy(data[int(at%uint32(len(data))):], patch)
		if contents, err := tryOpen(t, path, data); err == nil && contents.Revision() < 1 {
			t.Errorf("opened at revision %d", contents.Revision())
		}
	})
}

func TestCompactKeepsRevisions(t *testing.T) {
	path, data, before := sample(t)
	must(t, Compact(t.Context(), path, nil, quiet))
	after, err := Read(path)
	must(t, err)
	if want := (Contents{Base: before.Latest()}); !reflect.DeepEqual(after, want) || len(want.Base.Objects) != 8 {
		t.Errorf("compacted to %d objects at %d, want 8 at %d", len(after.Base.Objects), after.Revision(), before.Revision())
	}
	if info, err := os.Stat(path); err != nil || info.Size() >= int64(len(data)) {
		t.Errorf("Stat = %v, %v; want less than %d bytes", info, err, len(data))
	}
}

func TestRestore(t *testing.T) {
	path, _, contents := sample(t)
	state := contents.Latest()
	if err := Restore(t.Context(), path, false, state, quiet); !errors.Is(err, fs.ErrExist) {
		t.Errorf("over a file: %v", err)
	}
	must(t, os.WriteFile(path, []byte("damaged"), 0o600))
	for latest, round := state.Revision+1e6, 0; round < 2; round++ {
		must(t, Restore(t.Context(), path, true, state, quiet))
		got, err := Read(path)
		must(t, err)
		if len(got.Base.Objects) != len(state.Objects) || len(got.History) != 0 {
			t.Fatalf("restored %d objects and %d changes", len(got.Base.Objects), len(got.History))
		}
		for i, r := range got.Base.Objects {
			if want := state.Objects[i]; r.Key != want.Key || !bytes.Equal(r.Value, want.Value) || r.Revision <= latest {
				t.Errorf("restored %v at %d, want %v after %d", r.Key, r.Revision, want.Key, latest)
			}
		}
		latest = got.Revision()
	}
	if files, _ := os.ReadDir(filepath.Dir(path)); len(files) != 1 {
		t.Errorf("files left: %v", files)
	}
}

func TestBrokenMetaPageIsRefusedUntilCompacted(t *testing.T) {
	for page := range 2 {
		path, _, contents := sample(t)
		data := change(t, path, func(*bbolt.Tx) error { return nil })
		data[page*pageSize+40] ^= 1
		if _, err := tryOpen(t, path, data); err == nil || !strings.Contains(err.Error(), "coracle compact") {
			t.Errorf("page %d: Open = %v", page, err)
		}
		must(t, Compact(t.Context(), path, nil, quiet))
		got, err := Read(path)
		must(t, err)
		if !reflect.DeepEqual(got.Base.Objects, contents.Latest().Objects) || got.Revision() < contents.Revision()+1e6 {
			t.Errorf("page %d: compacted to %d objects at %d", page, len(got.Base.Objects), got.Revision())
		}
	}
}
