package services

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strconv"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

func ipClaim(ip netip.Addr) string { return "ip/" + ip.String() }
func portClaim(port int64) string  { return "port/" + strconv.FormatInt(port, 10) }

// claims lists what no other Service may have while this one does.
func claims(service kind.Object) []string {
	var keys []string
	s := specOf(service)
	for _, text := range s.At("clusterIPs").Strings() {
		if ip, ok := rule.ParseIP(text); ok {
			keys = append(keys, ipClaim(ip))
		}
	}
	if !s.hasNodePorts() {
		return keys
	}
	for port := range nodePorts(s) {
		keys = append(keys, portClaim(port))
	}
	if port := s.At("healthCheckNodePort"); port.Given() {
		keys = append(keys, portClaim(port.Int()))
	}
	return keys
}

// An allocation is one attempt to give a Service what it lacks. Its steps report
// a request that cannot be met through the spec, and return any other failure.
//
// As on the reference, a dry run gets stand-ins for an address and a port. It is not
// told that the address it names is taken, nor that its port is out of range.
type allocation struct {
	Pools
	request   *kind.Request
	spec, old spec
	random    *rand.Rand
}

// randomFor returns the random numbers for one write of a Service. They follow from its UID, and so from the server's seed.
func randomFor(service kind.Object) *rand.Rand {
	meta := jsonx.Map(service, "metadata")
	return rand.New(rand.NewChaCha8(sha256.Sum256([]byte(jsonx.String(meta, "uid") + jsonx.String(meta, "resourceVersion")))))
}

// stored returns the latest state of an object, or nil.
func (a *allocation) stored(key storage.Key) *store.Entry {
	return engine.Behind(a.request.Client).Engine().Store.Snapshot().Get(key)
}

// taken reports whether another Service has an address, or an IPAddress that a client has made.
func (a *allocation) taken(ip netip.Addr) bool {
	if e := a.stored(addressKey(ip.String())); e != nil && !isManaged(e) {
		return true
	}
	return a.request.Claimed(ipClaim(ip))
}

// pick returns a free number below size. It tries those from reserved up first, so that
// the low ones stay for clients that choose their own. It starts at random, so that an
// address that was just released is not given out again at once.
func (a *allocation) pick(size, reserved int64, free func(int64) bool) (int64, bool) {
	if reserved >= size {
		reserved = 0
	}
	for _, band := range [][2]int64{{reserved, size}, {0, reserved}} {
		width := band[1] - band[0]
		if width <= 0 {
			continue
		}
		start := a.random.Int64N(width)
		for i := range width {
			if n := band[0] + (start+i)%width; free(n) {
				return n, true
			}
		}
	}
	return 0, false
}

func (a *allocation) clusterIPs(ctx context.Context) error {
	s := a.spec
	if !s.hasClusterIP() || s.headless() {
		return nil
	}
	ips := s.At("clusterIPs").Strings()
	for i, family := range s.At("ipFamilies").Strings() {
		switch {
		case i < a.old.At("clusterIPs").Len(): // it is held already, and validation refuses a change
		case i < len(ips):
			if err := a.checkIP(ctx, ips[i]); err != nil {
				return err
			}
		default:
			ip, err := a.pickIP(ctx, family)
			if err != nil {
				return err
			}
			ips = append(ips, ip.String())
		}
	}
	if len(ips) > 0 {
		s.Map()["clusterIPs"], s.Map()["clusterIP"] = jsonx.FromStrings(ips), ips[0]
	}
	return nil
}

// ownRanges returns the configured ranges, unless their ServiceCIDR is being deleted.
func (a *allocation) ownRanges() []netip.Prefix {
	if e := a.stored(ownRangeKey()); e != nil && e.Terminating() {
		return nil
	}
	return a.Ranges
}

