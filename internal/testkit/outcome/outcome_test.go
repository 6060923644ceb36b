package outcome_test

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/internal/testkit/history"
	"github.com/coracle-k8s/coracle/internal/testkit/outcome"
	"github.com/coracle-k8s/coracle/storage"
)

// calm is the writes of a run, one on each line. A word after a dollar sign is chosen anew for each run.
const calm = `
secrets {kind: Secret, metadata: {name: key}, data: {password: $PASSWORD64}}
pods {kind: Pod, metadata: {name: web-$SUFFIX, generateName: web-, uid: $UID}, spec: {nodeName: node-1}, status: {podIP: $IP, phase: Running}}
configmaps {kind: ConfigMap, metadata: {name: dump-$DATE-$WORD}, data: {k$WORD: kept, url: "db://$PASSWORD@$IP", sum: x$HASH}}
networkpolicies {kind: NetworkPolicy, metadata: {name: deny-$SUFFIX, generateName: deny-}}
leases.coordination.k8s.io {kind: Lease, metadata: {name: leader}, spec: {leaseTransitions: 0}}
ships {kind: Ship, metadata: {name: a, generation: 2}, spec: {size: 3, ports: [$PORTS]}, status: {pod: web-$SUFFIX, uid: $UID, since: "$TIME", until: "$TIME", work: $NUMBER, observedGeneration: 2, conditions: [$CONDITIONS]}}
boats {kind: Boat, metadata: {name: b}, status: {conditions: [{type: Moored, status: "True"}, {type: Sailing, status: "False"}]}}
`

