package process

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"
)

// A log keeps this many lines, of at most this many bytes.
const keptLines, lineLimit = 15, 600

// A log is the last lines of all of a process's starts.
type log struct {
	mu    sync.Mutex // guards the fields below
	lines []string
	// latest is the last line without its time, which has come that many times in a row.
	latest string
	times  int
}

// logger returns one that is silent once a life has ended.
func (l *log) logger(life context.Context) *slog.Logger {
	return slog.New(slog.NewTextHandler(logWriter{l, life}, &slog.HandlerOptions{ReplaceAttr: func(groups []string, a slog.Attr) slog.Attr {
		if len(groups) == 0 && a.Key == slog.TimeKey && a.Value.Kind() == slog.KindTime {
			return slog.String(a.Key, a.Value.Time().UTC().Format(time.TimeOnly+".000"))
		}
		return a
	}}))
}

type logWriter struct {
	log  *log
	life context.Context
}

// Write takes one line, as slog gives it.
func (w logWriter) Write(line []byte) (int, error) {
	if w.life.Err() != nil {
		return len(line), nil
	}
	text := strings.TrimSpace(string(line))
	if len(text) > lineLimit { // the error is often last
		text = strings.ToValidUTF8(text[:lineLimit/3]+" ... "+text[len(text)-2*lineLimit/3:], "")
	}
	w.log.mu.Lock()
	defer w.log.mu.Unlock()
	if _, message, _ := strings.Cut(text, " "); message != w.log.latest {
		w.log.latest, w.log.times = message, 0
	}
	if w.log.times++; w.log.times > 1 {
		w.log.lines[len(w.log.lines)-1] = fmt.Sprintf("%s (%d times)", text, w.log.times)
		return len(line), nil
	}
	w.log.lines = append(w.log.lines, text)
	w.log.lines = slices.Delete(w.log.lines, 0, max(0, len(w.log.lines)-keptLines))
	return len(line), nil
}

func (l *log) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return strings.Join(l.lines, "\n")
}
