package admit

import "github.com/coracle-k8s/coracle/admission"

// A Rejection is a request that a webhook kept from going on.
type Rejection struct {
	Name      string
	Mutating  bool
	Operation admission.Operation
	Code      int32
	// Failed says that the webhook gave no usable answer.
	Failed bool
}
