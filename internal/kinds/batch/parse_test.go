package batch

import "testing"

func TestCountIndexes(t *testing.T) {
	for text, want := range map[string]int64{"": 0, "0": 1, "1,3-5,9": 5, "10": -1, "2,2": -1, "3-1": -1, "1-2-3": -1, "1,": -1, "-1": -1} {
		if got, err := countIndexes(text, 10); (err != nil) != (want < 0) || err == nil && got != want {
			t.Errorf("countIndexes(%q) = %d, %v; want %d (-1 is an error)", text, got, err, want)
		}
	}
}

func FuzzCountIndexes(f *testing.F) {
	f.Add("1,3-5,9")
	f.Add("0-9223372036854775807")
	f.Fuzz(func(t *testing.T, text string) {
		if n, _ := countIndexes(text, 100); n < 0 || n > 100 {
			t.Errorf("countIndexes(%q, 100) = %d", text, n)
		}
	})
}

func TestZoneWithoutSchedule(t *testing.T) {
	for _, schedule := range []string{"TZ=UTC", "CRON_TZ=", "TZ=UTC\t* * * * *"} {
		if parseSchedule(schedule) == nil {
			t.Errorf("parseSchedule(%q) found nothing wrong", schedule)
		}
	}
}
