// Package stack spares a new goroutine the growth of its stack in the middle of a request, when all its frames must be moved.
package stack

import "runtime"

// GrowForRead makes the stack as large as a read needs.
//
//go:noinline
func GrowForRead() {
	var room [8 << 10]byte
	runtime.KeepAlive(&room)
}

// GrowForWrite makes the stack as large as a write needs.
//
//go:noinline
func GrowForWrite() {
	var room [20 << 10]byte
	runtime.KeepAlive(&room)
}
