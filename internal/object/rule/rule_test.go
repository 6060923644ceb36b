package rule

import (
	"net/netip"
	"testing"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

func parse(t *testing.T, text string) map[string]any {
	t.Helper()
	object, err := jsonx.DecodeObject([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return object
}

func TestErrorsCarryTheirPath(t *testing.T) {
	var report Report
	root := Root(parse(t, `{"a":{"list":[{"n":-1}],"map":{"k":"x"}}}`), &report)
	root.At("a", "list").Item(0).NonNegative("n", "absent")
	root.At("a", "map").Entry("k").OneOf("y")
	root.At("b", "c").Need()
	const want = `[a.list[0].n: Invalid value: -1: must be greater than or equal to 0, a.map[k]: Unsupported value: "x": supported values: "y", b.c: Required value]`
	if got := report.Errors.ToAggregate().Error(); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAFullReportEndsTheWork(t *testing.T) {
	report := Report{Limit: 2}
	list, visited := Root(parse(t, `{"list":[{},{},{},{}]}`), &report).At("list"), 0
	for item := range list.Items() {
		item.At("name").Need()
		visited++
	}
	if visited != 2 || len(report.Errors) != 2 {
		t.Errorf("%d items gave %d errors, want 2 and 2", visited, len(report.Errors))
	}
	if list.Passes(func() { list.Forbidden("") }) {
		t.Error("a check passed because its error was dropped")
	}
}

func TestEqual(t *testing.T) {
	for _, tc := range []struct {
		name, a, b string
		want       bool
	}{
		{"quantities by value", `{"limits":{"memory":"1Ki"}}`, `{"limits":{"memory":"1024"}}`, true},
		{"other quantities", `{"limits":{"memory":"1Ki"}}`, `{"limits":{"memory":"1k"}}`, false},
		{"labels as text", `{"labels":{"limits":"1Ki"}}`, `{"labels":{"limits":"1024"}}`, false},
		{"an empty list is none", `{"a":[]}`, `{"a":null}`, true},
		{"an empty object is one", `{"a":{}}`, `{"a":null}`, false},
	} {
		if a, b := Of(parse(t, tc.a)), Of(parse(t, tc.b)); a.Equal(b) != tc.want || b.Equal(a) != tc.want {
			t.Errorf("%s: Equal(%s, %s) is not %v", tc.name, tc.a, tc.b, tc.want)
		}
	}
}

func FuzzParseIP(f *testing.F) {
	for _, seed := range []string{"10.0.0.1", "010.0.0.01", "::ffff:1.2.3.04", "2001:DB8::1", "fe80::1%eth0", "1.2.3.4.5", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		ip, ok := ParseIP(text)
		if strict, err := netip.ParseAddr(text); err == nil && strict.Zone() == "" && ip != strict.Unmap() {
			t.Errorf("ParseIP(%q) = %v, want %v", text, ip, strict)
		}
		if again, _ := ParseIP(ip.String()); ok && again != ip {
			t.Errorf("ParseIP(%q) = %v, which reads back as %v", text, ip, again)
		}
		if r, valid := ParseCIDR(text + "/0"); valid && (!ok || !r.Contains(ip)) {
			t.Errorf("ParseCIDR(%q) = %v, without %v", text+"/0", r, ip)
		}
	})
}
