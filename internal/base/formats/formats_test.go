package formats

import (
	"strings"
	"testing"
	"time"
)

// samples holds, for each format, strings that the reference accepts and strings that it refuses, between bars.
var samples = map[string][2]string{
	"date":         {"2024-02-29|0000-01-01", "2023-02-29|2024-2-9|"},
	"date-time":    {"2021-03-04T05:06:07.25+02:00|2021-03-04t05:06:07z|2021-03-04T05:06:07,5Z|2021-03-04T05:06:07Ztail", "2021-03-04T05:06:07|2021-03-04T24:00:00Z|2021-03-04T05:06:07.Z|2021-03-04T05:06:07+0200|"},
	"duration":     {"0|1h15m|3 days|2w|P1D", "15|soon|1y|99999999999999999999d|"},
	"ipv4":         {"192.0.2.7|192.000.002.007|::ffff:192.0.2.7", "192.0.2.256|2001:db8::1|"},
	"ipv6":         {"::|2001:db8::7", "192.0.2.7|fe80::1%eth0"},
	"cidr":         {"192.0.2.9/24|2001:db8::/32", "192.0.2.0|192.0.2.0/33"},
	"mac":          {"02:00:5e:10:00:01|0200.5e10.0001", "02005e100001|02:00:5e:10:00"},
	"hostname":     {"DB|a-b|my-host.example|münchen.de", "my-host|a.b|1.2.3.4|db_1.example.com|a..com|"},
	"uri":          {"/only/path|urn:thing:1|http://a:1:2/|http://[::1]/", "example.com/a|http://host:port/|"},
	"email":        {"ada@host|Ada L <ada@example.com>", "ada@@example.com|"},
	"uuid":         {"0A1B2C3D-0A1B-1111-0222-0123456789AB|0a1b2c3d0a1b111102220123456789ab", "0a1b2c3d|"},
	"uuid3":        {"0a1b2c3d-0a1b-3111-0222-0123456789ab", "0a1b2c3d-0a1b-5111-8222-0123456789ab"},
	"uuid4":        {"0a1b2c3d-0a1b-4111-9222-0123456789ab", "0a1b2c3d-0a1b-4111-0222-0123456789ab"},
	"uuid5":        {"0a1b2c3d-0a1b-5111-a222-0123456789ab", "0a1b2c3d-0a1b-5111-c222-0123456789ab"},
	"bsonobjectid": {"0123456789ABCDEF01234567", "0123456789abcdef"},
	"isbn":         {"1-234-56789-X|978 1234567897", "1234567882|123456789x|9781234567890"},
	"creditcard":   {"4000-0000-0000-0002|378282246310005", "4000000000000003|0000000000000000"},
	"ssn":          {"000-12-3456|000 12 3456", "000123456"},
	"hexcolor":     {"#1a2B3c|fa0", "#1a2B|#ggg"},
	"rgbcolor":     {"rgb( 1 , 2 , 255 )", "rgb(0,128,256)|rgb(01,2,3)|RGB(1,2,3)"},
	"byte":         {"Y29yYWNsZQ==|QUI=", "Y29yYWNsZQ|-_-_|Q===|"},
}

func TestLookup(t *testing.T) {
	for name, lists := range samples {
		for i, want := range []bool{true, false} {
			for s := range strings.SplitSeq(lists[i], "|") {
				if Lookup(name)(s) != want {
					t.Errorf("%q is a valid %s: %v, want %v", s, name, !want, want)
				}
			}
		}
	}
	if Lookup("int32") != nil {
		t.Error("int32 is a string format")
	}
}

func TestParseDurationAddsUp(t *testing.T) {
	if got, ok := ParseDuration("1 week, 2d and 3 Minutes"); !ok || got != 9*24*time.Hour+3*time.Minute {
		t.Errorf("got %v, %v", got, ok)
	}
}

func FuzzFormats(f *testing.F) {
	for _, lists := range samples {
		first, _, _ := strings.Cut(lists[0], "|")
		f.Add(first)
	}
	f.Fuzz(func(t *testing.T, s string) {
		for name := range samples {
			Lookup(name)(s)
		}
		if at, err := time.Parse(time.RFC3339, s); err == nil && at.Format(time.RFC3339) == s && !isDateTime(s) {
			t.Errorf("%q is in RFC 3339, and refused", s)
		}
	})
}
