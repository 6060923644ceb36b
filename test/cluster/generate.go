package main

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"sigs.k8s.io/yaml"
)

// A generator makes a random scenario that has one right outcome. To that end, an episode that breaks
// something also mends it: what a controller does to a half-broken workload often depends on a race.
type generator struct {
	*rand.Rand
	*scenario
	// replicas has the size of each workload that exists, by its target.
	replicas map[string]int
}

const (
	webTarget   = "deployment/web"
	dbTarget    = "statefulset/db"
	agentTarget = "daemonset/agent"
)

func generate(seed uint64) *scenario {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), replicas: map[string]int{}}
	// The real recorder drops the Events of a busy object, so which of them are left is chance.
	g.scenario = &scenario{Name: fmt.Sprint("seed-", seed), OwnNodes: pick(g, 1, 3), Ignore: []string{"^Event"}}
	episodes := []func(){g.create, g.edit, g.edit, g.scale, g.scale, g.remove, g.failPod, g.failRollout, g.runJob, g.disrupt, g.disrupt}
	g.create()
	for len(g.Steps) < 9 {
		pick(g, episodes...)()
	}
	return g.scenario
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) add(format string, args ...any) {
	var step object
	if err := yaml.Unmarshal(fmt.Appendf(nil, "{"+format+"}", args...), &step); err != nil {
		panic(err)
	}
	g.Steps = append(g.Steps, step)
}

func (g *generator) ignore(pattern string) {
	if !slices.Contains(g.Ignore, pattern) {
		g.Ignore = append(g.Ignore, pattern)
	}
}

// existing returns one of the targets that has at least so many replicas, or "".
func (g *generator) existing(least int, targets ...string) string {
	targets = slices.DeleteFunc(targets, func(target string) bool {
		replicas, exists := g.replicas[target]
		return !exists || replicas < least
	})
	if len(targets) == 0 {
		return ""
	}
	return pick(g, targets...)
}

func targetName(target string) string {
	return map[string]string{webTarget: "web", dbTarget: "db", agentTarget: "agent"}[target]
}

func (g *generator) create() {
	target, replicas := pick(g, webTarget, webTarget, dbTarget, dbTarget, agentTarget), 1+g.IntN(4)
	if g.existing(0, target) != "" {
		return
	}
	name := targetName(target)
	if g.IntN(3) == 0 {
		g.add("apply: service/%s, spec: {selector: {app: %[1]s}, ports: [{port: 80}]}, settle: false", name)
	}
	// On several nodes, it is chance whether a drain meets the budget.
	if g.OwnNodes == 1 && target != agentTarget && g.IntN(2) == 0 {
		g.add("apply: pdb/%s, spec: {selector: {matchLabels: {app: %[1]s}}, minAvailable: %s}, settle: false", name, pick(g, "1", "2", "50%"))
	}
	switch target {
	case webTarget:
		strategy := pick(g, "{}", "{type: Recreate}", "{rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}",
			"{rollingUpdate: {maxSurge: 2, maxUnavailable: 0}}", "{rollingUpdate: {maxSurge: 50%, maxUnavailable: 50%}}")
		g.add("apply: %s, spec: {replicas: %d, strategy: %s, revisionHistoryLimit: %d}", target, replicas, strategy, pick(g, 0, 1, 10))
	case dbTarget:
		claims := pick(g, "[]", "[{metadata: {name: data}}]")
		g.add("apply: %s, spec: {replicas: %d, podManagementPolicy: %s, volumeClaimTemplates: %s, persistentVolumeClaimRetentionPolicy: {whenScaled: %s}}",
			target, replicas, pick(g, "OrderedReady", "Parallel"), claims, pick(g, "Retain", "Delete"))
	case agentTarget:
		replicas = g.OwnNodes
		g.add("apply: %s, spec: {updateStrategy: %s}", target, pick(g, "{}", "{type: OnDelete}", "{rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}"))
	}
	g.replicas[target] = replicas
}

