package store

import "time"

// history is the logs, and the rules that bound them.
//
// Each resource has a log and a floor of its own, so a busy resource neither
// wakes the watchers of a quiet one nor costs it its history: when the bytes run
// out, the largest log is trimmed. The log of all resources shares its entries with
// them, and reaches back only as far as all of them do.
//
// Only a write trims the history. Nothing grows between writes, so no timer is needed.
type history struct {
	maxAge   time.Duration
	maxBytes int64

	all          log
	byResource   map[string]*log
	bytes        int64         // of the logs in byResource
	floor        int64         // of a resource that has no log yet
	restarts     int           // a cursor ends when this changes
	lastAgeCheck time.Duration // when old changes were last looked for
}

// Trimming works in steps of one slack-th of each bound, so that it need not look at every log on every write.
const slack = 32

// of returns the log of a resource, or that of all for the empty string.
func (h *history) of(resource string) *log {
	if resource == "" {
		return &h.all
	}
	l := h.byResource[resource]
	if l == nil {
		l = &log{floor: h.floor}
		h.byResource[resource] = l
	}
	return l
}

func (h *history) each(do func(*log)) {
	do(&h.all)
	for _, l := range h.byResource {
		do(l)
	}
}

func (h *history) add(c logged) {
	h.all.add(c)
	h.of(c.key().Resource).add(c)
	h.bytes += c.size()
}

// trim enforces the bounds. It spares the changes after the given revision,
// which no watcher has had a chance to see.
func (h *history) trim(now time.Duration, spare int64) {
	if now-h.lastAgeCheck > h.maxAge/slack {
		h.lastAgeCheck = now
		for _, l := range h.byResource {
			h.dropWhile(l, func(c logged) bool { return now-c.at > h.maxAge })
		}
	}
	for h.bytes > h.maxBytes {
		l := h.largest(spare)
		if l == nil {
			return
		}
		target := l.bytes - h.maxBytes/slack
		h.dropWhile(l, func(c logged) bool { return l.bytes >= target && c.Revision <= spare })
	}
}

// largest returns the largest log that has a change up to the revision, or nil.
func (h *history) largest(revision int64) (largest *log) {
	for _, l := range h.byResource {
		if len(l.changes) > 0 && l.changes[0].Revision <= revision && (largest == nil || l.bytes > largest.bytes) {
			largest = l
		}
	}
	return largest
}

// dropWhile trims the log of one resource, and with it that of all.
func (h *history) dropWhile(l *log, drop func(logged) bool) {
	h.bytes -= l.bytes
	l.dropWhile(drop)
	h.bytes += l.bytes
	h.all.dropWhile(func(c logged) bool { return c.Revision <= l.lost })
}

// expire forgets a resource's changes, or those of all, and puts the floor at the present revision.
func (h *history) expire(resource string, revision int64) {
	if resource != "" {
		l := h.of(resource)
		h.dropWhile(l, func(logged) bool { return true })
		l.floor = revision
		return
	}
	for resource := range h.byResource {
		h.expire(resource, revision)
	}
	h.floor, h.all.floor = revision, revision
}

// restart empties the history at a revision, after changes were missed. It ends every cursor.
func (h *history) restart(revision int64) {
	h.expire("", revision)
	h.restarts++
	h.each(func(l *log) {
		l.lost = 0 // the revision is lower than before if the Backend has gone back in time
		l.wake()
	})
}
