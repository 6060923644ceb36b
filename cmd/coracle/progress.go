package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/term"
)

// A meter shows on a terminal how far long work has come. Elsewhere, and for short work, it shows nothing.
type meter struct {
	terminal io.Writer // nil if there is none
	next     time.Time // of the next drawing
	shown    bool
}

const meterInterval = 200 * time.Millisecond

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func newMeter(w io.Writer) *meter {
	if !isTerminal(w) {
		return &meter{}
	}
	return &meter{terminal: w, next: time.Now().Add(meterInterval)}
}

// step returns the function to which one part of the work reports.
func (m *meter) step(verb string) func(done, total int) {
	return func(done, total int) {
		if m.terminal == nil || time.Now().Before(m.next) {
			return
		}
		m.next, m.shown = time.Now().Add(meterInterval), true
		_, _ = fmt.Fprintf(m.terminal, "\r%s %d of %d objects\x1b[K", verb, done, total) // only for show
	}
}

// clear makes room for the next line.
func (m *meter) clear() {
	if m.shown {
		m.shown = false
		_, _ = fmt.Fprint(m.terminal, "\r\x1b[K") // only for show
	}
}