func (g *generator) edit() {
	target := g.existing(0, webTarget, dbTarget, agentTarget)
	var undo string
	switch {
	case target == "":
		return
	case target == webTarget && g.IntN(4) == 0:
		g.add("patch: %s, spec: {paused: true}", target)
		undo = "{paused: false}"
	case target == dbTarget && g.IntN(3) == 0:
		g.add("patch: %s, spec: {updateStrategy: {rollingUpdate: {partition: %d}}}, settle: false", target, 1+g.IntN(3))
		undo = "{updateStrategy: {rollingUpdate: {partition: 0}}}"
	}
	g.add(`image: %s, to: "app:%d"`, target, 1+g.IntN(3))
	if undo != "" {
		g.add("patch: %s, spec: %s", target, undo)
	}
}

func (g *generator) scale() {
	if target := g.existing(0, webTarget, dbTarget); target != "" {
		g.replicas[target] = g.IntN(6)
		g.add("scale: %s, to: %d", target, g.replicas[target])
	}
}

func (g *generator) remove() {
	switch target := g.existing(1, webTarget, dbTarget, agentTarget); {
	case target == "":
	case target != agentTarget && g.IntN(2) == 0: // the Pods of a DaemonSet have one name, but are not alike
		g.add("delete: pod/%s-*, first: %d", targetName(target), 1+g.IntN(2))
	default:
		g.add("delete: %s, propagationPolicy: %s", target, pick(g, "Background", "Foreground"))
		delete(g.replicas, target)
		g.create()
	}
}

func (g *generator) failPod() {
	target := g.existing(1, webTarget, dbTarget)
	if target == "" {
		return
	}
	g.add("behave: pod/%s-*, first: 1, to: unready", targetName(target))
	if target == dbTarget {
		g.add("delete: pod/db-0")
		return
	}
	g.replicas[target]-- // the Pod that is not ready goes first
	g.add("scale: %s, to: %d", target, g.replicas[target])
}

func (g *generator) failRollout() {
	target := g.existing(1, webTarget, dbTarget)
	if target == "" {
		return
	}
	g.add("behave: %s, to: %s", target, pick(g, "unready", "no-image"))
	g.add("behave: %s, to: run", target)
	if target == dbTarget { // an ordered set waits for its broken Pod for ever
		g.add("delete: pod/db-%d", g.replicas[target]-1)
		return
	}
	// A real rollout that is stuck at once says ReplicaSetUpdated, or sometimes still NewReplicaSetCreated.
	g.ignore("^Deployment web status.conditions.Progressing.(reason|message)")
}

func (g *generator) runJob() {
	outcome := pick(g, "Complete", "Complete", "Failed")
	if outcome == "Failed" {
		g.add("apply: job/work, spec: {backoffLimit: 0}, pod: exit=%d, settle: false", 1+g.IntN(3))
	} else {
		g.add("apply: job/work, spec: {completions: %d, parallelism: %d, completionMode: %s}, settle: false",
			1+g.IntN(3), 1+g.IntN(3), pick(g, "Indexed", "NonIndexed"))
	}
	g.add("until: job/work, status: {conditions: [{type: %s}]}", outcome)
	g.add("delete: job/work, propagationPolicy: Background")
}

// disrupt takes a node out of service, and puts it back.
func (g *generator) disrupt() {
	node := fmt.Sprint("node/$ns-", 1+g.IntN(g.OwnNodes))
	if g.OwnNodes > 1 { // which Pods were on the node is chance
		g.ignore("^Made|^Answer")
	}
	switch choice := g.IntN(12); {
	case choice == 0 && g.OwnNodes == 1: // it is rare because it takes a minute
		g.add("behave: %s, to: lost, settle: false", node)
		_, hasAgent := g.replicas[agentTarget]
		g.add("until: %s, spec: {taints: [{effect: NoExecute}]}, settle: %t", node, !hasAgent)
		if hasAgent { // on the oracle too, it is chance whether the set was last counted before the node's taint or after
			g.add("patch: %s, metadata: {annotations: {recount: '%d'}}", agentTarget, len(g.Steps))
		}
		g.add("behave: %s, to: ready, settle: false", node)
		g.add("until: %s, status: {conditions: [{type: Ready, status: 'True'}]}", node)
	case choice < 5:
		g.add("patch: %s, spec: {taints: [{key: broken, effect: NoExecute}]}", node)
		g.add("patch: %s, spec: {taints: null}", node)
	default:
		g.add("drain: %s", node)
		g.add("patch: %s, spec: {unschedulable: false}", node)
	}
}
