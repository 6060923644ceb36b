package main

import (
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	_ "time/tzdata" // a CronJob's time zone is known wherever the server runs

	"github.com/spf13/pflag"

	"github.com/coracle-k8s/coracle/apiserver/cluster"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
)

// workloadFlags are the settings of pods, Services and their kin.
type workloadFlags struct {
	nodes           int
	serviceRanges   string
	nodePorts       string
	allowPrivileged bool
	advertised      net.IP
	reconciler      string
	// listening is where the server takes requests.
	listening netip.AddrPort

	notReadySeconds, unreachableSeconds int64
}

func (f *workloadFlags) bind(fs *pflag.FlagSet) {
	fs.IntVar(&f.nodes, "nodes", 0, "simulate a cluster with this many nodes, on which workloads come alive and no container runs")
	fs.StringVar(&f.serviceRanges, "service-cluster-ip-range", "10.0.0.0/24", "the `range` of Services' cluster IPs, or one of each family with a comma between")
	fs.StringVar(&f.nodePorts, "service-node-port-range", "30000-32767", "the `range` of Services' node ports, as FIRST-LAST or FIRST+COUNT")
	fs.IPVar(&f.advertised, "advertise-address", nil, "IP address in the endpoints of the Service default/kubernetes; by default --bind-address")
	fs.StringVar(&f.reconciler, "endpoint-reconciler-type", "lease", "none leaves those endpoints to others; lease and master-count write them at the start")
	fs.BoolVar(&f.allowPrivileged, "allow-privileged", false, "accept privileged containers")
	fs.Int64Var(&f.notReadySeconds, "default-not-ready-toleration-seconds", 300, "how long a Pod tolerates a Node that is not ready, unless it says otherwise")
	fs.Int64Var(&f.unreachableSeconds, "default-unreachable-toleration-seconds", 300, "the same for a Node that cannot be reached")
}

func (f *workloadFlags) apply(s *setup) error {
	o := workloads.Options{
		RefusePrivileged: !f.allowPrivileged, NotReadyTolerationSeconds: &f.notReadySeconds, UnreachableTolerationSeconds: &f.unreachableSeconds,
	}
	if !slices.Contains([]string{"lease", "master-count", "none"}, f.reconciler) {
		return fmt.Errorf("--endpoint-reconciler-type: %q is not lease, master-count or none", f.reconciler)
	}
	o.Endpoint, o.NoEndpoint = f.listening, f.reconciler == "none"
	if ip, given := netip.AddrFromSlice(f.advertised); given && !f.advertised.IsUnspecified() {
		o.Endpoint = netip.AddrPortFrom(ip, f.listening.Port())
	}
	for text := range strings.FieldsFuncSeq(f.serviceRanges, func(r rune) bool { return r == ',' }) {
		r, err := netip.ParsePrefix(strings.TrimSpace(text))
		if err != nil {
			return fmt.Errorf("--service-cluster-ip-range: %q is not a range such as 10.0.0.0/24", text)
		}
		o.ServiceRanges = append(o.ServiceRanges, r)
	}
	var ok bool
	if o.FirstNodePort, o.LastNodePort, ok = parsePortRange(f.nodePorts); !ok {
		return fmt.Errorf("--service-node-port-range: %q is not a range of ports such as 30000-32767", f.nodePorts)
	}
	if f.nodes < 0 || f.nodes > cluster.MaxNodes {
		return fmt.Errorf("--nodes: %d is not between 0 and %d", f.nodes, cluster.MaxNodes)
	}
	if f.nodes > 0 {
		s.config.Parts = append(s.config.Parts, cluster.Part(cluster.Options{Nodes: f.nodes}))
	}
	s.config.Kinds = append(s.config.Kinds, workloads.Kinds(o)...)
	return nil
}

// parsePortRange reads FIRST-LAST, FIRST+COUNT (the ports after the first) or a single port.
func parsePortRange(text string) (first, last uint16, ok bool) {
	low, high, relative := strings.Cut(text, "+")
	if !relative {
		if low, high, ok = strings.Cut(text, "-"); !ok {
			high = low
		}
	}
	a, errLow := strconv.ParseUint(low, 10, 16)
	b, errHigh := strconv.ParseUint(high, 10, 16)
	if relative {
		b += a
	}
	return uint16(a), uint16(b), errLow == nil && errHigh == nil && 0 < a && a <= b && b <= 65535
}
