package storage

// A Cipher turns objects into the values that a Backend and a backup hold, and back. Package
// storage/encryption makes them. Its methods are safe for concurrent use, and do not block.
type Cipher interface {
	// Encrypt returns the value to store for an object. That is the object itself if it is not to be
	// encrypted. Any other value begins with "coracle:enc:", by which storage knows that it is encrypted.
	Encrypt(key Key, object []byte) ([]byte, error)

	// Decrypt returns the object that a stored value stands for, and fails if the value was altered or
	// belongs to another key. Stale means that Encrypt would protect it differently, as with a newer secret.
	Decrypt(key Key, value []byte) (object []byte, stale bool, err error)
}
