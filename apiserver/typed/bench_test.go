package typed_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

func fleetBoat(name string, sailor int) string {
	return fmt.Sprintf(`{"apiVersion":"example.com/v2","kind":"Boat","metadata":{"name":%q,"labels":{"fleet":"a"}},`+
		`"spec":{"hull":"wood","oars":4,"crew":["al","bo","s%d"],"beacon":"192.0.2.1"}}`, name, sailor)
}

var writes = []struct {
	name string
	send func(s *servertest.Server, i int)
}{
	{"create", func(s *servertest.Server, i int) { s.Want(201, "POST", boatsPath, fleetBoat(fmt.Sprint("b", i), 0)) }},
	{"patch-status", func(s *servertest.Server, i int) {
		s.Want(200, "PATCH", boatsPath+"/ark/status", fmt.Sprintf(`{"status":{"afloat":true,"trips":%d}}`, i))
	}},
	{"apply", func(s *servertest.Server, i int) {
		s.Want(200, "PATCH", boatsPath+"/ark?fieldManager=m&force=true", fleetBoat("ark", i), "Content-Type", "application/apply-patch+yaml")
	}},
}

// startFleet serves one boat. The sides "typed" and "crd" have the same defaults and rules, the first in Go and the second
// in CEL. The side "typed-with-Default" also computes a field in a function, which a CRD cannot do.
func startFleet(t testing.TB, side string) (s *servertest.Server) {
	switch k := boatKind(); side {
	case "crd":
		s = servertest.Start(t, apiserver.Config{}, strings.Replace(boatCRD, ", default: none", "", 1))
	case "typed":
		k.Default = nil
		fallthrough
	default:
		s = start(t, k.Declare())
	}
	s.Want(201, "POST", boatsPath, fleetBoat("ark", 0))
	return s
}

// BenchmarkWrites reports each typed side's time as a share of the CRD's. The sides take
// turns of a few writes, so that a machine whose speed varies slows them all alike.
func BenchmarkWrites(b *testing.B) {
	const turn = 20
	sides := []string{"crd", "typed", "typed-with-Default"}
	for _, write := range writes {
		b.Run(write.name, func(b *testing.B) {
			servers, times := make([]*servertest.Server, len(sides)), make([][]time.Duration, len(sides))
			for side, name := range sides {
				servers[side] = startFleet(b, name)
			}
			for round := 0; b.Loop(); round++ {
				for _, side := range rand.Perm(len(sides)) {
					began := time.Now()
					for i := range turn {
						write.send(servers[side], round*turn+i)
					}
					times[side] = append(times[side], time.Since(began)/turn)
				}
			}
			b.ReportMetric(median(times[0]), "ns/op")
			for side := 1; side < len(sides); side++ {
				b.ReportMetric(median(times[side])/median(times[0]), sides[side]+"/crd")
			}
		})
	}
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2])
}

func TestTheBenchmarkComparesLikeWithLike(t *testing.T) {
	for _, side := range []string{"typed", "crd"} {
		s := startFleet(t, side)
		for _, write := range writes {
			write.send(s, 7)
		}
		ark := s.Want(200, "GET", boatsPath+"/ark", "")
		wantSpec(t, ark, `{"beacon":"192.0.2.1","crew":["al","bo","s7"],"hull":"wood","oars":4}`)
		wantText(t, ark.Text, `"trips":7`)
		s.Want(422, "PATCH", boatsPath+"/ark", "{spec: {oars: 2}}")
		s.Want(422, "PATCH", boatsPath+"/ark", "{spec: {hull: hide}}")
	}
}
