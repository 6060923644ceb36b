package backup

import (
	"bytes"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/storage"
)

func quiet(int, int) {}

// format1 is what testdata/format1.backup holds. The file is never to be changed.
func format1(t testing.TB) ([]byte, storage.State) {
	data, err := os.ReadFile("testdata/format1.backup")
	if err != nil {
		t.Fatal(err)
	}
	return data, storage.State{Revision: 300, Objects: []storage.Record{
		{
			Key: storage.Key{Resource: "configmaps", Namespace: "team", Name: "settings"}, Revision: 299,
			Value: []byte(`{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"settings","namespace":"team"},"data":{"drink":"café"}}`),
		},
		{
			Key: storage.Key{Resource: "namespaces", Name: "team"}, Revision: 2,
			Value: []byte(`{"apiVersion":"v1","kind":"Namespace","metadata":{"name":"team"},"status":{"phase":"Active"}}`),
		},
	}}
}

func TestFormat1OpensWhole(t *testing.T) {
	data, want := format1(t)
	if got, err := Read(bytes.NewReader(data), quiet); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("Read = %+v, %v; want %+v", got, err, want)
	}
	var written bytes.Buffer
	if err := Write(&written, want, quiet); err != nil || !bytes.Equal(written.Bytes(), data) {
		t.Errorf("Write = %q, %v; want %q", &written, err, data)
	}
}

func TestEveryCutAndEveryFlippedBitIsRefused(t *testing.T) {
	data, _ := format1(t)
	for i := range data {
		if _, err := Read(bytes.NewReader(data[:i]), quiet); err == nil || i > len(magic) && !strings.Contains(err.Error(), "truncated") {
			t.Errorf("cut at %d: %v", i, err)
		}
		for bit := range 8 {
			altered := bytes.Clone(data)
			altered[i] ^= 1 << bit
			if _, err := Read(bytes.NewReader(altered), quiet); err == nil {
				t.Errorf("bit %d of byte %d was flipped unnoticed", bit, i)
			}
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	data, _ := format1(t)
	for in, want := range map[string]string{
		"":                           "is empty",
		"apiVersion: v1\n":           "not a backup",
		strings.Repeat("x", 100_000): "not a backup",
		"\x1f\x8b\x08":               "gunzip",
		"coracle backup 3\n":         "has format 3",
		string(data) + "\n":          "follows its end",
	} {
		if _, err := Read(strings.NewReader(in), quiet); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Read(%.20q) = %v, want %q", in, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	data, _ := format1(f)
	f.Add(data)
	f.Add([]byte(magic + "1\n\x00\x00\x00\x00\x00\x00\x00\x01\x7f\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, data []byte) {
		state, err := Read(bytes.NewReader(data), quiet)
		if err != nil {
			return
		}
		var written bytes.Buffer
		if err := Write(&written, state, quiet); err != nil {
			t.Fatal(err)
		}
		if again, err := Read(&written, quiet); err != nil || !reflect.DeepEqual(again, state) {
			t.Errorf("%+v came back as %+v, %v", state, again, err)
		}
	})
}
