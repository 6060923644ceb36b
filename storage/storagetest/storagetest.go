// Package storagetest checks that a storage.Backend keeps its contract.
package storagetest

import (
	"testing"

	"github.com/coracle-k8s/coracle/storage"
)

// A Subject is a kind of Backend to test.
type Subject struct {
	// New prepares empty storage for one test, and returns a function that opens
	// a Backend on it. The tests close what they open.
	New func(t *testing.T) (open func() (storage.Backend, error))

	// Durable says that the objects outlast Close. Otherwise a test opens one Backend only.
	Durable bool

	// Shared says that several Backends may be open on the same storage at once.
	Shared bool
}

// Run tests the contract, in one subtest for each rule.
func Run(t *testing.T, subject Subject) {
	for _, rule := range []struct {
		name    string
		applies bool
		test    func(*rig)
	}{
		{"empty storage has a revision", true, testEmpty},
		{"a write depends on its key's revision", true, testConditions},
		{"guards hold a write back", true, testGuards},
		{"a guard covers a resource", true, testResourceGuard},
		{"a guard covers a resource in one namespace", true, testNamespaceGuard},
		{"mutual guards hold each other back", true, testMutualGuard},
		{"keys and values are kept as they are", true, testOddKeys},
		{"the largest objects are kept", true, testLargeValues},
		{"one of the racing writers wins", true, testRace},
		{"two writes do not both pass a guard on the other", true, testWriteSkew},
		{"an ended context writes nothing", true, testCanceled},
		{"there is one follower", true, testFollowTwice},
		{"closing ends everything", true, testClose},
		{"objects and revisions outlast closing and compaction", subject.Durable, testReopen},
		{"backends on the same storage act as one", subject.Shared, testShared},
	} {
		if rule.applies {
			t.Run(rule.name, func(t *testing.T) { rule.test(&rig{t: t, durable: subject.Durable, opener: subject.New(t)}) })
		}
	}
}
