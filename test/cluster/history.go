package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A history keeps what the settled objects do not show: the Events, the Pods that were made, and the order of changes.
type history struct {
	events map[string]bool
	made   []string

	// world has the objects by UID, as they were before the pending changes.
	world   map[string]object
	pending []change
	// disturbed is whether the scenario itself has made, removed or changed Pods or nodes in this step.
	disturbed bool
}

func newHistory() *history { return &history{events: map[string]bool{}, world: map[string]object{}} }

func (h *history) begin(st *step) {
	removes := st.verb == "delete" || st.verb == "evict" || st.verb == "apply" && st.kind.name == "Pod"
	h.disturbed = h.disturbed || removes || st.kind.name == "Node"
}

func (h *history) add(c change) {
	o := c.last()
	if kindOf(o) != "Event" {
		h.pending = append(h.pending, c)
		if kindOf(o) == "Pod" && c.before == nil {
			h.made = append(h.made, nameOf(o))
		}
		return
	}
	if text(o, "source", "component") == "kubelet" || text(o, "reportingComponent") == "kubelet" {
		return
	}
	message := strings.TrimPrefix(text(o, "message"), "(combined from similar events): ")
	h.events[fmt.Sprintf("%s %s %s %s: %s", text(o, "involvedObject", "kind"), text(o, "involvedObject", "name"),
		text(o, "type"), text(o, "reason"), strings.Join(strings.Fields(message), " "))] = true
}

// endStep goes through the step's changes in the order of their revisions, and returns the lines Order and Broken.
func (h *history) endStep() map[string][]string {
	slices.SortStableFunc(h.pending, func(a, b change) int { return a.revision - b.revision })
	lines := map[string][]string{}
	resized := map[string]bool{}
	for _, c := range h.pending {
		uid := uidOf(c.last())
		if c.after == nil {
			delete(h.world, uid)
		} else {
			h.world[uid] = c.after
		}
		// The bounds of a Deployment hold again only when it has caught up with a new size or strategy.
		if kindOf(c.last()) == "Deployment" && c.before != nil {
			bounds := func(o object) string { return encode(only(child(o, "spec"), "replicas", "strategy")) }
			resized[uid] = resized[uid] || bounds(c.before) != bounds(c.after)
		}
		owner := h.owner(c.last())
		if kindOf(owner) == "StatefulSet" && text(owner, "spec", "podManagementPolicy") == "OrderedReady" && !h.disturbed {
			if line := h.orderOf(c, owner); line != "" {
				lines["Order "+nameOf(owner)] = append(lines["Order "+nameOf(owner)], line)
			}
		}
		if deployment := h.deploymentOf(c.last()); deployment != nil && !resized[uidOf(deployment)] {
			if line := h.breach(c, deployment); line != "" {
				lines["Broken "+nameOf(deployment)] = []string{line}
			}
		}
	}
	h.pending, h.disturbed = nil, false
	return lines
}

func (h *history) owner(o object) object { return h.world[text(controllerOf(o), "uid")] }

func (h *history) deploymentOf(o object) object {
	if kindOf(o) == "Pod" {
		o = h.owner(o)
	}
	if owner := h.owner(o); kindOf(o) == "ReplicaSet" && kindOf(owner) == "Deployment" {
		return owner
	}
	return nil
}

// startsDeletion reports whether a change is the first sign that a controller has deleted a Pod.
func startsDeletion(c change) bool {
	return c.before != nil && !terminating(c.before) && (c.after == nil || terminating(c.after)) &&
		condition(c.last(), "DisruptionTarget") == nil
}

func (h *history) orderOf(c change, set object) string {
	pod := c.last()
	var line string
	switch {
	case kindOf(pod) != "Pod":
		return ""
	case c.before == nil:
		line = "make " + nameOf(pod)
	case startsDeletion(c) && !finished(c.before):
		line = "delete " + nameOf(pod)
	default:
		return ""
	}
	var unready []string
	for uid, o := range h.world {
		if kindOf(o) == "Pod" && uid != uidOf(pod) && uidOf(h.owner(o)) == uidOf(set) && (terminating(o) || !isReady(o)) {
			unready = append(unready, nameOf(o))
		}
	}
	if unready == nil {
		return line
	}
	slices.Sort(unready)
	return line + " without waiting for " + strings.Join(unready, ", ")
}

// breach says which of a Deployment's promises a change has broken, if any.
func (h *history) breach(c change, deployment object) string {
	o := c.last()
	var wanted, ready, others int
	for _, member := range h.world {
		switch {
		case uidOf(h.deploymentOf(member)) != uidOf(deployment):
		case kindOf(member) == "ReplicaSet":
			wanted += number(member, "spec", "replicas")
		case !finished(member):
			if isReady(member) && !terminating(member) {
				ready++
			}
			if uidOf(h.owner(member)) != uidOf(h.owner(o)) {
				others++
			}
		}
	}
	replicas, strategy := number(deployment, "spec", "replicas"), child(deployment, "spec", "strategy")
	if text(strategy, "type") == "Recreate" {
		if kindOf(o) == "Pod" && c.before == nil && others > 0 {
			return "made a Pod while those of another template were left"
		}
		return ""
	}
	surge := int(math.Ceil(share(at(strategy, "rollingUpdate", "maxSurge"), replicas)))
	unavailable := int(share(at(strategy, "rollingUpdate", "maxUnavailable"), replicas))
	if surge == 0 && unavailable == 0 {
		unavailable = 1
	}
	switch {
	case kindOf(o) == "ReplicaSet" && number(c.after, "spec", "replicas") > number(c.before, "spec", "replicas") && wanted > replicas+surge:
		return "passed maxSurge"
	case kindOf(o) == "Pod" && !h.disturbed && startsDeletion(c) && isReady(c.before) && ready < replicas-unavailable:
		return "passed maxUnavailable"
	}
	return ""
}

// share returns a number, or a percentage of total.
func share(value any, total int) float64 {
	if percent, err := strconv.Atoi(strings.TrimSuffix(text(value), "%")); err == nil {
		return float64(percent*total) / 100
	}
	return float64(number(value))
}
