package workload

import (
	"errors"
	"hash/fnv"
	"strconv"

	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// TemplateText returns an object's Pod template as canonical JSON, so that equal templates give equal texts.
func TemplateText(e *store.Entry) []byte {
	in := jsonx.Scanner{Text: e.Data}
	if !in.Seek("spec", "template") {
		return nil
	}
	return in.Raw()
}

// TemplateHash returns the up to ten characters that stand for a template in names and labels.
// An owner whose hash is taken counts a collision, and so gets another.
func TemplateHash(template []byte, collisions int32) string {
	sum := fnv.New32a()
	sum.Write(template)
	sum.Write(strconv.AppendInt(nil, int64(collisions), 10))
	return rand.SafeEncodeString(strconv.FormatUint(uint64(sum.Sum32()), 10))
}

// MaxCollisions is how often an owner tries another hash. If a webhook changes the template of
// whatever the owner creates, each looks like a collision, and there would be no end of them.
const MaxCollisions = 100

// HashedName returns the name of what an owner makes from a template. The owner's name is cut short if need be.
func HashedName(owner, hash string) string {
	return owner[:min(len(owner), validation.DNS1123SubdomainMaxLength-len(hash)-1)] + "-" + hash
}

// ErrCollisions is why an owner that has counted MaxCollisions gives up.
var ErrCollisions = errors.New("the name is taken, after too many hash collisions; a webhook may be changing the template")