// addedRanges returns the ranges of the ServiceCIDRs that are in force.
func (a *allocation) addedRanges(ctx context.Context) ([]netip.Prefix, error) {
	objects, err := a.request.Client.List(ctx, admission.Ref{Group: "networking.k8s.io", Resource: "servicecidrs"})
	var ranges []netip.Prefix
	for _, object := range objects {
		o := rule.Of(object)
		if o.At("metadata").Has("deletionTimestamp") || o.At("status", "conditions").Find("type", "Ready").At("status").Is("False") {
			continue
		}
		ranges = append(ranges, prefixesIn(o.At("spec", "cidrs"))...)
	}
	if apierrors.IsNotFound(err) {
		err = nil // the server does not serve them
	}
	return ranges, err
}

// prefixesIn parses the cidrs of a ServiceCIDR.
func prefixesIn(cidrs rule.Value) (ranges []netip.Prefix) {
	for _, text := range cidrs.Strings() {
		if prefix, ok := rule.ParseCIDR(text); ok {
			ranges = append(ranges, prefix.Masked())
		}
	}
	return ranges
}

// usable reports whether a range holds an address, other than as its network or broadcast address.
func usable(r netip.Prefix, ip netip.Addr) bool {
	return r.Contains(ip) && ip != r.Addr() && (ip.Is6() || r.Contains(ip.Next()))
}

func (a *allocation) checkIP(ctx context.Context, text string) error {
	ip, _ := rule.ParseIP(text)
	holds := func(r netip.Prefix) bool { return usable(r, ip) }
	inRange := slices.ContainsFunc(a.ownRanges(), holds)
	if !inRange {
		added, err := a.addedRanges(ctx)
		if err != nil {
			return err
		}
		inRange = slices.ContainsFunc(added, holds)
	}
	switch own, configured := a.rangeOf(familyOf(ip)); {
	case !inRange && a.request.DryRun && configured:
		a.spec.At("clusterIPs").Invalidf("failed to allocate IP %s: the provided IP (%[1]s) is not in the valid range. The range of valid IPs is %s", text, own)
	case !inRange:
		a.spec.At("clusterIPs").Invalidf("failed to allocate IP %s: the provided network does not match the current range", text)
	case !a.request.DryRun && a.taken(ip):
		a.spec.At("clusterIPs").Invalidf("failed to allocate IP %s: provided IP is already allocated", text)
	}
	return nil
}

func (a *allocation) pickIP(ctx context.Context, family string) (netip.Addr, error) {
	if own, configured := a.rangeOf(family); configured && a.request.DryRun {
		return own.Addr(), nil
	}
	if ip, ok := a.pickAmong(a.ownRanges(), family); ok {
		return ip, nil
	}
	added, err := a.addedRanges(ctx)
	if err != nil {
		return netip.Addr{}, err
	}
	if ip, ok := a.pickAmong(added, family); ok {
		return ip, nil
	}
	return netip.Addr{}, apierrors.NewInternalError(errors.New("failed to allocate a serviceIP: range is full"))
}

func (a *allocation) pickAmong(ranges []netip.Prefix, family string) (netip.Addr, bool) {
	own := a.Ranges[0].Addr().Next() // the server's, even while its Service is missing
	for _, r := range ranges {
		if familyOf(r.Addr()) != family {
			continue
		}
		size := int64(1) << min(r.Addr().BitLen()-r.Bits(), 62)
		n, ok := a.pick(size, min(max(16, size/16), 256)+1, func(n int64) bool {
			ip := offset(r, n)
			return usable(r, ip) && ip != own && !a.taken(ip)
		})
		if ok {
			return offset(r, n), true
		}
	}
	return netip.Addr{}, false
}

// offset returns the nth address of a range.
func offset(r netip.Prefix, n int64) netip.Addr {
	bytes := r.Addr().As16()
	binary.BigEndian.PutUint64(bytes[8:], binary.BigEndian.Uint64(bytes[8:])+uint64(n))
	return netip.AddrFrom16(bytes).Unmap()
}

