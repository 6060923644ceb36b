package main

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

// names learns what a cluster has generated, and replaces it with stand-ins that are the same on every cluster.
// It replaces only what it has seen in its proper place, so a wrong name, UID or address stays and shows.
type names struct {
	births bool
	// words has the stand-ins for runs of letters and digits: the namespace, hashes and the ends of generated names.
	words     map[string]string
	templates map[string]int // how many hashes each owner has used
	uids      map[string]string
	addresses map[string]bool
	born      map[string]int    // the step that made each UID
	placed    map[string]bool   // the UIDs of Pods whose node was not the scheduler's choice
	nodes     map[string]object // each node, as it last was
}

func newNames(namespace string, births bool) *names {
	return &names{
		births: births, words: map[string]string{namespace: "$ns"}, templates: map[string]int{}, uids: map[string]string{},
		addresses: map[string]bool{}, born: map[string]int{}, placed: map[string]bool{}, nodes: map[string]object{},
	}
}

var (
	wordPattern    = regexp.MustCompile(`[a-z0-9]+`)
	hostPattern    = regexp.MustCompile(`[a-z0-9]+([.-][a-z0-9]+)*`)
	suffixPattern  = regexp.MustCompile(`^[bcdfghjklmnpqrstvwxz2456789]{5}$`)
	minutePattern  = regexp.MustCompile(`-\d{8}$`)
	uidPattern     = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	addressPattern = regexp.MustCompile(`\d+\.\d+\.\d+\.\d+`)
	timePattern    = regexp.MustCompile(`\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d| [+-]\d{4} \w+)|\w{3}, \d\d \w{3} \d{4} [\d:]{8} [+-]\d{4}`)
	// refusedPattern finds the generated name of a Pod that was refused, and so never seen.
	refusedPattern = regexp.MustCompile(`((?:pods|Pod) "[^"]*-)[bcdfghjklmnpqrstvwxz2456789]{5}"`)
)

func lastWord(name string) string { return name[strings.LastIndexAny(name, "-.")+1:] }

func (n *names) learn(c change, step int) {
	o := c.last()
	name, owner := nameOf(o), controllerOf(o)
	switch kindOf(o) {
	case "Event":
		return
	case "Node":
		n.nodes[name] = o
	case "Pod":
		n.addresses[text(o, "status", "podIP")] = true
	case "Service":
		n.addresses[text(o, "spec", "clusterIP")] = true
	}
	if c.before != nil {
		return
	}
	n.uids[uidOf(o)], n.born[uidOf(o)] = name, step
	n.placed[uidOf(o)] = text(o, "spec", "nodeName") != "" || text(owner, "kind") == "DaemonSet"

	word, prefix := lastWord(name), text(o, "metadata", "generateName")
	switch kindOf(o) + " of " + text(owner, "kind") {
	case "ReplicaSet of Deployment", "ControllerRevision of StatefulSet", "ControllerRevision of DaemonSet":
		n.number(word, owner)
	case "Job of CronJob":
		// Two CronJobs share a minute, but need not have begun in the same one.
		if minutePattern.MatchString(name) {
			n.number(word, nil)
		}
	default:
		if cut := len(word) - 5; prefix != "" && cut >= 0 && suffixPattern.MatchString(word[cut:]) {
			n.words[word] = word[:cut] + "*"
			if n.births {
				n.words[word] += fmt.Sprint(step)
			}
		}
	}
}

func (n *names) number(word string, owner object) {
	if n.words[word] == "" {
		key := text(owner, "kind") + "/" + text(owner, "name")
		n.templates[key]++
		n.words[word] = fmt.Sprint("#", n.templates[key])
	}
}

func (n *names) replace(s string) string {
	s = timePattern.ReplaceAllString(s, "<time>")
	s = uidPattern.ReplaceAllStringFunc(s, func(uid string) string {
		if name, known := n.uids[uid]; known {
			return "<uid of " + n.replace(name) + ">"
		}
		return "<uid>"
	})
	s = addressPattern.ReplaceAllStringFunc(s, func(address string) string {
		if n.addresses[address] {
			return "<ip>"
		}
		return address
	})
	s = wordPattern.ReplaceAllStringFunc(s, func(word string) string { return cmp.Or(n.words[word], word) })
	return refusedPattern.ReplaceAllString(s, `$1*"`)
}

var firstNodePattern = regexp.MustCompile(`^node-[1-3]$`)

// hideNodes replaces the names of nodes in s with as much as a scenario's placement compares.
func (n *names) hideNodes(s, placement string) string {
	if placement == "names" {
		return s
	}
	return hostPattern.ReplaceAllStringFunc(s, func(name string) string {
		if n.nodes[name] == nil && !firstNodePattern.MatchString(name) {
			return name
		}
		if key, byLabel := strings.CutPrefix(placement, "label="); byLabel {
			return "<node with " + label(n.nodes[name], key) + ">"
		}
		return "<node>"
	})
}
