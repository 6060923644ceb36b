package main

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func load(t *testing.T, text string) ([]*scenario, error) {
	file := filepath.Join(t.TempDir(), "topic.yaml")
	must(t, os.WriteFile(file, []byte(text), 0o600))
	return loadScenarios(file)
}

// TestPlantedDifferences plays a scenario as it is, and with one more step that stands for a controller's mistake.
func TestPlantedDifferences(t *testing.T) {
	play := func(t *testing.T, last string) (*scenario, recording) {
		scenarios, err := load(t, fmt.Sprintf(`[{name: a, placement: spread, steps: [
			{apply: deployment/web, spec: {replicas: 3}, record: false},
			{apply: pod/own, spec: {nodeName: node-1}, pod: manual, record: false}, {%s}]}]`, last))
		must(t, err)
		got, err := playInBubble(t, scenarios[0])
		must(t, err)
		return scenarios[0], got
	}
	sc, want := play(t, "wait: 0s")
	if _, again := play(t, "wait: 0s"); sc.differences(want, again) != "" {
		t.Errorf("what is generated shows as a difference %s", sc.differences(want, again))
	}
	for _, tc := range []struct{ name, step, want string }{
		{"one of several equal Pods", `patch: pod/web-*, first: 1, metadata: {labels: {a: b}}`, `metadata.labels.a: got "b"`},
		{"a Pod that was replaced", `delete: pod/web-*, first: 1`, "Made web-#1-* count: got 4, want 3"},
		{"a wrong hash", `patch: replicaset/web-#1, metadata: {labels: {pod-template-hash: bcdfg456}}`, `got "bcdfg456", want "#1"`},
		{"a Pod that is not ready", `behave: pod/web-*, first: 1, to: unready`, "status.conditions.Available.reason"},
		{"a field that is not at its default", `patch: deployment/web, spec: {revisionHistoryLimit: 3}`, "spec.revisionHistoryLimit: got 3"},
		{"a message", `setStatus: pod/own, status: {conditions: [{type: A, status: "True", message: why}]}`, `A.message: got "why"`},
		{"an Event", `apply: event/e, involvedObject: {kind: Pod, name: own, namespace: $ns}, reason: Odd`, "extra:   Event Pod own"},
		{"a taint", `patch: node/node-3, spec: {taints: [{key: a, effect: NoSchedule}]}`, "Node node-3 spec.taints[0].key"},
		{"a Pod more on a node", `apply: pod/more, spec: {nodeName: node-1}`, "Spread"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			if _, got := play(t, tc.step); !strings.Contains(sc.differences(want, got), tc.want) {
				t.Errorf("the differences are %q, want %q among them", sc.differences(want, got), tc.want)
			}
		})
	}
}

// TestOrderOfChanges gives a history changes that break a promise for a moment.
func TestOrderOfChanges(t *testing.T) {
	member := func(kind, name, owner, rest string) object {
		return merged(decode(rest), decode(fmt.Sprintf(
			`{"kind":%q,"metadata":{"name":%q,"uid":%[2]q,"ownerReferences":[{"controller":true,"uid":%q}]}}`, kind, name, owner)))
	}
	const ready = `{"status":{"conditions":[{"type":"Ready","status":"True"}]}}`
	rolling := member("Deployment", "d", "", `{"spec":{"replicas":1,"strategy":{"rollingUpdate":{"maxSurge":"25%","maxUnavailable":"25%"}}}}`)
	recreating := member("Deployment", "d", "", `{"spec":{"replicas":1,"strategy":{"type":"Recreate"}}}`)
	set := member("StatefulSet", "s", "", `{"spec":{"podManagementPolicy":"OrderedReady"}}`)
	oldSet, oldPod := member("ReplicaSet", "old", "d", `{"spec":{"replicas":1}}`), member("Pod", "a", "old", ready)
	newSet, newPod := member("ReplicaSet", "new", "d", `{"spec":{"replicas":1}}`), member("Pod", "b", "new", ready)
	for _, tc := range []struct {
		name    string
		made    []object
		deleted object
		want    string
	}{
		{"within the bounds", []object{rolling, oldSet, oldPod, newSet, newPod}, oldPod, `{}`},
		{"surge", []object{rolling, oldSet, member("ReplicaSet", "new", "d", `{"spec":{"replicas":2}}`)}, nil, `{"Broken d":["passed maxSurge"]}`},
		{"unavailability", []object{rolling, oldSet, oldPod, newSet}, oldPod, `{"Broken d":["passed maxUnavailable"]}`},
		{"overlap", []object{recreating, oldSet, oldPod, newSet, newPod}, oldPod, `{"Broken d":["made a Pod while those of another template were left"]}`},
		{"haste", []object{set, member("Pod", "s-0", "s", `{}`), member("Pod", "s-1", "s", `{}`)}, nil, `{"Order s":["make s-0","make s-1 without waiting for s-0"]}`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			h := newHistory()
			if tc.deleted != nil { // watches of different kinds need not deliver in order
				h.add(change{before: tc.deleted, revision: len(tc.made)})
			}
			for i, o := range tc.made {
				h.add(change{after: o, revision: i})
			}
			if got := encode(h.endStep()); got != tc.want {
				t.Errorf("got %s, want %s", got, tc.want)
			}
		})
	}
}

func TestRecordingsSurviveSaving(t *testing.T) {
	topic, err := loadTopic("testdata/basics.yaml")
	must(t, err)
	file := filepath.Join(t.TempDir(), "copy.yaml")
	must(t, saveRecordings(file, topic.scenarios, topic.recordings))
	got, err := loadRecordings(file)
	must(t, err)
	if len(got) == 0 || !reflect.DeepEqual(got, topic.recordings) {
		t.Errorf("the %d recordings that were read differ from those that were saved", len(got))
	}
}

func TestGeneratedScenariosPrintAsTheyPlay(t *testing.T) {
	for seed := range uint64(50) {
		printed, err := load(t, generate(seed).yaml())
		must(t, err)
		if want := generate(seed); !reflect.DeepEqual(printed[0], want) || want.alone() {
			t.Fatalf("seed %d reads back as another scenario, or needs the cluster to itself:\n%s", seed, want.yaml())
		}
	}
}

func TestBadScenarios(t *testing.T) {
	for step, want := range map[string]string{
		`{apply: pod/a, delete: pod/a}`:  "just one of the keys",
		`{apply: pot/a}`:                 "not a known kind",
		`{scale: job/a}`:                 `need the key "to"`,
		`{evict: pod/a, frist: 1}`:       "does not take the keys [frist]",
		`{wait: soon}`:                   "invalid duration",
		`{apply: pod/a, record: false}`:  "records no step",
		`{patch: pod/a, type: whatever}`: "type of a patch",
	} {
		if _, err := load(t, "[{name: a, steps: ["+step+"]}]"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", step, err, want)
		}
	}
}
