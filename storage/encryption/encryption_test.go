package encryption_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/storage"
	"github.com/coracle-k8s/coracle/storage/encryption"
)

func key(name string) encryption.Key {
	return encryption.Key{Name: name, Secret: []byte(strings.Repeat(name, 32))}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestOnlyTheSameValueUnderTheSameKeyIsDecrypted(t *testing.T) {
	cipher, random := must(encryption.New(key("a"))), rand.NewChaCha8([32]byte{})
	place := storage.Key{Resource: "secrets", Namespace: "shop", Name: "till"}
	for size := 1; size < 100; size += 7 {
		object := make([]byte, size)
		_, _ = random.Read(object) // it never fails
		value := must(cipher.Encrypt(place, object))
		if got, stale, err := cipher.Decrypt(place, value); !bytes.Equal(got, object) || stale || err != nil {
			t.Fatalf("%x came back as %x, %v, %v", object, got, stale, err)
		}
		if bytes.Equal(value, must(cipher.Encrypt(place, object))) {
			t.Fatal("equal objects have equal values")
		}
		refuse := func(what string, place storage.Key, value []byte) {
			if _, _, err := cipher.Decrypt(place, value); err == nil {
				t.Fatalf("a value was decrypted with %s", what)
			}
		}
		for i := range value {
			altered := bytes.Clone(value)
			altered[i] ^= 1
			refuse(fmt.Sprint("a change at byte ", i), place, altered)
			refuse(fmt.Sprint("an end at byte ", i), place, value[:i])
		}
		refuse("another resource", storage.Key{Resource: "configmaps", Namespace: "shop", Name: "till"}, value)
		refuse("another namespace", storage.Key{Resource: "secrets", Name: "shop/till"}, value)
		refuse("another name", storage.Key{Resource: "secrets", Namespace: "shop", Name: "safe"}, value)
	}
}

func TestAllButTheFirstKeyAreStale(t *testing.T) {
	keys := []encryption.Key{key("a"), {Name: "a", Secret: key("b").Secret}, key("c"), encryption.Plaintext()}
	for first := range keys {
		cipher := must(encryption.New(append([]encryption.Key{keys[first]}, keys...)...))
		for used := range keys {
			value := must(must(encryption.New(keys[used])).Encrypt(storage.Key{}, []byte("{}")))
			if got, stale, err := cipher.Decrypt(storage.Key{}, value); string(got) != "{}" || stale != (used != first) || err != nil {
				t.Errorf("written with key %d and read with %d first: %s, %v, %v", used, first, got, stale, err)
			}
		}
	}
}

func TestBadKeysAndLaterFormatsAreRefused(t *testing.T) {
	for want, keys := range map[string][]encryption.Key{
		"no key":       nil,
		"needs a name": {{}},
		`not "a:b"`:    {key("a:b")},
		"has 0 bytes":  {key("a"), {Name: "b"}},
	} {
		if _, err := encryption.New(keys...); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	_, _, err := must(encryption.New(key("a"), encryption.Plaintext())).Decrypt(storage.Key{}, []byte("coracle:enc:2:a:..."))
	if !strings.Contains(fmt.Sprint(err), "use a newer one") {
		t.Errorf("on a later format: %v", err)
	}
}
