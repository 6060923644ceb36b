package rule

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
)

func (v Value) add(err *field.Error) { v.Add(field.ErrorList{err}) }

// Add reports errors that were found elsewhere.
func (v Value) Add(errs field.ErrorList) {
	if v.report.Full() {
		v.report.dropped += len(errs)
	} else {
		v.report.Errors = append(v.report.Errors, errs...)
	}
}

// Required reports that the value is missing.
func (v Value) Required(detail string) { v.add(field.Required(v.Path(), detail)) }

// Invalid reports what is wrong with the value, and shows it.
func (v Value) Invalid(detail string) { v.add(field.Invalid(v.Path(), v.V, detail)) }

// Invalidf is Invalid with a format.
func (v Value) Invalidf(format string, args ...any) { v.Invalid(fmt.Sprintf(format, args...)) }

// Hidden returns the same place, with a value that errors do not show.
func (v Value) Hidden() Value { return v.With(field.OmitValueType{}) }

// Forbidden reports that the value may not be as it is.
func (v Value) Forbidden(detail string) { v.add(field.Forbidden(v.Path(), detail)) }

// Internal reports a check that could not be made.
func (v Value) Internal(err error) { v.add(field.InternalError(v.Path(), err)) }

// Duplicate reports that the value has come before.
func (v Value) Duplicate() { v.DuplicateBecause("") }

// DuplicateBecause is Duplicate with an explanation.
func (v Value) DuplicateBecause(detail string) {
	err := field.Duplicate(v.Path(), v.V)
	err.Detail = detail
	v.add(err)
}

// NotFound reports that the value names nothing.
func (v Value) NotFound() { v.NotFoundIn("") }

// NotFoundIn is NotFound with an explanation.
func (v Value) NotFoundIn(detail string) {
	err := field.NotFound(v.Path(), v.V)
	err.Detail = detail
	v.add(err)
}

// Unsupported reports that the value is none of those supported.
func (v Value) Unsupported(supported ...string) {
	v.add(field.NotSupported(v.Path(), v.V, supported))
}

// TooLong reports that the value has more bytes than the limit.
func (v Value) TooLong(limit int) { v.add(objectmeta.TooLong(v.Path(), int64(limit))) }

// Need wants a value that is [Value.Given], and reports whether it is.
func (v Value) Need() bool { return v.NeedFor("") }

// NeedFor is Need with an explanation.
func (v Value) NeedFor(detail string) bool {
	if !v.Given() {
		v.Required(detail)
	}
	return v.Given()
}

// NeedAll calls Need for each of an object's keys.
func (v Value) NeedAll(keys ...string) {
	for _, key := range keys {
		v.At(key).Need()
	}
}

// Exists wants a value, be it zero, and reports whether there is one.
func (v Value) Exists(detail string) bool {
	if !v.Set() {
		v.Required(detail)
	}
	return v.Set()
}

// Absent forbids any value.
func (v Value) Absent(detail string) {
	if v.Set() {
		v.Forbidden(detail)
	}
}

// A Format lists what is wrong with a string.
type Format = func(string) []string

// Match checks the string, "" if there is none, and reports whether it passes.
func (v Value) Match(format Format) bool {
	problems := format(v.Str())
	for _, problem := range problems {
		v.Text().Invalid(problem)
	}
	return len(problems) == 0
}

// Joined returns a Format that lists all problems in one error.
func Joined(format Format) Format {
	return func(s string) []string {
		if problems := format(s); len(problems) > 0 {
			return []string{strings.Join(problems, ",")}
		}
		return nil
	}
}

// Optional checks the string if there is one.
func (v Value) Optional(format Format) {
	if v.Set() {
		v.Match(format)
	}
}

// NonEmpty checks the string unless it is empty.
func (v Value) NonEmpty(format Format) {
	if v.Given() {
		v.Match(format)
	}
}

// Must wants a string, checks it, and reports whether it passes.
func (v Value) Must(format Format) bool { return v.Need() && v.Match(format) }

// Each checks the strings of a list.
func (v Value) Each(format Format) {
	for item := range v.Items() {
		item.Match(format)
	}
}

// EachKey checks the keys of a map. It sorts only those that fail, so a large map costs little.
func (v Value) EachKey(format Format) {
	var failed []string
	for key := range v.Map() {
		if len(format(key)) > 0 {
			failed = append(failed, key)
		}
	}
	slices.Sort(failed)
	for _, key := range failed {
		v.Entry(key).With(key).Match(format)
	}
}

// OneOf wants the string, if there is one, to be among those supported.
func (v Value) OneOf(supported ...string) {
	if v.Set() && !v.Is(supported...) {
		v.Unsupported(supported...)
	}
}

