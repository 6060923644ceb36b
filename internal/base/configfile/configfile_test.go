package configfile

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"k8s.io/client-go/util/keyutil"

	"github.com/coracle-k8s/coracle/internal/base/pki"
)

func TestKeyPairAsWindowsSavesIt(t *testing.T) {
	want, err := pki.SelfSigned()
	if err != nil {
		t.Fatal(err)
	}
	key, err := keyutil.MarshalPrivateKeyToPEM(want.PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	key, err = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(key)
	if err != nil {
		t.Fatal(err)
	}
	certificateFile, keyFile := filepath.Join(t.TempDir(), "tls.crt"), filepath.Join(t.TempDir(), "tls.key")
	for path, data := range map[string][]byte{certificateFile: append([]byte("\ufeff"), pki.CertificatePEM(want)...), keyFile: key} {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := ReadKeyPair(certificateFile, keyFile); err != nil || !bytes.Equal(got.Certificate[0], want.Certificate[0]) {
		t.Errorf("ReadKeyPair gives another certificate, or %v", err)
	}
}
