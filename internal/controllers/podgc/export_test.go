package podgc

import "github.com/coracle-k8s/coracle/internal/engine/part"

// Keeping is Part with another limit on finished Pods, under a name of its own.
func Keeping(limit int) part.Part {
	p := keeping(limit)
	p.Controllers[0].Name = "podgc-small"
	return p
}