// NeedOneOf wants a string among those supported.
func (v Value) NeedOneOf(supported ...string) {
	if v.Need() {
		v.OneOf(supported...)
	}
}

// Enum is NeedOneOf for the fields in which, until 1.34, a missing string counts as unsupported.
func (v Value) Enum(supported ...string) {
	if v.Until(34) || v.Need() {
		v.Text().OneOf(supported...)
	}
}

// MaxBytes bounds the length of a string.
func (v Value) MaxBytes(limit int) {
	if len(v.Str()) > limit {
		v.TooLong(limit)
	}
}

// MaxItems bounds the size of a list or a map, and reports whether it is within the limit.
func (v Value) MaxItems(limit int) bool {
	if v.Len() > limit {
		v.add(field.TooMany(v.Path(), v.Len(), limit))
	}
	return v.Len() <= limit
}

// NonNegative wants the integer, or with keys the integer at each, not to be below zero.
func (v Value) NonNegative(keys ...string) {
	if v.Int() < 0 {
		v.Invalid("must be greater than or equal to 0")
	}
	for _, key := range keys {
		v.At(key).NonNegative()
	}
}

// AtLeast wants the integer, if there is one, not to be below a bound.
func (v Value) AtLeast(bound int64, detail string) {
	if v.Set() && v.Int() < bound {
		v.Invalid(detail)
	}
}

// Between wants the integer, if there is one, to be within bounds.
func (v Value) Between(low, high int64) {
	if v.Set() && (v.Int() < low || v.Int() > high) {
		v.Invalidf("must be between %d and %d, inclusive", low, high)
	}
}

// Port wants a port's number.
func (v Value) Port() { v.Number().Between(1, 65535) }

// PortOrName wants a port's number or its name.
func (v Value) PortOrName() {
	if _, named := v.V.(string); named {
		v.Match(PortName)
	} else {
		v.Port()
	}
}

// Protocol wants a port's protocol, if there is one, to be known.
func (v Value) Protocol() { v.OneOf("SCTP", "TCP", "UDP") }

// Immutable wants the value, or with keys the value at each, to be as it was.
func (v Value) Immutable(old Value, keys ...string) {
	if len(keys) == 0 && !v.Equal(old) {
		v.Invalid("field is immutable")
	}
	for _, key := range keys {
		v.At(key).Immutable(old.At(key))
	}
}

// Unchanged is Immutable for a value that the error shows in a Shape.
func (v Value) Unchanged(old Value, shape Shape) {
	if !v.Equal(old) {
		v.As(shape).Invalid("field is immutable")
	}
}

// Frozen forbids a change.
func (v Value) Frozen(old Value, detail string) {
	if !v.Equal(old) {
		v.Forbidden(detail)
	}
}

// OnlyOne takes the keys of a union's members. It returns the first that
// is set, or "", and forbids the others. The noun says what a member is.
func (v Value) OnlyOne(noun string, keys ...string) string {
	present := v.Present(keys...)
	if len(present) == 0 {
		return ""
	}
	for _, key := range present[1:] {
		v.At(key).Forbidden("may not specify more than 1 " + noun)
	}
	return present[0]
}

// RelativePath wants a path that stays below where it starts.
func (v Value) RelativePath() {
	if strings.HasPrefix(v.Str(), "/") {
		v.Invalid("must be a relative path")
	}
	v.NoBacksteps()
}

// HasBacksteps reports whether a path has ".." in it.
func (v Value) HasBacksteps() bool { return strings.Contains("/"+v.Str()+"/", "/../") }

// NoBacksteps wants a path without "..".
func (v Value) NoBacksteps() {
	if v.HasBacksteps() {
		v.Invalid("must not contain '..'")
	}
}

// Seen is a set of strings, for finding duplicates.
type Seen map[string]bool

// SeenOf returns the set of some strings.
func SeenOf(texts []string) Seen {
	seen := make(Seen, len(texts))
	for _, text := range texts {
		seen[text] = true
	}
	return seen
}

// Again adds a string, and reports whether it was there already.
func (s Seen) Again(text string) bool {
	again := s[text]
	s[text] = true
	return again
}

// Unique wants a string that has not been seen, and adds it.
func (v Value) Unique(seen Seen) {
	if seen.Again(v.Str()) {
		v.Text().Duplicate()
	}
}

// UniqueBy is Unique for the field that names an item of a list. Since 1.35 the error is the item's own.
func (v Value) UniqueBy(key string, seen Seen) {
	if v.Since(35) {
		v.With(v.At(key).V).Unique(seen)
	} else {
		v.At(key).Unique(seen)
	}
}
