package celenv

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

var durationTerms = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\d+)\s*([A-Za-zµ]+)`) })

// parseDuration reads the format duration: Go's, or else the sum of whatever looks like "3 days" or "1w".
func parseDuration(s string) (time.Duration, error) {
	if d, err := time.ParseDuration(s); err == nil {
		return d, nil
	}
	var total time.Duration
	found := false
	for _, term := range durationTerms().FindAllStringSubmatch(s, -1) {
		n, err := strconv.Atoi(term[1])
		if err != nil {
			return 0, err
		}
		if unit := durationUnit(strings.ToLower(term[2])); unit > 0 {
			total, found = total+time.Duration(n)*unit, true
		}
	}
	if !found {
		return 0, fmt.Errorf("unable to parse %s as duration", s)
	}
	return total, nil
}

func durationUnit(word string) time.Duration {
	starts := func(stem string) bool { return strings.HasPrefix(word, stem) }
	switch {
	case word == "ns", starts("nano"):
		return time.Nanosecond
	case word == "us", word == "µs", starts("micro"):
		return time.Microsecond
	case word == "ms", starts("milli"):
		return time.Millisecond
	case word == "s", starts("sec"):
		return time.Second
	case word == "m", starts("min"):
		return time.Minute
	case word == "h", word == "hr", starts("hour"):
		return time.Hour
	case word == "d", starts("day"):
		return 24 * time.Hour
	case word == "w", word == "wk", starts("week"):
		return 7 * 24 * time.Hour
	}
	return 0
}
