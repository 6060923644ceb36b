package celenv

import (
	"context"
	"errors"
	"fmt"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/interpreter"

	"github.com/coracle-k8s/coracle/internal/base/release"
)

// CallLimit is the most that one evaluation may cost.
const CallLimit = 1_000_000

// The reasons for which an evaluation is stopped.
var (
	ErrCostLimit   = errors.New("operation cancelled: actual cost limit exceeded")
	ErrInterrupted = errors.New("operation interrupted")
)

// A Program is a compiled expression. It is immutable, and safe to share.
type Program struct {
	// Result is the type of the expression.
	Result *types.Type
	// UsesOldSelf reports whether the expression names the variable oldSelf.
	UsesOldSelf bool
	// Estimate is the expression's worst cost, in the scope of a rule or of a device selector.
	Estimate uint64

	sized [][]string // the paths from self whose bounds went into Estimate
	plan  interpreter.Interpretable
	fixed uint64 // the cost that every evaluation has
	bytes int    // roughly the memory that it holds
}

// A CompileError says why an expression has no program.
type CompileError struct {
	// Late is set if the expression has a type, but one of its constants has no value.
	Late   bool
	Detail string
}

func (e *CompileError) Error() string {
	if e.Late {
		return "program instantiation failed: " + e.Detail
	}
	return "compilation failed: " + e.Detail
}

// Compile returns an expression's program or a [*CompileError], both from the process's cache if it can.
func Compile(expression string, scope *Scope, r release.Release, libraries Libraries) (*Program, error) {
	least := dialectOf(r, New)
	entry := compileCached(cacheKey{scope.key, expression, least}, scope)
	if most := dialectOf(r, libraries); entry.err != nil && most != least {
		// The few expressions that need more libraries are the only ones to pay for them.
		entry = compileCached(cacheKey{scope.key, expression, most}, scope)
	}
	return entry.program, entry.err
}

func compile(expression string, scope *Scope, d dialect) (p *Program, err error) {
	defer func() {
		if r := recover(); r != nil { // cel-go's checker panics on some types that it cannot name
			p, err = nil, &CompileError{Detail: fmt.Sprint("internal error: ", r)}
		}
	}()
	env, err := environments[d]()
	if err != nil {
		return nil, &CompileError{Detail: err.Error()}
	}
	checked, err := env.check(expression, scope)
	if err != nil {
		return nil, &CompileError{Detail: err.Error()}
	}
	p = &Program{Result: checked.GetType(checked.Expr().ID())}
	for _, reference := range checked.ReferenceMap() {
		p.UsesOldSelf = p.UsesOldSelf || reference.Name == OldSelf
	}
	if scope.bounds != nil {
		p.Estimate, p.sized = estimate(checked, scope.bounds, d)
	}
	if err := env.plan(p, checked); err != nil {
		return nil, &CompileError{Late: true, Detail: err.Error()}
	}
	return p, nil
}

// Sized returns the types within self whose bounds the Estimate depends on.
func (p *Program) Sized(self *Type) []*Type {
	sized := make([]*Type, len(p.sized))
	for i, path := range p.sized {
		sized[i] = self.at(path)
	}
	return sized
}

// Variables gives the values of a scope's variables: CEL's, or JSON.
type Variables interface {
	Variable(name string) (any, bool)
}

// Eval runs the program, and returns its cost even with an error. It stops with
// [ErrCostLimit] at the [CallLimit], and with [ErrInterrupted] soon after ctx ends.
func (p *Program) Eval(ctx context.Context, variables Variables) (result ref.Val, cost uint64, err error) {
	m := &meter{ctx: ctx, variables: variables}
	defer func() {
		switch r := recover().(type) {
		case nil:
		case stop:
			result, err = nil, r.reason
		default:
			result, err = nil, fmt.Errorf("internal error: %v", r)
		}
		cost = m.cost
	}()
	m.charge(p.fixed)
	result = p.plan.Eval(m)
	if failure, ok := result.(*types.Err); ok {
		return nil, 0, failure
	}
	return result, 0, nil
}

// meterVariable is the name by which a rewritten expression reaches its meter. No source can spell it.
const meterVariable = "@meter"

// A meter is the state of one evaluation: the root of its variables, and one of them.
type meter struct {
	types.Null // makes it a value
	ctx        context.Context
	variables  Variables
	cost       uint64
	read       uint64 // see permit
	charges    uint
	held       ref.Val // an optional, between its test and its use
}

// stop is the panic that ends an evaluation. An error value would not: CEL's logic can absorb those.
type stop struct{ reason error }

func (m *meter) charge(cost uint64) {
	if m.cost = Add(m.cost, cost); m.cost > CallLimit {
		panic(stop{ErrCostLimit})
	}
	if m.charges++; m.charges%128 == 0 && m.ctx.Err() != nil {
		panic(stop{ErrInterrupted})
	}
}

func (m *meter) ResolveName(name string) (any, bool) {
	if name == meterVariable {
		return m, true
	}
	return m.variables.Variable(name)
}

func (m *meter) Parent() interpreter.Activation { return nil }