func (a *allocation) nodePorts(context.Context) error {
	s := a.spec
	if !s.hasNodePorts() {
		return nil
	}
	taken, check := nodePorts(s), s.At("healthCheckNodePort")
	if s.hasHealthCheck() && !a.old.hasHealthCheck() && check.Given() {
		if problem := a.portProblem(check.Int(), taken[check.Int()]); problem != "" {
			return apierrors.NewInternalError(fmt.Errorf("failed to allocate requested HealthCheck NodePort %s: %s", check, problem))
		}
	}
	taken[check.Int()] = true
	byPort := a.namedPorts()
	if !s.Clean() {
		return nil
	}
	if err := a.repeatedPort(); err != nil {
		return err
	}
	var err error
	for port := range s.At("ports").Items() {
		number := port.At("port").Int()
		if s.wantsNodePorts() && !port.Has("nodePort") {
			// In a new Service, the protocols of one port share a node port.
			if byPort[number] == 0 || a.old.Set() {
				if byPort[number], err = a.pickPort(taken); err != nil {
					return err
				}
			}
			port.Map()["nodePort"] = byPort[number]
		}
	}
	if s.hasHealthCheck() && !check.Given() {
		s.Map()["healthCheckNodePort"], err = a.pickPort(taken)
	}
	return err
}

// namedPorts checks the node ports that a Service newly names, and returns the first for each of its ports.
func (a *allocation) namedPorts() map[int64]int64 {
	held, byPort, owners := nodePorts(a.old), map[int64]int64{}, map[int64]int64{}
	for port := range a.spec.At("ports").Items() {
		node, number := port.At("nodePort"), port.At("port").Int()
		if !node.Given() || a.old.hasNodePorts() && held[node.Int()] {
			continue
		}
		owner, shared := owners[node.Int()]
		byPort[number], owners[node.Int()] = cmp.Or(byPort[number], node.Int()), number
		twice := shared && owner != number && !a.old.Set() || a.spec.hasHealthCheck() && node.Equal(a.spec.At("healthCheckNodePort"))
		if problem := a.portProblem(node.Int(), twice); problem != "" {
			node.Invalid(problem)
			break
		}
	}
	return byPort
}

// repeatedPort is the reference's error, a 500, for an update that names one node port twice for one protocol.
func (a *allocation) repeatedPort() error {
	seen := rule.Seen{}
	for port := range a.spec.At("ports").Items() {
		if name := fmt.Sprintf("{%s %s}", port.At("protocol"), port.At("nodePort")); a.old.Set() && port.Has("nodePort") && seen.Again(name) {
			return fmt.Errorf("duplicate nodePort: %s", name)
		}
	}
	return nil
}

// portProblem says why a Service cannot have the node port that it names, or "" if it can.
func (a *allocation) portProblem(port int64, namedTwice bool) string {
	switch {
	case !a.request.DryRun && (port < a.FirstPort || port > a.LastPort):
		return fmt.Sprintf("provided port is not in the valid range. The range of valid ports is %d-%d", a.FirstPort, a.LastPort)
	case namedTwice || a.request.Claimed(portClaim(port)):
		return "provided port is already allocated"
	}
	return ""
}

// pickPort returns a node port that is neither another Service's nor taken, and takes it.
func (a *allocation) pickPort(taken map[int64]bool) (int64, error) {
	if a.request.DryRun {
		return a.dryRunPort(taken), nil
	}
	size := a.LastPort - a.FirstPort + 1
	n, ok := a.pick(size, min(max(16, size/32), 128), func(n int64) bool {
		return !taken[a.FirstPort+n] && !a.request.Claimed(portClaim(a.FirstPort+n))
	})
	if !ok {
		return 0, apierrors.NewInternalError(errors.New("failed to allocate a nodePort: range is full"))
	}
	taken[a.FirstPort+n] = true
	return a.FirstPort + n, nil
}

// dryRunPort returns the port after the highest that the Service has, and takes it.
func (a *allocation) dryRunPort(taken map[int64]bool) int64 {
	const standIn = 32768
	port := cmp.Or(slices.Max(slices.Collect(maps.Keys(taken))), standIn) + 1
	for a.request.Claimed(portClaim(port)) {
		port++
	}
	taken[port] = true
	return port
}
