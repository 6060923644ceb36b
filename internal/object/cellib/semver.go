package cellib

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
)

// SemverType is the name of the type that semver returns.
const SemverType = "kubernetes.Semver"

func versions() []cel.EnvOption {
	c := &class[semver.Version]{types.NewObjectType(SemverType), semver.Version.EQ}
	lenient := func(name string, result *types.Type, answer func(semver.Version, error) ref.Val) cel.EnvOption {
		return cel.Function(name, cel.Overload(name+"_string_bool", []*types.Type{types.StringType, types.BoolType}, result,
			cel.BinaryBinding(func(s, normalize ref.Val) ref.Val {
				if normalize == types.True {
					return answer(parseLoosely(text(s)))
				}
				return answer(semver.Parse(text(s)))
			})))
	}
	return slices.Concat(c.parsers("semver", "isSemver", semver.Parse), c.ordered(semver.Version.Compare), []cel.EnvOption{
		lenient("semver", c.Type, c.orError),
		lenient("isSemver", types.BoolType, func(_ semver.Version, err error) ref.Val { return types.Bool(err == nil) }),
		c.number("major", func(v semver.Version) int64 { return int64(v.Major) }),
		c.number("minor", func(v semver.Version) int64 { return int64(v.Minor) }),
		c.number("patch", func(v semver.Version) int64 { return int64(v.Patch) }),
	})
}

// parseLoosely allows a leading v, leading zeros and missing numbers, but no space around the version.
func parseLoosely(s string) (semver.Version, error) {
	s = strings.TrimPrefix(s, "v")
	if missing := 2 - strings.Count(s, "."); missing > 0 {
		if strings.LastIndexAny(s, "+-") > strings.LastIndex(s, ".") {
			return semver.Version{}, errors.New("short version cannot contain PreRelease/Build meta data")
		}
		s += strings.Repeat(".0", missing)
	}
	major, rest, _ := strings.Cut(s, ".")
	minor, patch, _ := strings.Cut(rest, ".")
	return semver.Parse(plainNumber(major) + "." + plainNumber(minor) + "." + plainNumber(patch))
}

// plainNumber rewrites the number that a part of a version starts with: "007-a" becomes "7-a",
// and "-a" becomes "0-a". The reference leaves a part of one character as it is.
func plainNumber(part string) string {
	if len(part) < 2 {
		return part
	}
	suffix := strings.TrimLeft(part, "0123456789")
	return cmp.Or(strings.TrimLeft(strings.TrimSuffix(part, suffix), "0"), "0") + suffix
}
