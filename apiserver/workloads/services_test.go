package workloads_test

import (
	"fmt"
	"net/netip"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
	"github.com/coracle-k8s/coracle/storage/bolt"
)

func ranges(texts ...string) []netip.Prefix {
	var prefixes []netip.Prefix
	for _, text := range texts {
		prefixes = append(prefixes, netip.MustParsePrefix(text))
	}
	return prefixes
}

// fill asks for Services at once, and returns how many were made. The others must have met a full range.
func fill(c *client, prefix, spec string, count int) int {
	made := make(chan bool, count)
	var wg sync.WaitGroup
	for i := range count {
		wg.Go(func() {
			code, answer := c.do("POST", core+"services", fmt.Sprintf(`{metadata: {name: %s%d}, spec: %s}`, prefix, i, spec))
			if code == 201 {
				made <- true
			} else if !strings.Contains(answer.At("message").Str(), "range is full") {
				c.t.Errorf("got %d %s, want a Service or a full range", code, answer.At("message"))
			}
		})
	}
	wg.Wait()
	return len(made)
}

// distinct returns the addresses and node ports in use, and fails if one has two holders.
func distinct(c *client) []string {
	var all []string
	for service := range c.want(200, "GET", core+"services", "").At("items").Items() {
		spec := service.At("spec")
		all = append(all, spec.At("clusterIPs").Strings()...)
		all = append(all, spec.At("ports").Item(0).At("nodePort").String(), spec.At("healthCheckNodePort").String())
	}
	all = slices.DeleteFunc(all, func(s string) bool { return s == "" })
	slices.Sort(all)
	if len(slices.Compact(slices.Clone(all))) != len(all) {
		c.t.Errorf("something was given twice: %v", all)
	}
	return all
}

func TestNothingIsGivenTwice(t *testing.T) {
	for _, tc := range []struct {
		name, spec string
		options    workloads.Options
		room       int
	}{
		{"addresses", `{ports: [{port: 1}]}`, workloads.Options{ServiceRanges: ranges("10.0.0.0/27")}, 29},
		{"two families", `{ipFamilyPolicy: RequireDualStack, ports: [{port: 1}]}`, workloads.Options{ServiceRanges: ranges("10.0.0.0/24", "fd00::/123")}, 31},
		{"node ports", `{type: NodePort, ports: [{port: 1}]}`, workloads.Options{FirstNodePort: 100, LastNodePort: 124}, 25},
		{"health checks", `{type: LoadBalancer, externalTrafficPolicy: Local, ports: [{port: 1}]}`, workloads.Options{FirstNodePort: 100, LastNodePort: 148}, 24},
	} {
		t.Run(tc.name, func(t *testing.T) {
			file := filepath.Join(t.TempDir(), "db")
			open := func() *client {
				db, err := bolt.Open(file)
				if err != nil {
					t.Fatal(err)
				}
				return start(t, apiserver.Config{Storage: db}, tc.options)
			}
			c := open()
			made := fill(c, "a", tc.spec, 15)
			if err := c.server.Close(); err != nil {
				t.Fatal(err)
			}
			c = open()
			if made += fill(c, "b", tc.spec, 30); made != tc.room {
				t.Errorf("made %d Services before and after a restart, want %d", made, tc.room)
			}
			distinct(c)
			c.want(200, "DELETE", core+"services/a0", "")
			c.want(201, "POST", core+"services?dryRun=All", `{metadata: {name: dry}, spec: `+tc.spec+`}`)
			c.want(422, "POST", core+"services", `{metadata: {name: Bad}, spec: `+tc.spec+`}`)
			if made := fill(c, "c", tc.spec, 5); made != 1 {
				t.Errorf("made %d Services after one was deleted, want 1", made)
			}
			distinct(c)
		})
	}
}

func TestOneOfManyGetsTheAddressThatAllName(t *testing.T) {
	c := start(t, apiserver.Config{}, workloads.Options{})
	var wg sync.WaitGroup
	for i := range 20 {
		wg.Go(func() {
			c.do("POST", core+"services", fmt.Sprintf(`{metadata: {name: s%d}, spec: {clusterIP: 10.0.0.9, ports: [{port: 1}]}}`, i))
		})
	}
	wg.Wait()
	if got := distinct(c); !slices.Equal(got, []string{"10.0.0.1", "10.0.0.9"}) {
		t.Errorf("addresses in use = %v", got)
	}
}

func TestSecondFamilyComesAndGoes(t *testing.T) {
	c := start(t, apiserver.Config{}, workloads.Options{ServiceRanges: ranges("fd00::/64", "10.0.0.0/24")})
	c.want(201, "POST", core+"services", `{metadata: {name: s}, spec: {ports: [{port: 1}]}}`)
	for _, step := range [][2]string{{"SingleStack", "IPv6"}, {"PreferDualStack", "IPv6,IPv4"}, {"SingleStack", "IPv6"}} {
		spec := c.want(200, "PATCH", core+"services/s", `{spec: {ipFamilyPolicy: `+step[0]+`}}`).At("spec")
		if got := strings.Join(spec.At("ipFamilies").Strings(), ","); got != step[1] || spec.At("clusterIPs").Len() != spec.At("ipFamilies").Len() {
			t.Errorf("%s gives %s with %v, want %s", step[0], got, spec.At("clusterIPs").V, step[1])
		}
	}
}

func TestServiceCIDRAddsAddresses(t *testing.T) {
	c := start(t, apiserver.Config{}, workloads.Options{ServiceRanges: ranges("10.0.0.0/30")})
	c.want(201, "POST", "/apis/networking.k8s.io/v1/servicecidrs", `{metadata: {name: more}, spec: {cidrs: [10.1.0.0/29]}}`)
	if made := fill(c, "s", `{ports: [{port: 1}]}`, 10); made != 1+6 {
		t.Errorf("made %d Services, want 7: %v", made, distinct(c))
	}
}

