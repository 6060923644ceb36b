package celenv

import (
	"errors"
	"fmt"

	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/parser"
)

// Two short kinds of expression take exponential time to compile: each optMap
// repeats its target, and each map like {x: x} doubles the size of a type.
const (
	maxRepeatedNodes = 4096
	maxComputedKeys  = 12
)

// newParser states each choice on which cel-go's versions differ.
func (d dialect) newParser(macros []parser.Macro) (*parser.Parser, error) {
	return parser.NewParser(parser.EnableOptionalSyntax(true), parser.EnableIdentEscapeSyntax(d >= kubernetes35),
		parser.Macros(macros...), parser.Macros(optionalMacro("optMap", true), optionalMacro("optFlatMap", false)))
}

// optionalMacro expands o.name(x, e) to o.hasValue() ? e, with x bound to o.value() : optional.none().
// Later versions of cel-go evaluate o only once, and so price it otherwise than the reference.
func optionalMacro(name string, wrap bool) parser.Macro {
	return parser.NewReceiverMacro(name, 2, func(h parser.ExprHelper, target ast.Expr, args []ast.Expr) (ast.Expr, *common.Error) {
		if args[0].Kind() != ast.IdentKind {
			return nil, h.NewError(args[0].ID(), name+"() variable name must be a simple identifier")
		}
		if countNodes(target, func(ast.Expr) bool { return true }) > maxRepeatedNodes {
			return nil, h.NewError(args[0].ID(), "the target of "+name+"() is too large")
		}
		variable := args[0].AsIdent()
		present := h.NewComprehension(h.NewList(), "#unused", variable, h.NewMemberCall("value", h.Copy(target)),
			h.NewLiteral(types.False), h.NewIdent(variable), args[1])
		if wrap {
			present = h.NewCall("optional.of", present)
		}
		return h.NewCall(operators.Conditional, h.NewMemberCall("hasValue", target), present, h.NewCall("optional.none")), nil
	})
}

func countNodes(root ast.Expr, counts func(ast.Expr) bool) (n int) {
	ast.PostOrderVisit(root, ast.NewExprVisitor(func(e ast.Expr) {
		if counts(e) {
			n++
		}
	}))
	return n
}

func hasComputedKey(e ast.Expr) bool {
	if e.Kind() != ast.MapKind {
		return false
	}
	entries := e.AsMap().Entries()
	return len(entries) > 0 && entries[0].AsMapEntry().Key().Kind() != ast.LiteralKind
}

func (e *environment) parse(source common.Source, scope *Scope) (_ *ast.AST, err error) {
	p := e.parser
	if scope.binds {
		if p, err = e.binding(); err != nil {
			return nil, err
		}
	}
	parsed, errs := p.Parse(source)
	if len(errs.GetErrors()) > 0 {
		return nil, errors.New(errs.ToDisplayString())
	}
	if countNodes(parsed.Expr(), hasComputedKey) > maxComputedKeys {
		return nil, fmt.Errorf("more than %d map literals have computed keys", maxComputedKeys)
	}
	return parsed, nil
}
