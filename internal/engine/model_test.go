package engine_test

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

// This file checks the write path against a model. In each round, several clients send one random request each, at
// once. All read the same state before any commits, so they lose races. The codes that they get and the state that
// they leave must be those of the model, for some order of the requests.

// fresh stands in the model for a UID or a version that the server has made up in this round.
const fresh = "fresh"

// A boat is what the model knows of an object.
type boat struct {
	uid, version     string
	generation       int64
	size, statusSize int64
	finalizers       string // with spaces between them
	owner, ownerUID  string
	applied          bool // the size belongs to the manager that applies
	terminating      bool
}

// A fleet is the model's state: the boats by name.
type fleet map[string]boat

// A request has the arguments of every verb. Each verb uses some.
type request struct {
	verb, name string
	dryRun     bool
	sent       boat           // the UID and version are those of an earlier read
	read       map[string]any // the object of that read, if there was one
}

var verbs = []string{
	"create", "create", "apply", "update", "update status", "patch", "patch status", "patch scale",
	"patch finalizers", "patch owner", "patch owner", "delete", "delete by UID", "delete by version",
}

// do changes the model as the request should change the server, and returns the code.
func (f fleet) do(r request) int {
	old, exists := f[r.name]
	next, code := old, 200
	setsSize := slices.Contains([]string{"create", "apply", "update", "patch", "patch scale"}, r.verb)
	switch {
	case !exists && r.verb != "create" && r.verb != "apply":
		return 404
	case (strings.HasPrefix(r.verb, "update") || r.verb == "delete by version") && r.sent.version != old.version,
		r.verb == "delete by UID" && r.sent.uid != old.uid:
		return 409
	case setsSize && r.sent.size < 0:
		return 422
	case exists && r.verb == "create":
		return 409
	case !exists:
		next, code = boat{uid: fresh}, 201
	}
	if setsSize && (!exists || r.sent.size != old.size) {
		next.size, next.generation, next.applied = r.sent.size, old.generation+1, false
	}
	switch r.verb {
	case "create":
		next.finalizers, next.owner, next.ownerUID = r.sent.finalizers, r.sent.owner, r.sent.ownerUID
	case "apply":
		next.applied = true
	case "update status", "patch status":
		next.statusSize = r.sent.statusSize
	case "patch finalizers":
		if old.terminating && !strings.Contains(old.finalizers, r.sent.finalizers) {
			return 422
		}
		next.finalizers = r.sent.finalizers
	case "patch owner":
		next.owner, next.ownerUID = r.sent.owner, r.sent.ownerUID
	case "delete", "delete by UID", "delete by version":
		if !old.terminating {
			next.terminating, next.generation = true, old.generation+1
		}
	}
	switch {
	case r.dryRun || next == old:
	case next.terminating && next.finalizers == "":
		delete(f, r.name)
	default:
		next.version = fresh
		f[r.name] = next
	}
	return code
}

// collect deletes the boats whose owners are gone, until there are no more.
func (f fleet) collect() {
	for range len(f) {
		for name, b := range f {
			if b.owner != "" && f[b.owner].uid != b.ownerUID {
				f.do(request{verb: "delete", name: name})
			}
		}
	}
}

// explains reports whether some order of the requests gets their codes, and leads to the state.
func (f fleet) explains(requests []request, codes []int, state fleet) bool {
	if len(requests) == 0 {
		return maps.Equal(f, state)
	}
	for i, r := range requests {
		next := maps.Clone(f)
		if next.do(r) == codes[i] && next.explains(slices.Concat(requests[:i], requests[i+1:]), slices.Concat(codes[:i], codes[i+1:]), state) {
			return true
		}
	}
	return false
}

// since returns the state with whatever is new since an earlier one marked as fresh.
func (f fleet) since(earlier fleet) fleet {
	marked := fleet{}
	for name, b := range f {
		if b.uid != earlier[name].uid {
			b.uid = fresh
		}
		if b.version != earlier[name].version {
			b.version = fresh
		}
		marked[name] = b
	}
	return marked
}

