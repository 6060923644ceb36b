package workload

import (
	"slices"
	"sync"
	"time"

	"github.com/coracle-k8s/coracle/internal/base/lru"
)

const (
	// A source may write eventBurst Events of one type about one object, and then one in each eventInterval.
	eventBurst    = 25
	eventInterval = 5 * time.Minute
	// Events that differ only in their messages are combined from the tenth message on, until there is a pause of combineWindow.
	distinctMessages = 9
	combineWindow    = 10 * time.Minute
	combinedPrefix   = "(combined from similar events): "

	// Each of a recorder's caches holds about recorderBytes. An entry weighs entryBytes, besides its messages.
	recorderBytes = 1 << 20
	entryBytes    = 256
)

// A subject is what the limit applies to.
type subject struct {
	component, host, uid string
	warning              bool
}

// A topic is the Events that may be combined.
type topic struct {
	subject
	reason string
}

// A repetition is the Events that are counted in one object.
type repetition struct {
	topic
	combined                   bool
	message, fieldPath, action string
	// revision is the object's. It sets apart only the Events that have an action.
	revision int64
}

// A series is one Event object. The recorder's mutex guards its name and its count.
type series struct {
	first time.Time
	name  string
	count int64
}

// An occurrence is what is to be written for an Event.
type occurrence struct {
	series  *series
	count   int64
	message string
}

type recentMessages struct {
	messages []string
	last     time.Time
}

// A recorder remembers a controller's recent Events. If it forgets one, a repeat makes a new object.
type recorder struct {
	mu sync.Mutex // guards all below
	// spent is the time by which a subject has its whole burst again.
	spent  *lru.Cache[subject, time.Time]
	recent *lru.Cache[topic, recentMessages]
	series *lru.Cache[repetition, *series]
	serial int64
}

func newRecorder() *recorder {
	return &recorder{
		spent:  lru.New[subject, time.Time](recorderBytes),
		recent: lru.New[topic, recentMessages](recorderBytes),
		series: lru.New[repetition, *series](recorderBytes),
	}
}

// observe counts an Event, and reports whether it is to be written. One that is not shows in the count of the next that is.
func (r *recorder) observe(s subject, revision int64, e Event, now time.Time) (occurrence, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	key, message := repetition{topic: topic{s, e.Reason}, message: e.Message, fieldPath: e.FieldPath}, e.Message
	if e.Action != "" {
		key.action, key.revision = e.Action, revision
	} else if r.combines(key.topic, e.Message, now) {
		key, message = repetition{topic: key.topic, combined: true}, combinedPrefix+message
	}
	counted := r.series.Add(key, &series{first: now}, entryBytes+len(key.message))
	counted.count++
	return occurrence{counted, counted.count, message}, r.allows(s, now)
}

// combines notes a message, and reports whether it is one too many to have an Event of its own.
func (r *recorder) combines(t topic, message string, now time.Time) bool {
	recent, _ := r.recent.Get(t)
	if now.Sub(recent.last) > combineWindow {
		recent.messages = nil
	}
	if !slices.Contains(recent.messages, message) {
		recent.messages = append(recent.messages, message)
	}
	tooMany := len(recent.messages) > distinctMessages
	if tooMany {
		recent.messages = slices.Delete(recent.messages, 0, 1)
	}
	weight := entryBytes
	for _, kept := range recent.messages {
		weight += len(kept)
	}
	r.recent.Set(t, recentMessages{recent.messages, now}, weight)
	return tooMany
}

// allows takes one Event from a subject's allowance, if there is one left.
func (r *recorder) allows(s subject, now time.Time) bool {
	spent, _ := r.spent.Get(s)
	if spent.Before(now) {
		spent = now
	}
	spent = spent.Add(eventInterval)
	if spent.Sub(now) > eventBurst*eventInterval {
		return false
	}
	r.spent.Set(s, spent, entryBytes)
	return true
}

// name returns the name of a series. If it has none yet, newName is called with a
// serial that is higher than any before, and no lower than the one that is given.
func (r *recorder) name(s *series, newName func(serial int64) string, serial int64) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if s.name == "" {
		r.serial = max(r.serial+1, serial)
		s.name = newName(r.serial)
	}
	return s.name
}
