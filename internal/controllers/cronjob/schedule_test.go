package cronjob

import (
	"math/rand/v2"
	"testing"
	"time"
	_ "time/tzdata"
)

func TestTheSearchFindsWhatCountingDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, text := range []string{"* * * * *", "*/7 1-3 * * *", "30 2 * * *", "0,1 * * * 1-5", "@every 37m"} {
		schedule, err := parse(text)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range []string{"UTC", "America/New_York", "Asia/Kathmandu"} {
			zone, err := time.LoadLocation(name)
			if err != nil {
				t.Fatal(err)
			}
			for range 10 {
				since := time.Unix(1.7e9+random.Int64N(4e7), 0).In(zone)
				var want starts
				want.next = schedule.Next(since)
				missed := random.IntN(300)
				for range missed {
					want = starts{due: want.next, next: schedule.Next(want.next), tooMany: missed > manyMissed}
				}
				now := want.next.Add(-time.Duration(1 + random.Int64N(int64(time.Minute))))
				if got := startsSince(schedule, since, time.Time{}, now); !got.due.Equal(want.due) || !got.next.Equal(want.next) || got.tooMany != want.tooMany {
					t.Errorf("%q from %v to %v: got %v, want %v", text, since, now, got, want)
				}
			}
		}
	}
}
