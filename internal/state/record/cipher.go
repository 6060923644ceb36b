package record

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/coracle-k8s/coracle/storage"
)

// EncryptedPrefix begins every encrypted value, and no JSON.
const EncryptedPrefix = "coracle:enc:"

// Encrypted reports whether a stored value is encrypted.
func Encrypted(value []byte) bool { return bytes.HasPrefix(value, []byte(EncryptedPrefix)) }

// AnyEncrypted reports whether some records need a format that has encrypted values.
func AnyEncrypted(records []storage.Record) bool {
	return slices.ContainsFunc(records, func(r storage.Record) bool { return Encrypted(r.Value) })
}

// Name is how messages call an object, such as `secrets "default/token"`.
func Name(key storage.Key) string {
	if key.Namespace == "" {
		return fmt.Sprintf("%s %q", key.Resource, key.Name)
	}
	return fmt.Sprintf("%s %q", key.Resource, key.Namespace+"/"+key.Name)
}

// Encrypt returns the value to store for an object. The cipher may be nil, and so may the object of a deletion.
func Encrypt(cipher storage.Cipher, key storage.Key, object []byte) ([]byte, error) {
	if cipher == nil || object == nil {
		return object, nil
	}
	value, err := cipher.Encrypt(key, object)
	if err == nil && !Encrypted(value) && !bytes.Equal(value, object) {
		err = fmt.Errorf("the Cipher's result does not begin with %q", EncryptedPrefix)
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be encrypted: %w", Name(key), err)
	}
	return value, nil
}

// Decrypt returns a record's object, and whether the cipher, which may be nil, would store it differently.
// It refuses the [RestoreMark], so that nothing serves a state that has it.
func Decrypt(cipher storage.Cipher, r storage.Record) (object []byte, stale bool, err error) {
	switch {
	case r.Key == RestoreMark():
		return nil, false, ErrUnfinishedRestore
	case cipher != nil:
		object, stale, err = cipher.Decrypt(r.Key, r.Value)
	case Encrypted(r.Value):
		err = errors.New("it is encrypted, and no key was given")
	default:
		object = r.Value
	}
	if err != nil {
		return nil, false, fmt.Errorf("%s cannot be read: %w", Name(r.Key), err)
	}
	return object, stale, nil
}

// Reencrypt checks that a cipher reads every object, and encrypts the stale ones anew, in place.
// Without a cipher it leaves them as they are, encrypted or not.
func Reencrypt(cipher storage.Cipher, objects []storage.Record) error {
	if cipher == nil {
		return nil
	}
	for i, r := range objects {
		object, stale, err := Decrypt(cipher, r)
		if err == nil && stale {
			objects[i].Value, err = Encrypt(cipher, r.Key, object)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
