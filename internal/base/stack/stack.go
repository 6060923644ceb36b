// Package stack spares a new goroutine the growth of its stack in the middle of a request, when all its frames must be moved.
package stack

import "runtime"

// GrowForRead makes the stack as large as a read needs.
func GrowForRead() { reserve[[8 << 10]byte](false) }

// GrowForWrite makes the stack as large as a write needs.
func GrowForWrite() { reserve[[20 << 10]byte](false) }

// reserve has a frame with room for a Room. Its callers do not let it use that, which saves clearing it.
//
//go:noinline
func reserve[Room [8 << 10]byte | [20 << 10]byte](use bool) {
	if use {
		var room Room
		runtime.KeepAlive(&room)
	}
}
