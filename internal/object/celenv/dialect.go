package celenv

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/functions"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/coracle-k8s/coracle/internal/base/release"
)

// Libraries says how many functions an expression may call.
type Libraries int

const (
	// New are those of the release before, to which the reference holds a new
	// expression so that the cluster can be rolled back.
	New Libraries = iota
	// Stored are the release's own, for expressions that were accepted before.
	Stored
)

// A dialect is the language of some releases. Whatever cel-go's versions disagree on is settled here.
type dialect int

const (
	kubernetes33 dialect = iota
	// kubernetes34 adds cel-go's library of lists.
	kubernetes34
	// kubernetes35 is as cel-go v0.29 has it, and the others as v0.26. It has quoted field names, lacks
	// duration(int), is stricter about optionals, offsets and ranges, and prices three functions otherwise.
	kubernetes35
)

func dialectOf(r release.Release, libraries Libraries) dialect {
	switch {
	case r.Since(35):
		return kubernetes35
	case libraries == Stored:
		return kubernetes34
	}
	return kubernetes33
}

const (
	intToDuration = "int64_to_duration"
	// maxRange is the longest list that lists.range makes in kubernetes35. In the others its price is the limit.
	maxRange = 1_000_000
)

// durationOfInt declares a conversion that compiles, and always fails.
func durationOfInt() cel.EnvOption {
	return cel.Function(overloads.TypeConvertDuration, cel.Overload(intToDuration, []*types.Type{types.IntType}, types.DurationType,
		cel.UnaryBinding(func(ref.Val) ref.Val {
			return types.NewErr("type conversion error from 'int' to '%s'", types.DurationType)
		})))
}

// pin makes a binding of a function answer as the dialect does, with any version of cel-go.
func (d dialect) pin(function string, b *functions.Overload) {
	unary, binary, general := b.Unary, b.Binary, b.Function
	switch function {
	case overloads.TypeConvertTimestamp:
		if b.Operator == overloads.StringToTimestamp {
			b.Unary = timestampOf
		}
	case operators.Less, operators.LessEquals, operators.Greater, operators.GreaterEquals:
		b.Binary = func(x, y ref.Val) ref.Val {
			if isNaN(x) || isNaN(y) {
				return types.NewErr("NaN values cannot be ordered")
			}
			return binary(x, y)
		}
	case overloads.TimeGetFullYear, overloads.TimeGetMonth, overloads.TimeGetDayOfYear, overloads.TimeGetDate, overloads.TimeGetDayOfMonth,
		overloads.TimeGetDayOfWeek, overloads.TimeGetHours, overloads.TimeGetMinutes, overloads.TimeGetSeconds, overloads.TimeGetMilliseconds:
		if binary != nil {
			b.Binary = func(instant, zone ref.Val) ref.Val { return binary(withoutOffset(instant, zone)) }
		}
		if general != nil {
			b.Function = func(args ...ref.Val) ref.Val {
				if len(args) == 2 {
					return general(withoutOffset(args[0], args[1]))
				}
				return general(args...)
			}
		}
	case "lists.range":
		b.Unary = func(v ref.Val) ref.Val {
			switch n, _ := v.(types.Int); {
			case n < 0 && d < kubernetes35:
				return unary(types.IntZero)
			case n < 0:
				return types.NewErr("lists.range: size must be non-negative, got %d", n)
			case n > maxRange:
				return types.NewErr("lists.range: size %d exceeds maximum allowed (%d)", n, maxRange)
			}
			return unary(v)
		}
	case "indexOf", "lastIndexOf":
		if general != nil {
			b.Function = func(args ...ref.Val) ref.Val {
				if len(args) == 3 && args[0].Type() == types.StringType && args[1] == types.String("") && args[2].Type() == types.IntType {
					return d.indexOfNothing(args[0], args[2].(types.Int))
				}
				return general(args...)
			}
		}
	}
}

// withoutOffset moves a timestamp by a time zone such as "+02:00", and returns it with a zone of no offset.
// The reference takes any hours and minutes, where later versions of cel-go refuse those out of range.
func withoutOffset(instant, zone ref.Val) (ref.Val, ref.Val) {
	t, isTime := instant.(types.Timestamp)
	text, _ := zone.(types.String)
	before, after, _ := strings.Cut(string(text), ":")
	hours, hoursErr := strconv.Atoi(before)
	minutes, minutesErr := strconv.Atoi(after)
	if !isTime || hoursErr != nil || minutesErr != nil {
		return instant, zone
	}
	if text[0] == '-' {
		minutes = -minutes
	}
	return types.Timestamp{Time: t.Time.Add(time.Duration(hours)*time.Hour + time.Duration(minutes)*time.Minute)}, types.String("00:00")
}

func isNaN(v ref.Val) bool {
	n, ok := v.(types.Double)
	return ok && math.IsNaN(float64(n))
}

// indexOfNothing is where the empty string is found in a text, from an offset.
func (d dialect) indexOfNothing(text ref.Val, offset types.Int) ref.Val {
	switch {
	case d < kubernetes35:
		return offset
	case offset < 0:
		return types.NewErr("index out of range: %d", offset)
	}
	return min(offset, types.Int(sizeOf(text)))
}
