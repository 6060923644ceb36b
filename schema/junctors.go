package schema

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// junctors checks anyOf, oneOf, allOf and not. Nothing inside them is ratcheted.
func (v *validator) junctors(s *Schema, value any) {
	if len(s.AnyOf) > 0 {
		v.anyOf(s.AnyOf, value)
	}
	if len(s.OneOf) > 0 {
		v.oneOf(s.OneOf, value)
	}
	if len(s.AllOf) > 0 {
		v.allOf(s.AllOf, value)
	}
	if s.Not != nil && v.try(s.Not, value).valid {
		v.failJunctor("must not validate the schema (not)")
	}
}

// A trial is the result of checking a value against one branch of a junctor.
type trial struct {
	branch *Schema
	valid  bool
	score  int
}

// try checks a value against a branch without changing the validator's errors or score.
func (v *validator) try(branch *Schema, value any) trial {
	trying, failures, score := v.trying, v.failures, v.score
	v.trying = true
	v.check(branch, value, prior{})
	t := trial{branch, v.failures == failures, v.score - score}
	v.trying, v.failures, v.score = trying, failures, score
	return t
}

// adopt adds a trial's score and errors to the validator's.
func (v *validator) adopt(t trial, value any) {
	if t.valid || v.trying || v.full() {
		v.score += t.score
		return
	}
	v.check(t.branch, value, prior{})
}

func (v *validator) anyOf(branches []*Schema, value any) {
	best := trial{score: -1}
	for _, branch := range branches {
		t := v.try(branch, value)
		if t.valid {
			v.adopt(t, value)
			return
		}
		if t.score > best.score {
			best = t
		}
	}
	v.failJunctor("must validate at least one schema (anyOf)")
	v.adopt(best, value)
}

func (v *validator) oneOf(branches []*Schema, value any) {
	best, valid := trial{score: -1}, 0
	for _, branch := range branches {
		if t := v.try(branch, value); t.valid {
			best = t
			valid++
		} else if valid == 0 && t.score > best.score {
			best = t
		}
	}
	const rule = "must validate one and only one schema (oneOf). Found "
	if valid > 1 {
		v.failJunctor(fmt.Sprint(rule, valid, " valid alternatives"))
		return
	}
	if valid == 0 {
		v.failJunctor(rule + "none valid")
	}
	v.adopt(best, value)
}

func (v *validator) allOf(branches []*Schema, value any) {
	valid := 0
	for _, branch := range branches {
		before := v.failures
		v.check(branch, value, prior{})
		if v.failures == before {
			valid++
		}
	}
	if valid == 0 {
		v.failJunctor("must validate all the schemas (allOf). None validated")
	} else if valid < len(branches) {
		v.failJunctor("must validate all the schemas (allOf)")
	}
}

// failJunctor names the field in the message only, as the reference does.
func (v *validator) failJunctor(rule string) {
	v.fail(func(_ *field.Path, name string) *field.Error {
		return field.Invalid(v.root, "", fmt.Sprintf("%q %s", name, rule))
	})
}
