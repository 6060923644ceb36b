package devices

import (
	"errors"

	"github.com/google/cel-go/common/types"

	"github.com/coracle-k8s/coracle/internal/object/celenv"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

const (
	maxExpressionBytes = 10 << 10
	maxExpressionCost  = 1_000_000
)

func validateSelectors(list rule.Value, libraries celenv.Libraries) {
	for selector := range atMost(32, list) {
		if cel := selector.At("cel"); cel.Exists("") {
			validateExpression(cel.At("expression").Text(), libraries)
		}
	}
}

func validateExpression(text rule.Value, libraries celenv.Libraries) {
	if len(text.Str()) > maxExpressionBytes {
		text.TooLong(maxExpressionBytes)
		return
	}
	program, err := celenv.Compile(text.Str(), celenv.DeviceScope(text.Release()), text.Release(), libraries)
	switch failure, _ := errors.AsType[*celenv.CompileError](err); {
	case failure != nil && failure.Late:
		text.Internal(err)
	case err != nil:
		text.Invalid(err.Error())
	case program.Result.Kind() != types.BoolKind && program.Result.Kind() != types.AnyKind:
		text.Invalidf("must evaluate to bool or the unknown type, not %v", program.Result)
	case program.Estimate > maxExpressionCost:
		text.Forbidden("too complex, exceeds cost limit")
	}
}
