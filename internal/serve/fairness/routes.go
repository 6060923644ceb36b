package fairness

import (
	"cmp"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// routes are the schemas of one snapshot, joined to their levels. They are immutable.
type routes struct {
	changed [2]int64
	ordered []*route
	// fallback takes the requests that no schema matches.
	fallback *route
}

// A route is a schema whose level exists.
type route struct {
	name  string
	spec  *schemaSpec
	level *level // nil if it is exempt
	// schemaUID and levelUID are the values of the headers, which all replies share.
	schemaUID, levelUID []string
}

func changed(s *store.Snapshot) [2]int64 {
	return [2]int64{s.Changed(flowSchemas), s.Changed(priorityLevels)}
}

func (rs *routes) current(s *store.Snapshot) bool { return rs != nil && rs.changed == changed(s) }

func (rs *routes) find(r *auth.Request) *route {
	for _, route := range rs.ordered {
		if route.spec.matches(r) {
			return route
		}
	}
	return rs.fallback
}

func (g *Gate) routesOfMasters() *routes {
	rs, s := g.masters.Load(), g.store.Snapshot()
	if !rs.current(s) {
		rs = &routes{changed: changed(s), fallback: &route{schemaUID: uid(s, flowSchemas, exempt), levelUID: uid(s, priorityLevels, exempt)}}
		g.masters.Store(rs)
	}
	return rs
}

func uid(s *store.Snapshot, resource, name string) []string {
	if e := s.Get(storage.Key{Resource: resource, Name: name}); e != nil {
		return []string{e.UID()}
	}
	return []string{""}
}

func (g *Gate) routesOfAll() *routes {
	if rs := g.all.Load(); rs.current(g.store.Snapshot()) {
		return rs
	}
	g.building.Lock()
	defer g.building.Unlock()
	rs, s := g.all.Load(), g.store.Snapshot()
	if !rs.current(s) {
		rs = buildRoutes(s, g.pool.configure(specsOf[levelSpec](s, priorityLevels)))
		g.all.Store(rs)
	}
	return rs
}

func buildRoutes(s *store.Snapshot, levels map[string]*level) *routes {
	rs := &routes{changed: changed(s)}
	for name, spec := range specsOf[schemaSpec](s, flowSchemas) {
		levelName := spec.PriorityLevelConfiguration.Name
		l, found := levels[levelName]
		if !found {
			continue
		}
		r := &route{name: name, spec: spec, schemaUID: uid(s, flowSchemas, name), levelUID: uid(s, priorityLevels, levelName)}
		if levelName != exempt {
			r.level = l
		}
		if name == catchAll {
			rs.fallback = r
		}
		rs.ordered = append(rs.ordered, r)
	}
	slices.SortFunc(rs.ordered, func(a, b *route) int {
		return cmp.Or(cmp.Compare(a.spec.MatchingPrecedence, b.spec.MatchingPrecedence), strings.Compare(a.name, b.name))
	})
	return rs
}

// specsOf returns the specs of a resource's objects by name. The mandatory ones are among them even while they are deleted.
func specsOf[T any](s *store.Snapshot, resource string) map[string]*T {
	specs := map[string]*T{}
	for e := range s.Range(resource, "", storage.Key{}) {
		if spec, err := specOf[T](e); err == nil { // a damaged object has no effect
			specs[e.Key.Name] = spec
		}
	}
	for _, name := range []string{exempt, catchAll} {
		if specs[name] == nil || name == catchAll { // whatever is stored, every request must have a route
			specs[name], _ = decodeSpec[T](control.TemplateOf(defaults(), storage.Key{Resource: resource, Name: name})) // the tests decode every preset
		}
	}
	return specs
}
