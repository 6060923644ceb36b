package kubelet

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/coracle-k8s/coracle/storage"
)

func TestAPoolGivesNoAddressTwiceAndLosesNone(t *testing.T) {
	random, p := rand.New(rand.NewPCG(1, 2)), newPool([4]byte{10, 0, 0, 0}, 2)
	holders := map[string]storage.Key{}
	for revision := range int64(20000) {
		key := storage.Key{Name: fmt.Sprint(random.IntN(700))}
		if random.IntN(5) == 0 {
			delete(holders, p.held[key])
			p.set(key, "")
			continue
		}
		address := p.take(key, revision)
		if holder, taken := holders[address]; taken && holder != key {
			t.Fatalf("%s went to %v and to %v", address, holder, key)
		}
		if address != "" {
			holders[address] = key
		} else if len(holders) < 2*hostsPerBlock {
			t.Fatalf("the pool is empty with only %d addresses taken", len(holders))
		}
	}
}