// send returns the server's answer. Requests carry more than their verb may change, which the server must ignore.
func (r request) send(c *servertest.Client) servertest.Answer {
	verb, detail, _ := strings.Cut(r.verb, " ")
	path, query := boats+"/"+r.name, "?fieldManager="+verb
	if r.dryRun {
		query += "&dryRun=All"
	}
	if detail == "status" || detail == "scale" {
		path += "/" + detail
	}
	owners, finalizers := "null", "["+strings.ReplaceAll(r.sent.finalizers, " ", ",")+"]"
	if r.sent.owner != "" {
		owners = fmt.Sprintf(`[{apiVersion: example.com/v1, kind: Boat, name: %s, uid: %q}]`, r.sent.owner, r.sent.ownerUID)
	}
	content := fmt.Sprintf(`spec: {size: %d}, status: {size: %d}`, r.sent.size, r.sent.statusSize)
	switch r.verb {
	case "create":
		return c.Do("POST", boats+query, newBoat(r.name+", finalizers: "+finalizers+", ownerReferences: "+owners, content))
	case "apply":
		return c.Do("PATCH", path+query+"&force=true", newBoat(r.name, content), "Content-Type", "application/apply-patch+yaml")
	case "update", "update status":
		object := jsonx.CloneObject(r.read)
		jsonx.Set(object, r.sent.size, "spec", "size")
		jsonx.Set(object, r.sent.statusSize, "status", "size")
		return c.Do("PUT", path+query, string(jsonx.Append(nil, object)))
	case "patch", "patch status":
		return c.Do("PATCH", path+query, "{"+content+"}")
	case "patch scale":
		return c.Do("PATCH", path+query, fmt.Sprintf(`{spec: {replicas: %d}}`, r.sent.size))
	case "patch finalizers":
		return c.Do("PATCH", path+query, `{metadata: {finalizers: `+finalizers+`}}`)
	case "patch owner":
		return c.Do("PATCH", path+query, `{metadata: {ownerReferences: `+owners+`}}`)
	}
	options := map[string]string{"by UID": fmt.Sprintf("uid: %q", r.sent.uid), "by version": fmt.Sprintf("resourceVersion: %q", r.sent.version)}[detail]
	options = "preconditions: {" + options + "}"
	if r.dryRun {
		options += ", dryRun: [All]"
	}
	return c.Do("DELETE", path, "{"+options+"}")
}

func boatOf(object map[string]any) boat {
	meta := jsonx.Map(object, "metadata")
	b := boat{
		uid: jsonx.String(meta, "uid"), version: jsonx.String(meta, "resourceVersion"),
		finalizers: strings.Join(jsonx.Strings(meta, "finalizers"), " "), terminating: meta["deletionTimestamp"] != nil,
		applied: slices.ContainsFunc(jsonx.Maps(meta, "managedFields"), func(entry map[string]any) bool {
			return entry["operation"] == "Apply" && jsonx.Map(entry, "fieldsV1", "f:spec", "f:size") != nil
		}),
	}
	b.generation, _ = jsonx.Int(meta, "generation")
	b.size, _ = jsonx.Int(object, "spec", "size")
	b.statusSize, _ = jsonx.Int(object, "status", "size")
	for _, owner := range jsonx.Maps(meta, "ownerReferences") {
		b.owner, b.ownerUID = jsonx.String(owner, "name"), jsonx.String(owner, "uid")
	}
	return b
}

// reads are all the states in which each boat has been seen, oldest first.
type reads map[string][]map[string]any

func (seen reads) list(c *servertest.Client) fleet {
	state := fleet{}
	for _, object := range jsonx.Maps(c.Want(200, "GET", boats, "").Object(), "items") {
		name := jsonx.String(object, "metadata", "name")
		state[name], seen[name] = boatOf(object), append(seen[name], object)
	}
	return state
}

// pick returns a boat's name and a read of it: mostly the latest, and nil if there is none.
func (seen reads) pick(random *rand.Rand) (string, map[string]any) {
	name := []string{"ark", "barge", "canoe"}[random.IntN(3)]
	all := seen[name]
	switch {
	case len(all) == 0:
		return name, nil
	case random.IntN(4) == 0:
		return name, all[random.IntN(len(all))]
	}
	return name, all[len(all)-1]
}

