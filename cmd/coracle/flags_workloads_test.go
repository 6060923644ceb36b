package main

import "testing"

func TestParsePortRange(t *testing.T) {
	for text, want := range map[string][2]uint16{
		"30000-32767": {30000, 32767}, "100+5": {100, 105}, "80": {80, 80},
		"": {}, "0-5": {}, "9-8": {}, "1-65536": {}, "65535+1": {}, "1-2-3": {}, "a": {},
	} {
		if first, last, ok := parsePortRange(text); ok != (want[0] != 0) || ok && [2]uint16{first, last} != want {
			t.Errorf("parsePortRange(%q) = %d, %d, %v; want %v", text, first, last, ok, want)
		}
	}
}
