package fairness

import (
	"math"

	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/storage"
)

const (
	maxQueues = 10_000_000
	// maxHandBits bounds the bits of a hash that the reference needs to deal one hand.
	maxHandBits = 60
	// zeroShares is the annotation by which the API's last beta version told zero shares from none.
	zeroShares = "flowcontrol.k8s.io/v1beta3-preserve-zero-concurrency-shares"
)

func validateLevel(o, _ rule.Value) {
	name, spec := o.At("metadata", "name").Str(), o.At("spec")
	if annotations := o.At("metadata", "annotations"); annotations.Has(zeroShares) {
		annotations.Forbidden("annotation '" + zeroShares + "' is forbidden")
	}
	levelType := spec.At("type").Text()
	if levelType.Is("Exempt") != (name == exempt) {
		levelType.Invalid("must be 'Exempt' if and only if `name` is 'exempt'")
	}
	switch levelType.Str() {
	case "Exempt":
		misplaced(spec.At("limited"), "must be nil if the type is not Limited")
		validateShares(spec.At("exempt"))
	case "Limited":
		spec.At("exempt").Absent("must be nil if the type is Limited")
		if limited := spec.At("limited"); limited.Exists("must not be empty when type is Limited") {
			validateShares(limited)
			validateLimitResponse(limited.At("limitResponse"))
			limited.At("borrowingLimitPercent").AtLeast(0, "if specified, must be a non-negative integer")
		}
	default:
		levelType.Enum("Exempt", "Limited")
		if spec.Since(36) {
			misplaced(spec.At("limited"), "")
			spec.At("exempt").Absent("")
		}
	}
	if !mandatory(name) {
		return
	}
	switch fixed := rule.Of(defaultSpec(storage.Key{Resource: priorityLevels, Name: name})); {
	case name == exempt && !spec.EqualBut(fixed, "exempt"):
		shown(spec, "level").Invalid("spec of 'exempt' except the 'spec.exempt' field must equal the fixed value")
	case name == catchAll && !spec.Equal(fixed):
		shown(spec, "level").Invalid("spec of 'catch-all' must equal the fixed value")
	}
}

// misplaced refuses the limits of a level whose type has none. Since 1.36 their required fields are checked all the same.
func misplaced(limited rule.Value, detail string) {
	limited.Absent(detail)
	if !limited.Set() || limited.Until(35) {
		return
	}
	response := limited.At("limitResponse")
	if response.At("type").Need(); response.At("type").Is("Queue") {
		response.At("queuing").Exists("")
	} else {
		response.At("queuing").Absent("")
	}
}

func validateShares(v rule.Value) {
	v.At("nominalConcurrencyShares").AtLeast(0, "must be a non-negative integer")
	if percent := v.At("lendablePercent"); percent.Int() < 0 || percent.Int() > 100 {
		percent.Invalid("must be between 0 and 100, inclusive")
	}
}

func validateLimitResponse(response rule.Value) {
	switch queuing := response.At("queuing"); response.At("type").Str() {
	case "Reject":
		queuing.Absent("must be nil if limited.limitResponse.type is not Limited")
	case "Queue":
		if queuing.Exists("must not be empty if limited.limitResponse.type is Limited") {
			validateQueuing(queuing)
		}
	default:
		response.At("type").Text().Enum("Queue", "Reject")
		if response.Since(36) {
			queuing.Absent("")
		}
	}
}

func validateQueuing(queuing rule.Value) {
	queues, hand := queuing.At("queues"), queuing.At("handSize")
	queuing.At("queueLengthLimit").AtLeast(1, "must be positive")
	queues.AtLeast(1, "must be positive")
	if queues.Int() > maxQueues {
		queues.Invalidf("must not be greater than %d", maxQueues)
	}
	switch {
	case hand.Int() <= 0:
		hand.Invalid("must be positive")
	case hand.Int() > queues.Int():
		hand.Invalidf("should not be greater than queues (%d)", queues.Int())
	case math.Log2(float64(queues.Int()))*float64(hand.Int()) > maxHandBits:
		hand.Invalidf("required entropy bits of deckSize %d and handSize %d should not be greater than %d", queues.Int(), hand.Int(), maxHandBits)
	}
}