func TestBadOptionsStopTheStart(t *testing.T) {
	for want, options := range map[string]workloads.Options{
		"at least four addresses":   {ServiceRanges: ranges("10.0.0.0/32")},
		"invalid Prefix":            {ServiceRanges: []netip.Prefix{{}}},
		"more than one of a family": {ServiceRanges: ranges("10.0.0.0/24", "10.1.0.0/24")},
		"above the last":            {FirstNodePort: 40000},
	} {
		if _, err := apiserver.New(apiserver.Config{Kinds: workloads.Kinds(options)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("New with %v: %v, want an error with %q", options, err, want)
		}
	}
}

// A replica that starts at the same time as another sends this, and must not take the answer for a failure.
func TestOwnServiceIsMadeOnce(t *testing.T) {
	c := start(t, apiserver.Config{}, workloads.Options{})
	c.want(409, "POST", core+"services", `{metadata: {name: kubernetes}, spec: {clusterIP: 10.0.0.1, ports: [{port: 443}]}}`)
}

const addresses = "/apis/networking.k8s.io/v1/ipaddresses/"

func TestAddressObjectsAreRepaired(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := start(t, apiserver.Config{}, workloads.Options{ServiceRanges: ranges("10.0.0.0/24", "fd00::/64")})
		ips := c.want(201, "POST", core+"services", `{metadata: {name: s}, spec: {ipFamilyPolicy: RequireDualStack, ports: [{port: 1}]}}`).At("spec", "clusterIPs").Strings()
		for _, ip := range ips {
			c.want(200, "DELETE", addresses+ip, "")
		}
		c.want(201, "POST", addresses, `{metadata: {name: 10.0.0.2, labels: {ipaddress.kubernetes.io/managed-by: ipallocator.k8s.io}},
  spec: {parentRef: {resource: services, namespace: default, name: gone}}}`)
		c.want(201, "POST", addresses, `{metadata: {name: 10.0.0.3}, spec: {parentRef: {resource: gateways, name: g}}}`)
		time.Sleep(time.Minute)
		for _, ip := range ips {
			if parent := c.want(200, "GET", addresses+ip, "").At("spec", "parentRef", "name").Str(); parent != "s" {
				t.Errorf("the parent of %s is %q, want s", ip, parent)
			}
		}
		c.want(404, "GET", addresses+"10.0.0.2", "")
		c.want(200, "GET", addresses+"10.0.0.3", "")
	})
}

func TestOwnEndpointsFollowTheServer(t *testing.T) {
	const slice = "/apis/discovery.k8s.io/v1/namespaces/default/endpointslices/kubernetes"
	file := filepath.Join(t.TempDir(), "db")
	for _, ip := range []string{"192.0.2.1", "192.0.2.22"} {
		db, err := bolt.Open(file)
		if err != nil {
			t.Fatal(err)
		}
		c := start(t, apiserver.Config{Storage: db}, workloads.Options{Endpoint: netip.MustParseAddrPort(ip + ":443")})
		for path, part := range map[string]string{core + "endpoints/kubernetes": ip, slice: ip, addresses + "10.0.0.1": "kubernetes"} {
			// A patch that changes nothing is not stored, unless the object was invalid or not in canonical form.
			before, after := c.server.Want(200, "GET", path, "").Text, c.server.Want(200, "PATCH", path, `{}`).Text
			if before != after || !strings.Contains(before, `"`+part+`"`) {
				t.Errorf("got\n%s\nand after an empty patch\n%s\nwant the same, with %s", before, after, part)
			}
		}
		if err := c.server.Close(); err != nil {
			t.Fatal(err)
		}
	}
}

func TestTheConfiguredRangeEndsWithItsServiceCIDR(t *testing.T) {
	const cidrs = "/apis/networking.k8s.io/v1/servicecidrs"
	c := start(t, apiserver.Config{}, workloads.Options{})
	c.want(201, "POST", cidrs, `{metadata: {name: next}, spec: {cidrs: [10.1.0.0/24]}}`)
	c.want(200, "PATCH", cidrs+"/kubernetes", `{metadata: {finalizers: [example.com/hold]}}`)
	c.want(200, "DELETE", cidrs+"/kubernetes", "")
	c.want(422, "POST", core+"services", `{metadata: {name: s}, spec: {clusterIP: 10.0.0.9, ports: [{port: 1}]}}`)
	if ip := c.want(201, "POST", core+"services", `{metadata: {name: s}, spec: {ports: [{port: 1}]}}`).At("spec", "clusterIP").Str(); !strings.HasPrefix(ip, "10.1.0.") {
		t.Errorf("got the address %s, want one of the next range", ip)
	}
}

func TestALaterStartAddsOnlyASecondFamilyToTheServiceCIDR(t *testing.T) {
	first := start(t, apiserver.Config{}, workloads.Options{})
	for configured, want := range map[string]string{
		"10.0.0.0/24 fd00::/112": "10.0.0.0/24 fd00::/112", "fd00::/112 10.0.0.0/24": "10.0.0.0/24", "10.0.0.0/16": "10.0.0.0/24",
	} {
		later := start(t, apiserver.Config{Snapshot: first.server.Snapshot()}, workloads.Options{ServiceRanges: ranges(strings.Fields(configured)...)})
		cidrs := later.want(200, "GET", "/apis/networking.k8s.io/v1/servicecidrs/kubernetes", "").At("spec", "cidrs")
		if got := strings.Join(cidrs.Strings(), " "); got != want {
			t.Errorf("started with %s, it has %s, want %s", configured, got, want)
		}
	}
}