func play(t *testing.T, script string, seed uint64) *outcome.Sample {
	random := rand.New(rand.NewPCG(seed, 0))
	word := func(length int) string { return fmt.Sprintf("z%016x", random.Uint64())[:length] }
	either := func(a, b string) string { return []string{a + ", " + b, b + ", " + a}[random.IntN(2)] }
	now, password := time.Date(2000, 1, 1+int(seed), 0, 0, int(seed), 0, time.UTC), word(12)
	script = strings.NewReplacer(
		"$PASSWORD64", base64.StdEncoding.EncodeToString([]byte(password)), "$PASSWORD", password, "$HASH", fmt.Sprintf("%x", sha256.Sum256([]byte(password))),
		"$SUFFIX", word(5), "$WORD", word(8), "$OTHER", word(12), "$UID", fmt.Sprintf("%08x-0000-4000-8000-000000000000", random.Uint32()),
		"$IP", fmt.Sprint("10.0.0.", random.IntN(250)), "$DATE", now.Format(time.DateOnly), "$TIME", now.Format(time.RFC3339), "$NUMBER", fmt.Sprint(seed),
		"$PORTS", either("80", "443"), "$CONDITIONS", either(`{type: Ready, status: "True", reason: Fine}`, `{type: Afloat, status: "True"}`),
	).Replace(script)

	s, err := store.Open(t.Context(), storage.NewMemory(), store.Options{})
	must(t, err)
	defer func() { must(t, s.Close()) }()
	var records []history.Record
	for line := range strings.Lines(strings.TrimSpace(script)) {
		resource, text, _ := strings.Cut(line, " ")
		data, err := yaml.YAMLToJSON([]byte(text))
		must(t, err)
		object, err := jsonx.DecodeObject(data)
		must(t, err)
		w := storage.Write{Key: storage.Key{Resource: resource, Namespace: "shop", Name: jsonx.String(object, "metadata", "name")}}
		r := history.Record{Key: w.Key, Before: s.Snapshot().Get(w.Key)}
		if r.Before != nil {
			w.Revision = r.Before.Revision
		}
		if object["kind"] != nil { // otherwise it is deleted
			w.Value = jsonx.AppendObject(nil, object)
		}
		_, err = s.Commit(t.Context(), w)
		must(t, err)
		r.After = s.Snapshot().Get(w.Key)
		records = append(records, r)
	}
	return outcome.NewSample(s.Snapshot(), records)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func baseline(t *testing.T, ignored ...outcome.Exception) *outcome.Baseline {
	var runs [][]*outcome.Sample
	var names [][]outcome.Name
	for seed := range uint64(4) {
		s := play(t, calm, seed)
		runs, names = append(runs, []*outcome.Sample{s}), append(names, s.Names())
	}
	restarted := play(t, strings.Replace(calm, "size: 3", "size: 4", 1), 0) // which must not free a number in the spec
	return outcome.NewBaseline(outcome.Calm{Runs: runs, Restarted: restarted}, outcome.LearnNames(names), ignored)
}

func TestChanceIsNoDifference(t *testing.T) {
	b := baseline(t)
	for seed := range uint64(200) {
		if lines := b.Compare(play(t, calm, seed), false); lines != nil {
			t.Errorf("seed %d: %q", seed, lines)
		}
	}
}

func TestCompare(t *testing.T) {
	const lease = "leases.coordination"
	b := baseline(t)
	for _, tc := range []struct{ name, old, new, want string }{
		{"a lease may differ", "leaseTransitions: 0", "leaseTransitions: 1", ""},
		{"so may the managedFields", "generation: 2", "generation: 2, managedFields: [{manager: b}]", ""},
		{"a word may stand for a time", `"$TIME"`, "unknown", ""},
		{"a status may tell of trouble", "work:", "retries: 2, lastError: lost, message: again, work:", ""},
		{"a false condition is as good as none", "$CONDITIONS", `$CONDITIONS, {type: Degraded, status: "False"}`, ""},
		{"a true one is not", "$CONDITIONS", `$CONDITIONS, {type: Degraded, status: "True"}`, `ships shop/a: .status.conditions[Degraded].status is "True", a calm run has (none)`},
		{"a false one may be missing", `, {type: Sailing, status: "False"}`, "", ""},
		{"a true one may not", `{type: Moored, status: "True"}, `, "", `boats shop/b: .status.conditions[Moored].status is (none), a calm run has "True"`},
		{"a number", "size: 3", "size: 4", "ships shop/a: .spec.size is 4, a calm run has 3"},
		{"an item twice", "$PORTS", "$PORTS, 80", "ships shop/a: .spec.ports[] is 443, 80, 80, a calm run has 443, 80"},
		{"a value that varies must be there", "work: $NUMBER,", "", "ships shop/a: .status.work is (none), a calm run has 0"},
		{"a status that is behind", "observedGeneration: 2", "observedGeneration: 1", "ships shop/a: .status.observedGeneration is <an older one>, a calm run has <the latest>"},
		{"a value under a random key", "kept", "lost", `configmaps shop/dump-*: .data.* is "lost", a calm run has "kept"`},
		{"a wrong copy", "//$PASSWORD", "//$OTHER", "configmaps shop/dump-*: .data.url does not hold .data.password of secrets shop/key, as it does in a calm run"},
		{"a wrong hash", "$HASH", "$OTHER", "configmaps shop/dump-*: .data.sum does not hold the hash of .data.password of secrets shop/key, as it does in a calm run"},
		{"a secret stays hidden", "data: {password", "data: {user: YQ==, password", "secrets shop/key: .data.user is (hidden ac8d83), a calm run has (none)"},
		{"one too many", lease, "networkpolicies {kind: NetworkPolicy, metadata: {name: deny-bbbbb, generateName: deny-}}\n" + lease, "2 NetworkPolicies, a calm run has 1 (shop/deny-*)"},
		{"one too many with the program's own name", lease, "configmaps {kind: ConfigMap, metadata: {name: dump-$DATE-$OTHER}}\n" + lease, "2 ConfigMaps, a calm run has 1 (shop/dump-*)"},
		{"a stranger", lease, "configmaps {kind: ConfigMap, metadata: {name: extra}}\n" + lease, "configmaps shop/extra exists, a calm run does not have it"},
		{"a loss", lease, "secrets {metadata: {name: key}}\n" + lease, "secrets shop/key is missing, a calm run has it"},
		{"made again", lease, "ships {kind: Ship, metadata: {name: a}}\nships {metadata: {name: a}}\n" + lease, "ships shop/a was deleted and made again once, in a calm run never"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			if !strings.Contains(calm, tc.old) {
				t.Fatalf("the script has no %q", tc.old)
			}
			got, _, _ := strings.Cut(strings.Join(b.Compare(play(t, strings.Replace(calm, tc.old, tc.new, 1), 9), false), "\n"), "\n")
			if got != tc.want {
				t.Errorf("got  %s\nwant %s", got, tc.want)
			}
		})
	}
}

func TestExceptions(t *testing.T) {
	sample := play(t, strings.Replace(calm, "size: 3", "size: 4", 1), 9)
	for text, ignores := range map[string]bool{"ships": true, ".spec": true, " ships  .spec.size ": true, ".spec.s": false, "pods .spec": false} {
		e, err := outcome.ParseException(text)
		must(t, err)
		if lines := baseline(t, e).Compare(sample, false); (lines == nil) != ignores {
			t.Errorf("with %q: %q", text, lines)
		}
	}
	for _, text := range []string{"", "Ship", "ships spec", "ships/status"} {
		if _, err := outcome.ParseException(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
