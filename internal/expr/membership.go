package expr

import (
	"slices"

	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

func membershipFunctions() []*Function {
	const bounded = "a ANY, low ANY, high ANY"
	return []*Function{
		{
			Name: "BETWEEN", Syntax: "a [NOT] BETWEEN low AND high", Doc: "a >= low AND a <= high.",
			Example: "2 BETWEEN 3 AND 1", Gives: "FALSE",
			Overloads: []Overload{{Params: bounded, Expand: func(s *Site) (Expr, error) {
				b := builder{env: s.Env}
				return b.result(b.between(s.Args[0], s.Args[1], s.Args[2]))
			}}},
		},
		{
			Name: "BETWEEN SYMMETRIC", Syntax: "a [NOT] BETWEEN SYMMETRIC x AND y", Doc: "BETWEEN, with the bounds in either order.",
			Example: "2 BETWEEN SYMMETRIC 3 AND 1", Gives: "TRUE",
			Overloads: []Overload{{Params: bounded, Expand: func(s *Site) (Expr, error) {
				b, a, x, y := builder{env: s.Env}, s.Args[0], s.Args[1], s.Args[2]
				return b.result(b.call("OR", b.between(a, x, y), b.between(a, y, x)))
			}}},
		},
		{
			Name: "IN", Syntax: "a [NOT] IN (values...)", Doc: "TRUE if a equals a value, else NULL if a or a value is NULL.",
			Example: "'b' IN ('a', 'b')", Gives: "TRUE",
			Overloads: []Overload{{Params: "a ANY, values ANY...", Expand: expandIn}},
		},
	}
}

func (b *builder) between(a, low, high Expr) Expr {
	return b.call("AND", b.call(">=", a, low), b.call("<=", a, high))
}

// expandIn keeps a list of constants as a set, and turns any other into equalities.
func expandIn(s *Site) (Expr, error) {
	for i := range s.Args {
		if a, b := s.Type(0), s.Type(i).Kind; a.Kind.IsText() && b.IsNumeric() || a.Kind.IsNumeric() && b.IsText() {
			if a.Kind.IsText() {
				a = stringType
			}
			if err := s.Coerce(i, a); err != nil {
				return nil, err
			}
		}
	}
	if set := (&Site{Env: s.Env, Name: s.Name, Args: slices.Clone(s.Args)}); prepareSet(set) {
		return (&Overload{Returns: returns(booleanType), Build: buildSet}).bind(set)
	}
	b := builder{env: s.Env}
	var tests []Expr
	for _, value := range s.Args[1:] {
		tests = append(tests, b.call("=", s.Args[0], value))
	}
	return b.result(b.join("OR", tests))
}

func prepareSet(s *Site) bool {
	exact := !slices.ContainsFunc(s.Args, func(e Expr) bool { return tooWideToUnify(s.Type(0), e.Type()) })
	if len(s.Args) <= 2 || !exact || alignOperands(s) != nil {
		return false
	}
	for i := 1; i < len(s.Args); i++ {
		value := s.Constant(i)
		if value == nil {
			return false
		}
		s.Args[i] = &Literal{value}
	}
	return !s.Type(0).Kind.IsNested() && s.Type(0).Kind != types.Boolean
}

func buildSet(s *Site) (Kernel, error) {
	members := vector.New(s.Type(0))
	for _, arg := range s.Args[1:] {
		members.AppendRow(arg.(*Literal).Value, 0)
	}
	switch members.Layout {
	case vector.Ints:
		return pure1(setOf(members.Ints)), nil
	case vector.Floats:
		return pure1(setOf(members.Floats)), nil
	case vector.Wides:
		return pure1(setOf(members.Wides)), nil
	}
	return textSet(members), nil
}

// shortList is how many values are quicker to scan than to hash.
const shortList = 8

func setOf[T comparable](members []T) func(T) bool {
	if len(members) <= shortList {
		return func(value T) bool { return slices.Contains(members, value) }
	}
	set := make(map[T]bool, len(members))
	for _, member := range members {
		set[member] = true
	}
	return func(value T) bool { return set[value] }
}

func textSet(members *vector.Vector) Kernel {
	texts, set := make([]string, members.Len()), map[string]bool{}
	for i := range texts {
		texts[i] = string(members.Bytes(i))
		set[texts[i]] = true
	}
	return func(args []*vector.Vector, out *vector.Vector, n int) error {
		results := resultsOf[bool](out, n)
		for i := range results {
			value := args[0].Bytes(i)
			if len(texts) > shortList {
				results[i] = set[string(value)]
			} else {
				results[i] = slices.ContainsFunc(texts, func(text string) bool { return text == string(value) })
			}
		}
		return nil
	}
}
