package podsecurity

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

const labelPrefix = "pod-security.kubernetes.io/"

type level int

const (
	privileged level = iota
	baseline
	restricted
)

func levelNames() []string { return []string{"privileged", "baseline", "restricted"} }

const latest = math.MaxInt

// A standard is a level as some minor version of Kubernetes defined it.
type standard struct {
	level   level
	version int
}

func (s standard) String() string {
	if s.version == latest {
		return levelNames()[s.level] + ":latest"
	}
	return levelNames()[s.level] + ":v1." + strconv.Itoa(s.version)
}

// A policy is a namespace's standard for each mode.
type policy struct{ enforce, audit, warn standard }

// policyOf reads a namespace's labels. What is enforced is also warned of, unless a label says otherwise.
func policyOf(namespace object) (p policy, errs field.ErrorList) {
	labels := jsonx.Map(namespace, "metadata", "labels")
	read := func(mode string, ifWrong level) standard {
		s, path := standard{privileged, latest}, field.NewPath("metadata", "labels")
		if name, ok := labels[labelPrefix+mode].(string); ok {
			if s.level = level(slices.Index(levelNames(), name)); s.level < 0 {
				s.level = ifWrong
				errs = append(errs, field.Invalid(path.Key(labelPrefix+mode), name, "must be one of privileged, baseline, restricted"))
			}
		}
		if name, ok := labels[labelPrefix+mode+"-version"].(string); ok && name != "latest" {
			if minor, _ := strconv.Atoi(strings.TrimPrefix(name, "v1.")); minor >= 0 && name == "v1."+strconv.Itoa(minor) {
				s.version = minor
			} else {
				errs = append(errs, field.Invalid(path.Key(labelPrefix+mode+"-version"), name, `must be "latest" or "v1.x"`))
			}
		}
		return s
	}
	p = policy{read("enforce", restricted), read("audit", privileged), read("warn", privileged)}
	if labels[labelPrefix+"warn"] == nil {
		p.warn.level = p.enforce.level
		if labels[labelPrefix+"warn-version"] == nil {
			p.warn.version = p.enforce.version
		}
	}
	return p, errs
}

// A violation is what is wrong, in short and in full.
type violation struct{ reason, detail string }

type violations []violation

func (found violations) reasons() string {
	return found.join(func(v violation) string { return v.reason })
}

func (found violations) details() string {
	return found.join(func(v violation) string { return v.reason + " (" + v.detail + ")" })
}

func (found violations) join(text func(violation) string) string {
	texts := make([]string, len(found))
	for i, v := range found {
		texts[i] = text(v)
	}
	return strings.Join(texts, ", ")
}

// check returns nil for a pod or a template that meets the standard. A version after the newest means that one.
func (s standard) check(pod object, newest int) violations {
	if s.level == privileged {
		return nil
	}
	s.version = min(s.version, newest)
	p := newSubject(pod, s.version)
	hostUsers := s.version < 35 || p.spec["hostUsers"] != false
	strict := func(since int) bool { return s.level == restricted && s.version >= since }
	linux := s.version < 25 || jsonx.String(p.spec, "os", "name") != "windows"
	for _, c := range []struct {
		applies bool
		check   func()
	}{
		{true, p.appArmor},
		{!strict(22), p.addedCapabilities},
		{true, p.hostNamespaces},
		{!strict(0), p.hostPaths},
		{true, p.hostPorts},
		{s.version >= 34, p.hostProbes},
		{true, p.privileged},
		{hostUsers && !strict(35), p.procMount},
		{true, p.seLinux},
		{s.version < 19, p.annotatedSeccomp},
		{!strict(19) && s.version >= 19, p.unconfinedSeccomp},
		{true, p.sysctls},
		{true, p.hostProcess},
		{strict(8) && linux, p.escalation},
		{strict(22) && linux, p.droppedCapabilities},
		{strict(35), p.procMount},
		{strict(0), p.volumeTypes},
		{strict(0) && hostUsers, p.nonRoot},
		{strict(23) && hostUsers, p.rootUser},
		{strict(19) && linux, p.confinedSeccomp},
	} {
		if c.applies {
			c.check()
		}
	}
	return p.found
}
