// Package encryption encrypts objects at rest. Give the result of [New] to apiserver.Config.Encryption.
//
// An encrypted value, in format 1, is:
//
//	"coracle:enc:1:"
//	name        of the Key, and a colon
//	salt        16 random bytes
//	ciphertext  AES-256-GCM: a random nonce of 12 bytes, the encrypted object, and a tag of 16 bytes
//
// The AES key comes from the Key's secret and the salt by HKDF-SHA256. So each value has a key of its own, and a
// secret is good for any number of writes. The tag also covers all before the ciphertext, and the object's
// RESOURCE/NAMESPACE/NAME, so that a value cannot be passed off as another object.
package encryption

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/internal/state/record"
	"github.com/coracle-k8s/coracle/storage"
)

const (
	prefix    = record.EncryptedPrefix + "1:"
	saltSize  = 16
	minSecret = 16
)

// A Key encrypts objects.
type Key struct {
	// Name is stored with each object, and picks the key that decrypts it. It has no colon.
	Name string
	// Secret is random bytes: at least 16, and better 32. A password is not good enough.
	Secret []byte

	plaintext bool
}

// Plaintext stands among the keys for no encryption. After the others, it lets a server read the objects
// from before encryption was turned on. As the first, it turns encryption off.
func Plaintext() Key { return Key{plaintext: true} }

// New returns a Cipher that encrypts every object with the first key, and decrypts with any of them.
// It refuses an object that is not encrypted, unless [Plaintext] is among the keys.
func New(keys ...Key) (storage.Cipher, error) {
	if len(keys) == 0 {
		return nil, errors.New("encryption: no key was given")
	}
	ring := keyring(slices.Clone(keys))
	for i, key := range keys {
		switch {
		case key.plaintext:
		case key.Name == "" || strings.Contains(key.Name, ":"):
			return nil, fmt.Errorf("encryption: a key needs a name without a colon, not %q", key.Name)
		case len(key.Secret) < minSecret:
			return nil, fmt.Errorf("encryption: the secret of the key %q has %d bytes, and needs at least %d", key.Name, len(key.Secret), minSecret)
		}
		ring[i].Secret = bytes.Clone(key.Secret)
	}
	return ring, nil
}

type keyring []Key

func (ring keyring) Encrypt(key storage.Key, object []byte) ([]byte, error) {
	if ring[0].plaintext {
		return object, nil
	}
	salt := make([]byte, saltSize)
	_, _ = rand.Read(salt) // it never fails
	aead, err := ring[0].derive(salt)
	if err != nil {
		return nil, err
	}
	header := append([]byte(prefix+ring[0].Name+":"), salt...)
	value := append(make([]byte, 0, len(header)+len(object)+aead.Overhead()), header...)
	return aead.Seal(value, nil, object, covered(header, key)), nil
}

func (ring keyring) Decrypt(key storage.Key, value []byte) (object []byte, stale bool, err error) {
	if !record.Encrypted(value) {
		if !slices.ContainsFunc(ring, func(k Key) bool { return k.plaintext }) {
			return nil, false, errors.New("it is not encrypted: until a migration has rewritten it, " +
				"put the provider identity, or in Go encryption.Plaintext(), after the keys")
		}
		return value, !ring[0].plaintext, nil
	}
	rest, known := bytes.CutPrefix(value, []byte(prefix))
	if !known {
		return nil, false, errors.New("it is encrypted in a format that this version of Coracle does not read: use a newer one")
	}
	name, rest, _ := bytes.Cut(rest, []byte(":"))
	if len(rest) < saltSize {
		return nil, false, errors.New("it is truncated")
	}
	salt, ciphertext := rest[:saltSize], rest[saltSize:]
	header, named := value[:len(value)-len(ciphertext)], false
	for i, k := range ring {
		if k.plaintext || k.Name != string(name) {
			continue
		}
		aead, err := k.derive(salt)
		if err != nil {
			return nil, false, err
		}
		if object, err := aead.Open(nil, nil, ciphertext, covered(header, key)); err == nil {
			return object, i > 0, nil
		}
		named = true
	}
	if named {
		return nil, false, fmt.Errorf("the key %.100q does not decrypt it: the secret is wrong, or the object was altered", name)
	}
	return nil, false, fmt.Errorf("it is encrypted with the key %.100q, which is not among the keys", name)
}

// derive returns the cipher of the one value that has this salt.
func (k Key) derive(salt []byte) (cipher.AEAD, error) {
	derived, err := hkdf.Key(sha256.New, k.Secret, salt, prefix, 32)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(derived)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// covered returns what the tag vouches for besides the object.
func covered(header []byte, key storage.Key) []byte {
	return append(slices.Clip(header), key.Resource+"/"+key.Namespace+"/"+key.Name...)
}
