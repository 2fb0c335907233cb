package expr

import (
	"slices"
	"strings"

	"github.com/runnel-sql/runnel/types"
)

// class is a set of types that a parameter accepts.
type class struct {
	accepts func(types.Kind) bool
	// standard is the type that a bare NULL is given, and, if converts is set, every argument.
	standard types.Type
	converts bool
}

func oneOf(kinds ...types.Kind) func(types.Kind) bool {
	return func(k types.Kind) bool { return slices.Contains(kinds, k) }
}

// classes defines the words of Overload.Params, besides KEYWORD and TYPE. "A|B" accepts either.
func classes(word string) class {
	switch word {
	case "ANY":
		return class{accepts: func(types.Kind) bool { return true }}
	case "STRING":
		return class{accepts: types.Kind.IsText, standard: stringType}
	case "BYTES":
		return class{accepts: types.Kind.IsBinary, standard: bytesType}
	case "INTEGER":
		return class{accepts: types.Kind.IsInteger, standard: intType}
	case "NUMERIC":
		return class{accepts: types.Kind.IsNumeric, standard: intType}
	case "APPROXIMATE":
		return class{accepts: types.Kind.IsApproximate, standard: doubleType}
	case "DOUBLE":
		return class{accepts: types.Kind.IsNumeric, standard: doubleType, converts: true}
	case "TIMESTAMP":
		return class{accepts: types.Kind.IsTimestamp, standard: types.Sized(types.Timestamp, 3)}
	case "INTERVAL":
		return class{accepts: types.Kind.IsInterval, standard: types.Of(types.IntervalDayTime)}
	case "ARRAY":
		return class{accepts: oneOf(types.Array), standard: types.ArrayOf(types.Type{})}
	case "MAP":
		return class{accepts: oneOf(types.Map), standard: types.MapOf(types.Type{}, types.Type{})}
	case "MULTISET":
		return class{accepts: oneOf(types.Multiset), standard: types.MultisetOf(types.Type{})}
	}
	for _, kind := range []types.Kind{types.Boolean, types.Decimal, types.Date, types.Time, types.Row} {
		if word == kind.String() {
			return class{accepts: oneOf(kind), standard: types.Of(kind)}
		}
	}
	return class{accepts: oneOf()}
}

// signature is a parsed Overload.Params.
type signature struct {
	classes  []string
	required int
	repeats  bool
}

func parseSignature(params string) signature {
	required, _, _ := strings.Cut(params, "[")
	sig := signature{repeats: strings.Contains(params, "..."), required: len(classWords(required))}
	sig.classes = classWords(params)
	return sig
}

func classWords(params string) []string {
	var words []string
	for param := range strings.SplitSeq(params, ",") {
		if parts := strings.Fields(strings.Trim(param, "[]. ")); len(parts) > 0 {
			words = append(words, parts[len(parts)-1])
		}
	}
	return words
}

// match returns the arguments as the signature wants them, or false if they do not fit.
func (sig signature) match(env Env, args []Expr) ([]Expr, bool) {
	if len(args) < sig.required || len(args) > len(sig.classes) && !sig.repeats {
		return nil, false
	}
	matched := make([]Expr, len(args))
	for i, arg := range args {
		if matched[i] = matchArg(env, sig.classes[min(i, len(sig.classes)-1)], arg); matched[i] == nil {
			return nil, false
		}
	}
	return matched, true
}

func matchArg(env Env, words string, arg Expr) Expr {
	_, isKeyword := arg.(*Symbol)
	for word := range strings.SplitSeq(words, "|") {
		c, kind := classes(word), arg.Type().Kind
		switch {
		case !isValue(arg):
			if isKeyword && word == "KEYWORD" || !isKeyword && word == "TYPE" {
				return arg
			}
		case kind == types.Null && word != "KEYWORD" && word != "TYPE", c.converts && c.accepts(kind):
			if converted, err := Coerce(env, arg, c.standard); err == nil {
				return converted
			}
		case c.accepts(kind):
			return arg
		}
	}
	return nil
}
