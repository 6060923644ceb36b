package record

import (
	"encoding/binary"
	"reflect"
	"testing"

	"github.com/coracle-k8s/coracle/storage"
)

func FuzzDecode(f *testing.F) {
	for _, value := range [][]byte{nil, []byte(`{}`)} {
		r := storage.Record{Key: storage.Key{Resource: "pods", Namespace: "a", Name: "b"}, Revision: 300, Value: value}
		if got, err := new(Decoder).Decode(Append(nil, r)); err != nil || !reflect.DeepEqual(got, r) {
			f.Errorf("%+v came back as %+v, %v", r, got, err)
		}
		f.Add(Append(nil, r)[checksumSize:])
	}
	f.Add([]byte{1, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 1})
	f.Fuzz(func(t *testing.T, body []byte) {
		var d Decoder
		data := append(binary.BigEndian.AppendUint32(nil, checksum(body)), body...)
		r, err := d.Decode(data)
		if err != nil {
			return
		}
		if again, err := d.Decode(Append(nil, r)); err != nil || !reflect.DeepEqual(again, r) {
			t.Errorf("%+v came back as %+v, %v", r, again, err)
		}
		data[len(data)-1]++
		if _, err := d.Decode(data); err == nil {
			t.Error("an altered record was read")
		}
	})
}

func TestBatch(t *testing.T) {
	records := []storage.Record{{Value: make([]byte, 10)}, {Value: make([]byte, 10)}, {Value: make([]byte, 10)}}
	for _, tc := range []struct{ count, size, want int }{{9, 99, 3}, {2, 99, 2}, {9, 20, 2}, {9, 1, 1}} {
		if batch, rest := Batch(records, tc.count, tc.size); len(batch) != tc.want || len(rest) != 3-tc.want {
			t.Errorf("Batch(%d, %d) took %d and left %d, want %d taken", tc.count, tc.size, len(batch), len(rest), tc.want)
		}
	}
}
