package record

import (
	"errors"

	"github.com/coracle-k8s/coracle/storage"
)

// RestoreMark returns the key of the object that marks a restore which writes one object
// at a time, from before its first write until after its last.
func RestoreMark() storage.Key {
	return storage.Key{Resource: "restores.coracle.internal", Name: "unfinished"}
}

// ErrUnfinishedRestore is the error for a state that has the [RestoreMark].
var ErrUnfinishedRestore = errors.New("a restore into this storage has not finished: restore the backup again")
