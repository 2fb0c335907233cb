package expr

import (
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

func logicFunctions() []*Function {
	connective := []Overload{{Params: "conditions BOOLEAN...", Returns: returns(booleanType), compile: compileConnective}}
	return []*Function{
		{
			Name: "AND", Syntax: "a AND b", Overloads: connective,
			Doc:     "FALSE if either is, else NULL if either is. b is not evaluated where a is FALSE.",
			Example: "FALSE AND CAST(NULL AS BOOLEAN)", Gives: "FALSE",
		},
		{
			Name: "OR", Syntax: "a OR b", Overloads: connective,
			Doc:     "TRUE if either is, else NULL if either is. b is not evaluated where a is TRUE.",
			Example: "TRUE OR CAST(NULL AS BOOLEAN)", Gives: "TRUE",
		},
		{
			Name: "NOT", Syntax: "NOT a", Doc: "The opposite of a; NULL stays NULL.", Example: "NOT TRUE", Gives: "FALSE",
			Overloads: []Overload{{
				Params: "a BOOLEAN", Returns: returns(booleanType), Build: always(pure1, func(a bool) bool { return !a }),
			}},
		},
		truthTest("IS TRUE", true, true, "TRUE"),
		truthTest("IS NOT TRUE", true, false, "FALSE"),
		truthTest("IS FALSE", false, true, "FALSE"),
		truthTest("IS NOT FALSE", false, false, "TRUE"),
		nullTest("IS NULL", true, "FALSE"),
		nullTest("IS NOT NULL", false, "TRUE"),
	}
}

func neverNull(t types.Type) TypeRule { return returns(t.Required()) }

func truthTest(name string, truth, is bool, gives string) *Function {
	test := func(args []*vector.Vector, i int) (bool, error) {
		return (!args[0].IsNull(i) && args[0].Bools[i] == truth) == is, nil
	}
	return &Function{
		Name: name, Syntax: "a " + name, Doc: "Tests a condition, and is never NULL.", Example: "(1 < 2) " + name, Gives: gives,
		Overloads: []Overload{{Params: "a BOOLEAN", Returns: neverNull(booleanType), Nulls: OwnNulls, Build: always(mapRows, test)}},
	}
}

func nullTest(name string, is bool, gives string) *Function {
	build := func(*Site) (Kernel, error) {
		return func(args []*vector.Vector, out *vector.Vector, n int) error {
			results := resultsOf[bool](out, n)
			for i := range results {
				results[i] = args[0].IsNull(i) == is
			}
			return nil
		}, nil
	}
	return &Function{
		Name: name, Syntax: "a " + name, Doc: "Tests for NULL, and is never NULL.", Example: "1 " + name, Gives: gives,
		Overloads: []Overload{{Params: "a ANY", Returns: neverNull(booleanType), Nulls: OwnNulls, Build: build}},
	}
}

// branches compiles the arguments of a lazy form. The first runs on all rows, so it is compiled
// in the outer scope, where its parts can be reused.
func (s *scope) branches(args []Expr) ([]*branch, error) {
	if Deterministic(args[0]) {
		if _, err := s.compile(args[0]); err != nil {
			return nil, err
		}
	}
	all := make([]*branch, len(args))
	for i, arg := range args {
		var err error
		if all[i], err = s.branch(arg); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// compileConnective evaluates each operand of AND or OR on the rows that are still undecided.
func compileConnective(s *scope, c *Call) (*node, error) {
	operands, err := s.branches(c.Args)
	decisive, out := c.Name == "OR", vector.New(c.typ)
	var all, open []int32
	return s.step(func(n int) (*vector.Vector, error) {
		out.Reset()
		results := resultsOf[bool](out, n)
		all, open = allRows(all, n), vector.Resized(open, n)
		rows := all[:n]
		for _, operand := range operands {
			v, err := operand.eval(rows, n)
			if err != nil {
				return nil, err
			}
			rows = keepUndecided(open, rows, v, decisive, out)
		}
		for i := range results {
			results[i] = decisive
		}
		for _, row := range rows {
			results[row] = !decisive
		}
		for i, null := range out.Nulls {
			out.Nulls[i] = null && results[i] != decisive
		}
		return out, nil
	}), err
}

// keepUndecided copies to dst the rows whose operand is not decisive, and marks in out those where it is NULL.
func keepUndecided(dst, rows []int32, operand *vector.Vector, decisive bool, out *vector.Vector) []int32 {
	kept := 0
	for i, row := range rows {
		null := operand.IsNull(i)
		if null {
			out.SetNull(int(row))
		}
		dst[kept] = row
		kept += count(null) | count(operand.Bools[i] != decisive)
	}
	return dst[:kept]
}
