package rbac

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/internal/testkit/enginetest"
	"github.com/coracle-k8s/coracle/storage"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// open returns a store with the default roles, and the function that a later start calls.
func open(t testing.TB, backend storage.Backend) (s *store.Store, restart func()) {
	e, p := enginetest.New(t, backend, func(env *part.Env) part.Part { return Part(env, NewAuthorizer(env.Store)) })
	restart = func() { check(t, p.Seeds[0](t.Context())) }
	restart()
	return e.Store, restart
}

func openStore(t testing.TB) *store.Store {
	s, _ := open(t, storage.NewMemory())
	return s
}

func subject(kind, name string) string {
	return fmt.Sprintf(`{"apiGroup":%q,"kind":%q,"name":%q}`, group, kind, name)
}

// bindingTo returns the write of a new binding to a ClusterRole.
func bindingTo(namespace, name, role string, subjects ...string) storage.Write {
	key := storage.Key{Resource: clusterRoleBindings, Name: name}
	if namespace != "" {
		key.Resource, key.Namespace = roleBindings, namespace
	}
	return storage.Write{Key: key, Value: fmt.Appendf(nil, `{"roleRef":%s,"subjects":[%s]}`, subject("ClusterRole", role), strings.Join(subjects, ","))}
}

func bind(t testing.TB, s *store.Store, namespace, name, role string, subjects ...string) storage.Key {
	w := bindingTo(namespace, name, role, subjects...)
	if old := s.Snapshot().Get(w.Key); old != nil {
		w.Revision = old.Revision
	}
	_, err := s.Commit(t.Context(), w)
	check(t, err)
	return w.Key
}

func edit(t *testing.T, s *store.Store, key storage.Key, change func(map[string]any)) {
	old := s.Snapshot().Get(key)
	object, err := jsonx.DecodeObject(old.Data)
	check(t, err)
	change(object)
	_, err = s.Commit(t.Context(), storage.Write{Key: key, Revision: old.Revision, Value: jsonx.AppendObject(nil, object)})
	check(t, err)
}

func allowed(t testing.TB, a *Authorizer, r auth.Request) bool {
	d, err := a.Authorize(t.Context(), &r)
	check(t, err)
	return d.Verdict == auth.Allow
}

func TestDefaultsAreCanonicalAndAggregated(t *testing.T) {
	s, restart := open(t, storage.NewMemory())
	before := s.Snapshot()
	all := slices.Collect(before.Range(clusterRoles, "", storage.Key{}))
	for _, d := range defaults() {
		if !release.Default().In(d.Releases) {
			continue
		}
		e := before.Get(d.Key)
		object, err := jsonx.DecodeObject(e.Data)
		check(t, err)
		if canonical := jsonx.AppendObject(nil, object); !bytes.Equal(canonical, e.Data) || !d.Template.Matches(e.Data) || bytes.Contains(e.Data, []byte("#")) {
			t.Errorf("%v is stored as\n%s, want\n%s", d.Key, e.Data, canonical)
		}
		if aggregates(e) && !slices.Equal(gather(all, e).keys, roleOf(e).keys) {
			t.Errorf("%v does not have the rules that aggregation gives it", d.Key)
		}
	}
	restart()
	if s.Snapshot().Revision() != before.Revision() {
		t.Error("a second start wrote something")
	}
}

func TestAStartRestoresAndKeeps(t *testing.T) {
	s, restart := open(t, storage.NewMemory())
	edit(t, s, storage.Key{Resource: clusterRoles, Name: "system:discovery"}, func(o map[string]any) {
		o["rules"] = rulesValue([]rbacv1.PolicyRule{{Verbs: []string{"get"}, NonResourceURLs: []string{"/own"}}})
	})
	edit(t, s, storage.Key{Resource: clusterRoleBindings, Name: "system:monitoring"}, func(o map[string]any) {
		o["subjects"] = []any{map[string]any{"kind": "User", "name": "own"}}
	})
	edit(t, s, storage.Key{Resource: clusterRoleBindings, Name: "system:public-info-viewer"}, func(o map[string]any) {
		delete(o, "subjects")
		jsonx.Set(o, "false", "metadata", "annotations", autoUpdate)
	})
	restart()
	for _, tc := range []struct {
		user, group, path string
		want              bool
	}{
		{"u", "system:authenticated", "/apis", true}, {"u", "system:authenticated", "/own", true},
		{"u", "system:monitoring", "/metrics", true}, {"own", "", "/metrics", true},
		{"u", "system:unauthenticated", "/healthz", false},
	} {
		if got := allowed(t, NewAuthorizer(s), auth.Request{User: auth.User{Name: tc.user, Groups: []string{tc.group}}, Verb: "get", Path: tc.path}); got != tc.want {
			t.Errorf("%+v: got %t", tc, got)
		}
	}
	revision := s.Snapshot().Revision()
	restart()
	if s.Snapshot().Revision() != revision {
		t.Error("a further start wrote something")
	}
}

