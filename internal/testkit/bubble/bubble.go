// Package bubble knows what testing/synctest does not tell: which bubble a goroutine is in, and what keeps a bubble's clock from moving.
package bubble

import (
	"runtime"
	"strings"
)

// marker stands before the bubble's number in the first line of a goroutine's stack.
const marker = "synctest bubble "

// ID returns the number of the bubble that the caller is in, or "".
func ID() string {
	var stack [256]byte
	return idOf(string(stack[:runtime.Stack(stack[:], false)]))
}

func idOf(stack string) string {
	header, _, _ := strings.Cut(stack, "\n")
	_, id, _ := strings.Cut(header, marker)
	return id[:len(id)-len(strings.TrimLeft(id, "0123456789"))]
}
