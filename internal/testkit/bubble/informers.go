package bubble

import (
	"time"
	_ "unsafe" // for go:linkname

	_ "k8s.io/client-go/tools/cache" // its variables are initialized before this package's
)

// In client-go 0.34, an informer without a resync period waits on a channel that was made outside any bubble, and so
// stops the bubble's clock. Nothing is ever sent on that channel, so a nil one does the same for the informer, and lets the
// clock go on. It is replaced before any informer runs. In a version that lacks the variable, this one is left unused.
//
//go:linkname neverExitWatch k8s.io/client-go/tools/cache.neverExitWatch
var neverExitWatch <-chan time.Time

var _ = func() bool {
	neverExitWatch = nil
	return true
}()