func TestAMissingPublicBindingFollowsThatOfDiscovery(t *testing.T) {
	for update, want := range map[string]bool{"false": false, "true": true} {
		s, restart := open(t, storage.NewMemory())
		edit(t, s, storage.Key{Resource: clusterRoleBindings, Name: "system:discovery"}, func(o map[string]any) {
			jsonx.Set(o, update, "metadata", "annotations", autoUpdate)
		})
		viewer := s.Snapshot().Get(storage.Key{Resource: clusterRoleBindings, Name: "system:public-info-viewer"})
		_, err := s.Commit(t.Context(), storage.Write{Key: viewer.Key, Revision: viewer.Revision})
		check(t, err)
		restart()
		anonymous := auth.Request{User: auth.User{Name: "u", Groups: []string{"system:unauthenticated"}}, Verb: "get", Path: "/healthz"}
		if got := allowed(t, NewAuthorizer(s), anonymous); got != want || s.Snapshot().Get(viewer.Key) == nil {
			t.Errorf("with autoupdate %s, anonymous users are allowed: %t, and the binding is %v", update, got, s.Snapshot().Get(viewer.Key))
		}
	}
}

// The index, kept up from the log and rebuilt when that has expired, decides as a scan of the bindings would.
func TestIndexFollowsBindings(t *testing.T) {
	s, random := openStore(t), rand.New(rand.NewPCG(1, 2))
	a := NewAuthorizer(s)
	pick := func(list ...string) string { return list[random.IntN(len(list))] }
	anySubject := func() string { return subject(pick("User", "Group"), pick("a", "b", "c", "d", "e", "f")) }
	model := map[storage.Key][]string{}
	for step := range 1000 {
		subjects := []string{anySubject(), anySubject()}
		key := bind(t, s, pick("", "x", "y"), pick("1", "2"), "view", subjects...)
		model[key] = subjects
		if random.IntN(3) == 0 {
			_, err := s.Commit(t.Context(), storage.Write{Key: key, Revision: s.Snapshot().Get(key).Revision})
			check(t, err)
			delete(model, key)
		}
		if random.IntN(50) == 0 {
			s.Expire("")
		}
		if random.IntN(2) == 0 {
			continue
		}
		r := auth.Request{User: auth.User{Name: pick("a", "b"), Groups: []string{pick("b", "c")}}, Verb: "get", Resource: "pods", Namespace: pick("", "x", "y")}
		want := false
		for key, subjects := range model {
			if slices.Contains(subjects, subject("User", r.User.Name)) || slices.Contains(subjects, subject("Group", r.User.Groups[0])) {
				want = want || key.Namespace == "" || key.Namespace == r.Namespace
			}
		}
		if got := allowed(t, a, r); got != want {
			t.Fatalf("step %d: %+v is allowed: %t, by %v", step, r, got, model)
		}
	}
}

// A lagging backend is a replica that, while it is behind, hears of changes only when it asks.
type lagging struct {
	storage.Backend
	storage.Follower
	behind bool
	held   []storage.Record
	fault  error
}

func (l *lagging) Follow(ctx context.Context, f storage.Follower) error {
	l.Follower = f
	return l.Backend.Follow(ctx, l)
}

func (l *lagging) Apply(revision int64, changes []storage.Record) {
	if l.behind {
		l.held = append(l.held, changes...)
	} else {
		l.Follower.Apply(revision, changes)
	}
}

func (l *lagging) Sync(context.Context) error {
	if len(l.held) > 0 && l.fault == nil {
		l.Follower.Apply(l.held[len(l.held)-1].Revision, l.held)
		l.held = nil
	}
	return l.fault
}

func TestReplicaCatchesUpBeforeItRefuses(t *testing.T) {
	backend := &lagging{Backend: storage.NewMemory()}
	s, _ := open(t, backend)
	a, r := NewAuthorizer(s), auth.Request{User: auth.User{Name: "alice"}, Verb: "get", Resource: "pods"}

	backend.behind, backend.fault = true, storage.ErrUnavailable
	_, err := backend.Commit(t.Context(), bindingTo("", "view", "view", subject("User", "alice")))
	check(t, err)
	if d, err := a.Authorize(t.Context(), &r); d.Verdict == auth.Allow || err != nil {
		t.Errorf("while it cannot catch up, Authorize = %v, %v; want a refusal by what it knows", d, err)
	}
	backend.fault = nil
	if !allowed(t, a, r) {
		t.Error("a grant made on another replica is not in force")
	}
}

