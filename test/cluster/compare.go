package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// neverCompared is ignored in every scenario.
var neverCompared = []string{
	// The provisioner and the resizer are stand-ins.
	`^Event PersistentVolumeClaim .* (Provisioning|ProvisioningSucceeded|ExternalProvisioning|ExternalExpanding|Resizing|VolumeResizeSuccessful|FileSystemResize\w+):`,
	// The oracle has no cloud provider.
	`^Event Service .* \w+LoadBalancer:`,
	// A real controller has lost a race, or acted on a stale cache.
	`^Event .* FailedToUpdateEndpoint(Slices)?:`,
	`^Event .* Warning .*(the object has been modified|already exists|not found$)`,
}

var (
	variantPattern = regexp.MustCompile(` ~\d+$`)
	// waitPattern finds an Event that is certain only while its claim waits, as the controller may not have looked in time.
	waitPattern = regexp.MustCompile(`^Event (PersistentVolumeClaim .*) Normal WaitFor(FirstConsumer|PodScheduled):`)
)

// leaves returns a state without what is ignored, each object as the scalars in it by their paths.
func leaves(s state, ignored *regexp.Regexp) state {
	all := census{}
	for key, value := range s {
		name := variantPattern.ReplaceAllString(key, "")
		wait := waitPattern.FindStringSubmatch(name)
		if ignored.MatchString(name) || wait != nil && text(s, wait[1], "status", "phase") != "Pending" {
			continue
		}
		flat := object{}
		flatten(flat, "", value)
		delete(flat, "count")
		for path := range flat {
			if ignored.MatchString(name + " " + path) {
				delete(flat, path)
			}
		}
		all.add(name, flat, max(1, number(value, "count")))
	}
	return all.state()
}

// differences describes the first step after which two recordings differ, or returns "". If one is shorter, it compares what both have.
func (sc *scenario) differences(want, got recording) string {
	ignored := regexp.MustCompile("(?:" + strings.Join(slices.Concat(neverCompared, sc.Ignore), ")|(?:") + ")")
	for i := range min(len(want.steps), len(got.steps)) {
		lines := compare(leaves(want.steps[i].state, ignored), leaves(got.steps[i].state, ignored))
		if len(lines) > 25 {
			lines = append(lines[:25], fmt.Sprintf("and %d more", len(lines)-25))
		}
		if lines != nil {
			return fmt.Sprintf("after step %s:\n    %s", want.steps[i].title, strings.Join(lines, "\n    "))
		}
	}
	return ""
}

func compare(want, got state) (lines []string) {
	for _, name := range sortedKeys(mergePatch(want, got)) {
		wanted, found := child(want, name), child(got, name)
		switch {
		case found == nil:
			lines = append(lines, "missing: "+name+summary(wanted))
		case wanted == nil:
			lines = append(lines, "extra:   "+name+summary(found))
		default:
			for _, path := range sortedKeys(mergePatch(wanted, found)) {
				lines = append(lines, fmt.Sprintf("%s %s: got %s, want %s", name, path, encode(found[path]), encode(wanted[path])))
			}
		}
	}
	return lines
}

func summary(o object) string {
	part := only(o, "count", "steps", "pods", "status.phase", "status.conditions.Ready.status", "spec.nodeName", "spec.replicas")
	if len(part) == 0 {
		return ""
	}
	return " " + encode(part)
}

// verdict compares the outcome of a play with a recording, and returns "" if they match.
func (sc *scenario) verdict(want, got recording, err error) string {
	switch d := sc.differences(want, got); {
	case want.digest != sc.digest():
		return "it is new or has changed, and needs recording"
	case d != "":
		return d
	case err != nil:
		return err.Error()
	case len(want.steps) != len(got.steps):
		return fmt.Sprintf("got %d states, want %d", len(got.steps), len(want.steps))
	}
	return ""
}
