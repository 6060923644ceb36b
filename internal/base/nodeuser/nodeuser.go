// Package nodeuser recognizes the users as which kubelets make their requests.
package nodeuser

import (
	"slices"
	"strings"
)

// Prefix comes before the node's name in its user's name.
const Prefix = "system:node:"

// LeaseNamespace holds the Leases by which nodes show that they are alive.
const LeaseNamespace = "kube-node-lease"

// Node returns the node that a user stands for, whose name may be empty, and whether the user is a node at all.
func Node(user string, groups []string) (name string, isNode bool) {
	name, isNode = strings.CutPrefix(user, Prefix)
	return name, isNode && slices.Contains(groups, "system:nodes")
}