func TestCostDoesNotGrowWithBindings(t *testing.T) {
	s := openStore(t)
	a, r := NewAuthorizer(s), auth.Request{User: auth.User{Name: "0"}, Verb: "get", Resource: "pods", Namespace: "x"}
	n := 0
	bindAndAsk := func() {
		bind(t, s, "x", strconv.Itoa(n), "view", subject("User", strconv.Itoa(n)))
		n++
		if !allowed(t, a, r) {
			t.Fatal("the request was refused")
		}
	}
	few := testing.AllocsPerRun(20, bindAndAsk)
	for range 2000 {
		bindAndAsk()
	}
	if many := testing.AllocsPerRun(20, bindAndAsk); many > 2*few {
		t.Errorf("a write and a decision allocate %v times among 2000 bindings, and %v times among 20", many, few)
	}
}

// Rules that are covered allow no request that the held ones refuse, and what is listed as missing is refused.
func TestCoverageIsSound(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	some := func(words string) (list []string) {
		all := strings.Fields(words)
		for range 1 + random.IntN(2) {
			list = append(list, all[random.IntN(len(all))])
		}
		return list
	}
	rules := func(n int) (list []rbacv1.PolicyRule) {
		for range n {
			r := rbacv1.PolicyRule{Verbs: some("get list *"), APIGroups: some("g h *"), Resources: some("a b a/s */s *")}
			switch random.IntN(4) {
			case 0:
				r.ResourceNames = some("m n")
			case 1:
				r = rbacv1.PolicyRule{Verbs: r.Verbs, NonResourceURLs: some("/a /a* /a/b /a/* *")}
			}
			list = append(list, r)
		}
		return list
	}
	permits := func(list []rbacv1.PolicyRule, r *auth.Request) bool {
		return slices.ContainsFunc(list, func(rule rbacv1.PolicyRule) bool { return Allows(&rule, r) })
	}
	for range 2000 {
		held, wanted := rules(5), rules(1)
		missing, err := uncovered(held, wanted)
		check(t, err)
		for range 30 {
			r := &auth.Request{Verb: some("get list x")[0], Group: some("g h x")[0], Name: some("m n x")[0], Path: some("/a /ab /a/b /x")[0]}
			r.Resource, r.Subresource, _ = strings.Cut(some("a b x a/s b/s a/x /")[0], "/")
			if got, want := permits(held, r) || permits(missing, r), permits(held, r) || permits(wanted, r); got != want {
				t.Fatalf("%+v: with %v held and %v wanted, %v is missing", r, held, wanted, missing)
			}
		}
		if again, _ := uncovered(append(held, missing...), wanted); len(again) > 0 {
			t.Fatalf("%v is still missing beside %v", again, missing)
		}
	}
}

func TestCoverageIsBounded(t *testing.T) {
	words, all := make([]string, 2000), []string{"*"}
	for i := range words {
		words[i] = fmt.Sprint(i)
	}
	vast := []rbacv1.PolicyRule{{Verbs: words, APIGroups: words, Resources: words, ResourceNames: words}}
	if missing, _ := uncovered(nil, vast); len(missing) == 0 || len(describe(missing)) > 1<<20 {
		t.Errorf("%d rules are missing, in %d bytes", len(missing), len(describe(missing)))
	}
	if missing, err := uncovered([]rbacv1.PolicyRule{{Verbs: all, APIGroups: all, Resources: all}}, vast); len(missing) > 0 || err != nil {
		t.Errorf("a rule for everything does not cover it: %d missing, %v", len(missing), err)
	}
	if _, err := uncovered([]rbacv1.PolicyRule{{Verbs: words[:1000], APIGroups: all, Resources: all}, {Verbs: words[1000:], APIGroups: all, Resources: all}}, vast); err == nil {
		t.Error("the comparison did not give up")
	}
}

func BenchmarkDecision(b *testing.B) {
	s := openStore(b)
	for i := range 10000 {
		bind(b, s, "x", strconv.Itoa(i), "view", subject("User", strconv.Itoa(i)))
	}
	a := NewAuthorizer(s)
	r := &auth.Request{User: auth.User{Name: "5000", Groups: []string{"system:authenticated"}}, Verb: "get", Resource: "pods", Namespace: "x"}
	allowed(b, a, *r) // builds the index
	b.ReportAllocs()
	for b.Loop() {
		if d, _ := a.Authorize(b.Context(), r); d.Verdict != auth.Allow {
			b.Fatal(d)
		}
	}
}
