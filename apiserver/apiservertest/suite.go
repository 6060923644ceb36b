package apiservertest

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/coracle-k8s/coracle/internal/base/manifest"
)

// An RBACSuite adds up what users need in many tests: see [CountRBAC]. The zero value
// is empty. It may be a package's variable, which parallel tests and synctest bubbles share.
type RBACSuite struct {
	mu     sync.Mutex
	used   map[string]map[right]bool // by user; guarded by mu
	grants map[string][]grant        // by user; guarded by mu
}

// CountRBAC adds what each user has needed, and the roles that are bound to them, to a suite when the test ends.
func CountRBAC(suite *RBACSuite) Option {
	return Option{func(s *settings) {
		s.suite = suite
		if suite == nil {
			s.err = errors.New("the suite given to CountRBAC is nil")
		}
	}}
}

func (s *RBACSuite) add(e *Env) {
	all, err := e.survey()
	if err != nil {
		e.t.Errorf("apiservertest: counting RBAC: %v", err)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.used == nil {
		s.used, s.grants = map[string]map[right]bool{}, map[string][]grant{}
	}
	for _, user := range e.usage.users() {
		a := all.of(user)
		if s.used[user] == nil {
			s.used[user] = map[right]bool{}
		}
		for _, d := range a.used {
			s.used[user][d] = true
		}
		for _, g := range a.grants {
			if !slices.ContainsFunc(s.grants[user], func(known grant) bool { return reflect.DeepEqual(known, g) }) {
				s.grants[user] = append(s.grants[user], g)
			}
		}
	}
}

// Report sets all that a user needed, in the tests that have ended, against the roles in some files, such as
// config/rbac/role.yaml. They count as bound to the user; a Role that names no namespace holds in each.
// With no file, the roles are those that were bound to the user in any of the tests.
func (s *RBACSuite) Report(user string, roleFiles ...string) (RBACReport, error) {
	s.mu.Lock()
	a := access{slices.Collect(maps.Keys(s.used[user])), slices.Clone(s.grants[user])}
	_, known := s.used[user]
	s.mu.Unlock()
	if !known {
		return RBACReport{}, fmt.Errorf("apiservertest: no test that has ended with CountRBAC had the user %q", user)
	}
	if len(roleFiles) > 0 {
		a.grants = slices.DeleteFunc(a.grants, func(g grant) bool { return !g.common })
	}
	for _, file := range roleFiles {
		grants, err := grantsIn(file)
		if err != nil {
			return RBACReport{}, fmt.Errorf("apiservertest: %w", err)
		}
		a.grants = append(a.grants, grants...)
	}
	return a.report(user)
}

// grantsIn returns the rules of the roles in a file.
func grantsIn(file string) (grants []grant, err error) {
	documents, err := manifest.ReadPaths(file)
	if err != nil {
		return nil, err
	}
	documents = slices.DeleteFunc(documents, func(d manifest.Document) bool {
		t := d.Type()
		return t.Group != rbacv1.GroupName || t.Kind != "Role" && t.Kind != "ClusterRole"
	})
	if len(documents) == 0 {
		return nil, fmt.Errorf("%s has no Role or ClusterRole", file)
	}
	for _, d := range documents {
		var role rbacv1.Role
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(d.Object, &role); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", d.File, d.Line, err)
		}
		if role.Kind == "ClusterRole" {
			role.Namespace = "" // the server ignores one
		}
		for _, rule := range role.Rules {
			grants = append(grants, grant{UnusedRule: UnusedRule{role.Kind + "/" + role.Name, role.Namespace, rule}})
		}
	}
	return grants, nil
}
