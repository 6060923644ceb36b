package cellib

import (
	"regexp"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
)

func regexes() []cel.EnvOption {
	overload := func(name, id string, result *types.Type, more ...*types.Type) cel.FunctionOpt {
		return cel.MemberOverload(id, append([]*types.Type{types.StringType, types.StringType}, more...), result,
			cel.FunctionBinding(func(args ...ref.Val) ref.Val {
				re, err := regexp.Compile(text(args[1]))
				if err != nil {
					return types.NewErr("Illegal regex: %v", err)
				}
				return Search(name, re, args)
			}))
	}
	found := types.NewListType(types.StringType)
	return []cel.EnvOption{
		cel.Function("find", overload("find", "string_find", types.StringType)),
		cel.Function("findAll", overload("findAll", "string_findAll", found), overload("findAll", "string_findAll_int", found, types.IntType)),
	}
}

// Searches reports whether a function's second operand is a regular expression.
func Searches(function string) bool {
	return function == "matches" || function == "find" || function == "findAll"
}

// Search calls a function that [Searches], with its regular expression compiled.
func Search(function string, re *regexp.Regexp, args []ref.Val) ref.Val {
	s, ok := args[0].(types.String)
	if !ok {
		return types.NoSuchOverloadErr()
	}
	switch function {
	case "matches":
		return types.Bool(re.MatchString(string(s)))
	case "find":
		return types.String(re.FindString(string(s)))
	}
	limit := types.IntNegOne
	if len(args) == 3 {
		if limit, ok = args[2].(types.Int); !ok {
			return types.NoSuchOverloadErr()
		}
	}
	return types.NewStringList(types.DefaultTypeAdapter, re.FindAllString(string(s), int(limit)))
}
