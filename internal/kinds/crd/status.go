package crd

import (
	"slices"
	"time"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/source"
)

// The types of a definition's conditions.
const (
	namesAccepted  = "NamesAccepted"
	established    = "Established"
	terminating    = "Terminating"
	approvalPolicy = "KubernetesAPIApprovalPolicyConformant"
	nonStructural  = "NonStructuralSchema"
)

// The statuses of a condition.
const (
	isTrue  = "True"
	isFalse = "False"
)

type condition struct{ kind, status, reason, message, since string }

// A status is a definition's status. Its methods change no slice in place, so copies are independent.
type status struct {
	accepted       names
	conditions     []condition
	storedVersions []string
}

func statusOf(o kind.Object) status {
	s := status{accepted: namesOf(jsonx.Map(o, "acceptedNames")), storedVersions: jsonx.Strings(o, "storedVersions")}
	for _, c := range jsonx.Maps(o, "conditions") {
		s.conditions = append(s.conditions, condition{
			kind: jsonx.String(c, "type"), status: jsonx.String(c, "status"), reason: jsonx.String(c, "reason"),
			message: jsonx.String(c, "message"), since: jsonx.String(c, "lastTransitionTime"),
		})
	}
	return s
}

// object is the normalized form.
func (s *status) object() kind.Object {
	o := kind.Object{"acceptedNames": s.accepted.object(), "conditions": nil, "storedVersions": nil}
	if len(s.storedVersions) > 0 {
		o["storedVersions"] = jsonx.FromStrings(s.storedVersions)
	}
	for _, c := range s.conditions {
		o["conditions"] = append(jsonx.List(o, "conditions"), c.object())
	}
	return o
}

func (c condition) object() kind.Object {
	o := kind.Object{"type": c.kind, "status": c.status, "lastTransitionTime": nil}
	setText(o, "reason", c.reason)
	setText(o, "message", c.message)
	setText(o, "lastTransitionTime", c.since)
	return o
}

func (s *status) index(kind string) int {
	return slices.IndexFunc(s.conditions, func(c condition) bool { return c.kind == kind })
}

func (s *status) is(kind string) bool {
	i := s.index(kind)
	return i >= 0 && s.conditions[i].status == isTrue
}

// set adds or replaces a condition. Its time moves only with its status.
func (s *status) set(c condition, now time.Time) {
	i := s.index(c.kind)
	if i >= 0 && s.conditions[i].status == c.status {
		c.since = s.conditions[i].since
	} else {
		c.since = source.Timestamp(now)
	}
	if i < 0 {
		s.conditions = append(slices.Clip(s.conditions), c)
	} else if s.conditions[i] != c {
		s.conditions = slices.Clone(s.conditions)
		s.conditions[i] = c
	}
}

func (s *status) unset(kind string) {
	if i := s.index(kind); i >= 0 {
		s.conditions = slices.Concat(s.conditions[:i], s.conditions[i+1:])
	}
}

// setCondition is set on a whole decoded definition.
func setCondition(definition kind.Object, c condition, now time.Time) {
	s := statusOf(jsonx.Map(definition, "status"))
	s.set(c, now)
	definition["status"] = s.object()
}
