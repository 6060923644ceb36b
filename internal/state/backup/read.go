package backup

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/coracle-k8s/coracle/internal/state/record"
	"github.com/coracle-k8s/coracle/storage"
)

// maxRevision leaves room to count on from a restored revision.
const maxRevision = 1 << 62

// Read returns a backup's state once all of it has been read and found whole. It calls progress
// with the objects read and their total.
func Read(r io.Reader, progress func(done, total int)) (storage.State, error) {
	in, sum := bufio.NewReaderSize(r, 64<<10), sha256.New()
	line, err := in.ReadSlice('\n')
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrBufferFull) {
		return storage.State{}, err
	}
	if err := checkFormat(string(line)); err != nil {
		return storage.State{}, err
	}
	sum.Write(line)
	state, err := readState(io.TeeReader(in, sum), progress)
	if err == nil {
		err = checkEnd(in, sum.Sum(nil))
	}
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return storage.State{}, errors.New("the backup is truncated")
	case err != nil:
		return storage.State{}, err
	}
	return state, nil
}

// ReadForRestore is Read that puts the objects in the order of a restore. A cipher, if there
// is one, must read them all, and encrypts the stale ones anew.
func ReadForRestore(r io.Reader, cipher storage.Cipher, progress func(done, total int)) (storage.State, error) {
	state, err := Read(r, progress)
	if err != nil {
		return state, err
	}
	record.SortByAge(state.Objects)
	return state, record.Reencrypt(cipher, state.Objects)
}

func checkFormat(line string) error {
	version, isBackup := strings.CutPrefix(strings.TrimSuffix(line, "\n"), magic)
	number, err := strconv.ParseUint(version, 10, 16)
	switch {
	case line == "":
		return errors.New("the backup is empty")
	case strings.HasPrefix(line, "\x1f\x8b"):
		return errors.New("it is compressed: unpack it with gunzip first")
	case !isBackup || err != nil:
		return errors.New("it is not a backup made by coracle backup")
	case version != plainFormat && version != encryptedFormat:
		return fmt.Errorf("the backup has format %d, and this version of Coracle reads only formats up to %s", number, encryptedFormat)
	}
	return nil
}

func damaged(format string, args ...any) error {
	return fmt.Errorf("the backup is damaged: "+format, args...)
}

func readState(in io.Reader, progress func(done, total int)) (storage.State, error) {
	var header struct{ Revision, Count int64 }
	if err := binary.Read(in, binary.BigEndian, &header); err != nil {
		return storage.State{}, err
	}
	if header.Revision <= 0 || header.Revision > maxRevision || header.Count < 0 {
		return storage.State{}, damaged("it claims %d objects at revision %d", header.Count, header.Revision)
	}
	state := storage.State{Revision: header.Revision}
	seen := map[storage.Key]bool{}
	var decoder record.Decoder
	var buffer bytes.Buffer
	for n := int64(1); n <= header.Count; n++ {
		if err := readSized(in, &buffer); err != nil {
			return storage.State{}, err
		}
		r, err := decoder.Decode(buffer.Bytes())
		switch {
		case err != nil:
			return storage.State{}, damaged("object %d: %w", n, err)
		case r.Value == nil || r.Revision > state.Revision || seen[r.Key] || strings.Contains(r.Key.Resource+r.Key.Namespace, "/"):
			return storage.State{}, damaged("object %d is out of place", n)
		}
		seen[r.Key], state.Objects = true, append(state.Objects, r)
		progress(int(n), int(header.Count))
	}
	return state, nil
}

// readSized grows the buffer as the bytes arrive, so that a wrong length allocates nothing.
func readSized(in io.Reader, buffer *bytes.Buffer) error {
	var size uint32
	if err := binary.Read(in, binary.BigEndian, &size); err != nil {
		return err
	}
	buffer.Reset()
	_, err := io.CopyN(buffer, in, int64(size))
	return err
}

func checkEnd(in io.Reader, sum []byte) error {
	end, err := io.ReadAll(io.LimitReader(in, sha256.Size+1))
	switch {
	case err != nil:
		return err
	case len(end) < sha256.Size:
		return io.ErrUnexpectedEOF
	case !bytes.HasPrefix(end, sum):
		return damaged("its checksum is wrong")
	case len(end) > sha256.Size:
		return damaged("something follows its end")
	}
	return nil
}
