package formats

import (
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

func isDate(s string) bool {
	_, err := time.Parse(time.DateOnly, s)
	return err == nil
}

// isDateTime is looser than RFC 3339: any character may introduce the fraction,
// the zone has no range, and whatever follows a second T is overlooked.
func isDateTime(s string) bool {
	i := strings.IndexAny(s, "Tt")
	if i < 0 || !isDate(s[:i]) {
		return false
	}
	s = s[i+1:]
	if i := strings.IndexAny(s, "Tt"); i >= 0 {
		s = s[:i]
	}
	if len(s) < 9 || !fits(s[:8], "99:99:99") || s[:2] > "23" || s[3] > '5' || s[6] > '5' {
		return false
	}
	fraction, ok := cutZone(s[8:])
	if !ok || fraction == "" {
		return ok
	}
	point, size := utf8.DecodeRuneInString(fraction)
	return point != '\n' && len(fraction) > size && only(fraction[size:], digits)
}

func cutZone(s string) (before string, ok bool) {
	if last := s[len(s)-1]; last == 'Z' || last == 'z' {
		return s[:len(s)-1], true
	}
	i := max(len(s)-len("+99:99"), 0)
	return s[:i], fits(s[i:], "+99:99") || fits(s[i:], "-99:99")
}

// ParseDuration reads the format "duration": Go's own, or else any text with amounts
// such as "3 days" or "2w" in it, which are added up.
func ParseDuration(s string) (total time.Duration, ok bool) {
	if d, err := time.ParseDuration(s); err == nil {
		return d, true
	}
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZµ"
	for i := strings.IndexAny(s, digits); i >= 0; i = strings.IndexAny(s, digits) {
		var amount, word string
		amount, s = span(s[i:], digits)
		if word, s = span(strings.TrimLeft(s, spaces), letters); word == "" {
			continue
		}
		n, err := strconv.ParseInt(amount, 10, 64)
		if err != nil {
			return 0, false
		}
		if unit := unitOf(strings.ToLower(word)); unit != 0 {
			total, ok = total+time.Duration(n)*unit, true
		}
	}
	return total, ok
}

// span splits s after its leading characters from set.
func span(s, set string) (head, rest string) {
	rest = strings.TrimLeft(s, set)
	return s[:len(s)-len(rest)], rest
}

func unitOf(word string) time.Duration {
	switch {
	case word == "ns", strings.HasPrefix(word, "nano"):
		return time.Nanosecond
	case word == "us", word == "µs", strings.HasPrefix(word, "micro"):
		return time.Microsecond
	case word == "ms", strings.HasPrefix(word, "milli"):
		return time.Millisecond
	case word == "s", strings.HasPrefix(word, "sec"):
		return time.Second
	case word == "m", strings.HasPrefix(word, "min"):
		return time.Minute
	case word == "h", word == "hr", strings.HasPrefix(word, "hour"):
		return time.Hour
	case word == "d", strings.HasPrefix(word, "day"):
		return 24 * time.Hour
	case word == "w", word == "wk", strings.HasPrefix(word, "week"):
		return 7 * 24 * time.Hour
	}
	return 0
}