func (seen reads) randomRequest(random *rand.Rand) request {
	r := request{verb: verbs[random.IntN(len(verbs))], dryRun: random.IntN(10) == 0}
	if r.name, r.read = seen.pick(random); r.read == nil {
		r.verb = "create"
	}
	read := boatOf(r.read)
	r.sent = boat{
		uid: read.uid, version: read.version, size: []int64{-1, 1, 1, 2, 2, 3}[random.IntN(6)], statusSize: 1 + random.Int64N(2),
		finalizers: []string{"", "", "a.io/x", "a.io/y", "a.io/x a.io/y"}[random.IntN(5)],
	}
	if r.verb == "patch scale" && r.sent.size > 0 {
		// As on the reference, even a scale that changes nothing may rewrite managedFields, which the model leaves out.
		r.sent.size += random.Int64N(1 << 30)
	}
	if name, owner := seen.pick(random); owner != nil && random.IntN(2) == 0 {
		r.sent.owner, r.sent.ownerUID = name, boatOf(owner).uid
	}
	return r
}

// stagger holds each client's write for as many milliseconds as the client's name says. It holds
// the collector's for longer than several rounds, so that they meet objects that have changed.
func stagger(_ context.Context, r *admission.Request) error {
	if n, err := strconv.Atoi(r.User.Name); err == nil {
		time.Sleep(time.Duration(n) * time.Millisecond)
	} else if r.Resource.Resource == "boats" {
		time.Sleep(time.Second)
	}
	return nil
}

func TestRandomWritesFollowTheModel(t *testing.T) {
	const seeds, rounds, clients = 8, 60, 4
	met := map[string]bool{}
	for seed := range uint64(seeds) {
		synctest.Test(t, func(t *testing.T) {
			random, seen, state := rand.New(rand.NewPCG(seed, 1)), reads{}, fleet{}
			s := servertest.Start(t, apiserver.Config{Admission: []admission.Plugin{admission.ValidateFunc(stagger)}}, boatCRD)
			var users [clients]*servertest.Client
			for i := range users {
				users[i] = s.As(strconv.Itoa(i+1), "system:masters")
			}
			for round := range rounds {
				var requests [clients]request
				var codes [clients]int
				var report [clients]string
				var sending sync.WaitGroup
				for i, user := range users {
					r := seen.randomRequest(random)
					requests[i] = r
					sending.Go(func() {
						answer := r.send(user)
						codes[i] = answer.Code
						report[i] = fmt.Sprintf("%s %s %+v, dry run %t: %d %s", r.verb, r.name, r.sent, r.dryRun, answer.Code, jsonx.String(answer.Object(), "message"))
					})
				}
				sending.Wait()
				after := seen.list(s.Client)
				if !state.explains(requests[:], codes[:], after.since(state)) {
					t.Fatalf("seed %d, round %d: no order of\n%s\nleads from %+v\nto %+v", seed, round, strings.Join(report[:], "\n"), state, after)
				}
				for i, r := range requests {
					met[fmt.Sprint(r.verb, " ", codes[i])] = true
				}
				state = after
				if round%4 < 3 {
					continue
				}
				time.Sleep(time.Minute)
				want := maps.Clone(after)
				want.collect()
				state = seen.list(s.Client)
				if !maps.Equal(state.since(after), want) {
					t.Fatalf("seed %d, round %d: the collector went from %+v\nto %+v,\nwant %+v", seed, round, after, state, want)
				}
				if !maps.Equal(state, after) {
					met["a collection"] = true
				}
			}
		})
	}
	for _, outcome := range []string{
		"create 409", "apply 201", "apply 200", "update 200", "update 409", "update 422", "update status 200", "patch scale 200",
		"patch finalizers 422", "delete by UID 409", "delete by version 200", "delete by version 409", "a collection",
	} {
		if !met[outcome] && !t.Failed() {
			t.Errorf("no seed leads to %s", outcome)
		}
	}
}
