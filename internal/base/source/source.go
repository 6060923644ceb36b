// Package source gives a server the values that no request decides: the time, UIDs and generated names.
// Two servers with the same clock and seed give the same objects for the same order of requests.
package source

import (
	cryptorand "crypto/rand"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/google/uuid"
)

// A Source is the clock and the chance of one server. It is safe for concurrent use. Keys and tokens never come from it.
type Source struct {
	// Now gives the times that are written into objects.
	Now func() time.Time

	mu     sync.Mutex
	random *rand.ChaCha8 // guarded by mu
}

// New returns a Source whose random values follow from the seed.
func New(now func() time.Time, seed [32]byte) *Source {
	return &Source{Now: now, random: rand.NewChaCha8(seed)}
}

// System returns a Source with the system's clock and a seed that cannot be guessed.
func System() *Source {
	var seed [32]byte
	_, _ = cryptorand.Read(seed[:]) // it never fails
	return New(time.Now, seed)
}

// Timestamp returns a time as objects hold it.
func Timestamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// UID returns a new random UUID.
func (s *Source) UID() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return uuid.Must(uuid.NewRandomFromReader(s.random)).String() // reading it never fails
}

// Suffix returns the five characters that end a generated name. They are no vowels, so that they spell no word.
func (s *Source) Suffix() string {
	const alphabet = "bcdfghjklmnpqrstvwxz2456789"
	s.mu.Lock()
	defer s.mu.Unlock()
	var suffix [5]byte
	for i := range suffix {
		suffix[i] = alphabet[s.random.Uint64()%uint64(len(alphabet))]
	}
	return string(suffix[:])
}
