package aggregate

import "github.com/runnel-sql/runnel/types"

// meanScale is the least scale of an average of decimals.
const meanScale = 6

func countType([]types.Type) (types.Type, bool) { return types.Of(types.BigInt), true }

func argumentType(args []types.Type) (types.Type, bool) { return args[0], true }

func comparableType(args []types.Type) (types.Type, bool) { return args[0], !args[0].Kind.IsNested() }

func sumType(args []types.Type) (types.Type, bool) {
	if args[0].Kind == types.Decimal {
		return types.DecimalOf(types.MaxDecimalPrecision, args[0].Scale), true
	}
	return args[0], args[0].Kind.IsNumeric()
}

func meanType(args []types.Type) (types.Type, bool) {
	if args[0].Kind == types.Decimal {
		return types.DecimalOf(types.MaxDecimalPrecision, max(meanScale, args[0].Scale)), true
	}
	return args[0], args[0].Kind.IsNumeric()
}

func joinedType(args []types.Type) (types.Type, bool) {
	return types.Of(types.Varchar), args[0].Kind.IsText() && args[len(args)-1].Kind.IsText()
}

func arrayType(args []types.Type) (types.Type, bool) { return types.ArrayOf(args[0]), true }

func multisetType(args []types.Type) (types.Type, bool) { return types.MultisetOf(args[0]), true }

func percentileType(args []types.Type) (types.Type, bool) {
	double, fraction := types.Of(types.Double), args[1]
	result := double
	if fraction.Kind == types.Array {
		fraction, result = fraction.Element(), types.ArrayOf(double)
	}
	ok := args[0].Kind.IsNumeric() && fraction.Kind.IsNumeric() && (len(args) == 2 || args[2].Kind.IsInteger())
	args[0], args[1] = double, result
	return result, ok
}
