package endpoints

import (
	"math/rand/v2"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func TestTruncationKeepsAThousandWithTheReadyFirst(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	count := func(e *endpointsObject) (ready, all int) {
		for _, s := range e.Subsets {
			ready, all = ready+len(s.Addresses), all+len(s.Addresses)+len(s.NotReadyAddresses)
		}
		return ready, all
	}
	for range 200 {
		var e endpointsObject
		for range random.IntN(5) {
			e.Subsets = append(e.Subsets, endpointSubset{
				Addresses: make([]corev1.EndpointAddress, random.IntN(600)), NotReadyAddresses: make([]corev1.EndpointAddress, random.IntN(300)),
			})
		}
		ready, all := count(&e)
		cut := truncate(&e)
		if keptReady, kept := count(&e); cut != (all > maxAddresses) || kept != min(all, maxAddresses) || keptReady != min(ready, maxAddresses) {
			t.Fatalf("of %d addresses with %d ready, %d with %d are kept, and cut is %v", all, ready, kept, keptReady, cut)
		}
	}
}
