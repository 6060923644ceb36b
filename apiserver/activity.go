package apiserver

import "sync"

// An activity counts work in flight, and takes none once it is finishing.
type activity struct {
	mu        sync.RWMutex
	finishing bool // guarded by mu
	wg        sync.WaitGroup
}

// begin reports whether work may start. If so, end must follow.
func (a *activity) begin() bool {
	a.mu.RLock()
	defer a.mu.RUnlock()
	if !a.finishing {
		a.wg.Add(1)
	}
	return !a.finishing
}

func (a *activity) end() { a.wg.Done() }

// run starts a goroutine, unless it is too late.
func (a *activity) run(f func()) bool {
	if !a.begin() {
		return false
	}
	go func() {
		defer a.end()
		f()
	}()
	return true
}

func (a *activity) finish() {
	a.mu.Lock()
	a.finishing = true
	a.mu.Unlock()
	a.wg.Wait()
}
