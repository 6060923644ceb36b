package record

import "time"

// Fresh returns a revision from which to number restored objects, given the latest one known.
//
// Clients may hold revisions that were handed out after the backup was taken, or
// after an earlier restore of it. These must all be too old, or a watch would
// resume in another history. The clock in microseconds is ahead of them, as no
// server commits a million writes a second; the margin covers a clock that is
// behind. The result is exact as a float64 until the year 2255.
func Fresh(latest int64) int64 {
	const margin = 1_000_000_000
	return max(latest+margin, time.Now().UnixMicro())
}
