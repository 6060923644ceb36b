package cel

import (
	"errors"
	"strings"
	"sync"

	"github.com/google/cel-go/common/types"

	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/object/celenv"
	"github.com/coracle-k8s/coracle/schema"
)

// A rule is a schema's, with its programs.
type rule struct {
	schema.Rule
	release Release
	self    *celenv.Type
	stored  func() programs // with the libraries of stored expressions
}

// programs are what a rule's two expressions compile to. The message is compiled only if the test was.
type programs struct {
	test, message       *celenv.Program
	testErr, messageErr error
}

func (r Release) newRule(declared schema.Rule, self *celenv.Type) *rule {
	compiled := &rule{Rule: declared, release: r, self: self}
	compiled.stored = sync.OnceValue(func() programs { return compiled.compile(celenv.Stored, celenv.Stored) })
	return compiled
}

func (r *rule) optional() bool { return r.OptionalOldSelf != nil && *r.OptionalOldSelf }

func (r *rule) transition() bool {
	test := r.stored().test
	return test != nil && test.UsesOldSelf
}

func (r *rule) compile(forTest, forMessage celenv.Libraries) (p programs) {
	if blank(r.Rule.Rule) {
		return p
	}
	scope := celenv.RuleScope(r.self, r.optional())
	test, err := celenv.Compile(r.Rule.Rule, scope, release.Release(r.release), forTest)
	if err == nil && test.Result.Kind() != types.BoolKind {
		err = errors.New("cel expression must evaluate to a bool")
	}
	if err != nil {
		return programs{testErr: err}
	}
	p.test = test
	if r.MessageExpression == "" {
		return p
	}
	message, err := celenv.Compile(r.MessageExpression, scope, release.Release(r.release), forMessage)
	switch {
	case err != nil:
		p.messageErr = errors.New("messageExpression " + strings.TrimPrefix(err.Error(), "program "))
	case message.Result.Kind() != types.StringKind:
		p.messageErr = errors.New("messageExpression must evaluate to a string")
	default:
		p.message = message
	}
	return p
}

// label is how an error names the rule.
func (r *rule) label() string {
	if r.Message != "" {
		return strings.TrimSpace(r.Message)
	}
	return strings.TrimSpace(r.Rule.Rule)
}

func blank(s string) bool { return strings.TrimSpace(s) == "" }

func multiline(s string) bool { return strings.ContainsAny(strings.TrimSpace(s), "\n\r") }
