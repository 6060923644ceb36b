package kubelet

import (
	"encoding/binary"
	"net/netip"

	"github.com/coracle-k8s/coracle/storage"
)

// hostsPerBlock is how many of 256 addresses are used: those that end in 0 or 255 are not.
const hostsPerBlock = 254

// nth counts addresses from the start of a block.
func nth(start [4]byte, n int64) string {
	var address [4]byte
	binary.BigEndian.PutUint32(address[:], binary.BigEndian.Uint32(start[:])+uint32(n/hostsPerBlock*256+n%hostsPerBlock+1))
	return netip.AddrFrom4(address).String()
}

// firstAddress returns the address of one of the first nodes, which are numbered from 1.
func firstAddress(number int) string { return nth([4]byte{10, 126, 0, 0}, int64(number-1)) }

// A pool gives objects distinct addresses.
//
// An address follows from the revision at which the object asks for one. Replicas that act at once thus
// agree on the address of one object, and give different ones to different objects, without a word between them.
type pool struct {
	start  [4]byte
	blocks int64

	held    map[storage.Key]string
	holders map[string]int // a user who writes a status may repeat an address
}

func newPool(start [4]byte, blocks int64) *pool {
	return &pool{start: start, blocks: blocks, held: map[storage.Key]string{}, holders: map[string]int{}}
}

// newPodPool returns 10.128.0.0/9.
func newPodPool() *pool { return newPool([4]byte{10, 128, 0, 0}, 1<<15) }

// newNodePool returns 10.124.0.0/15, for the nodes that users make.
func newNodePool() *pool { return newPool([4]byte{10, 124, 0, 0}, 1<<9) }

// take returns the address that an object holds, or else a free one, which is kept for it. It is empty if none is free.
func (p *pool) take(key storage.Key, revision int64) string {
	// The stride is a prime, so it reaches every address, and is long, so it leaves those of nearby revisions alone.
	const stride = 100003
	size := p.blocks * hostsPerBlock
	for try := int64(0); try < size && p.held[key] == ""; try++ {
		if address := nth(p.start, (revision+try*stride)%size); p.holders[address] == 0 {
			p.set(key, address)
		}
	}
	return p.held[key]
}

// set notes which address an object has. An empty one frees what it held.
func (p *pool) set(key storage.Key, address string) {
	if old, ok := p.held[key]; ok {
		delete(p.held, key)
		if p.holders[old]--; p.holders[old] == 0 {
			delete(p.holders, old)
		}
	}
	if address != "" {
		p.held[key] = address
		p.holders[address]++
	}
}
