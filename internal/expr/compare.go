package expr

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/runnel-sql/runnel/internal/decimal"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

func comparisonFunctions() []*Function {
	comparison := func(op, doc, gives string) *Function {
		return &Function{
			Name: op, Syntax: "a " + op + " b", Doc: doc, Example: "1 " + op + " 1.0", Gives: gives,
			Overloads: []Overload{{Params: "a ANY, b ANY", Expand: expandComparison}},
		}
	}
	return append([]*Function{
		comparison("=", "Equal. Numbers of any types compare, as does text with a date or time.", "TRUE"),
		comparison("<>", "Not equal; also written `!=`.", "FALSE"),
		comparison("<", "Less. Text is ordered by its UTF-8 bytes.", "FALSE"),
		comparison("<=", "Less or equal.", "TRUE"),
		comparison(">", "Greater.", "FALSE"),
		comparison(">=", "Greater or equal.", "TRUE"),
		distinctTest("IS DISTINCT FROM", true, "TRUE"),
		distinctTest("IS NOT DISTINCT FROM", false, "FALSE"),
	}, membershipFunctions()...)
}

// alignOperands casts the arguments so that they share a layout and a unit.
func alignOperands(s *Site) error {
	if err := readTextAs(s, func(k types.Kind) bool { return isTemporal(k) || k == types.Boolean }); err != nil {
		return err
	}
	aligned := true
	for i := range s.Args {
		aligned = aligned && sameUnit(s.Type(0), s.Type(i))
	}
	if aligned {
		return nil
	}
	_, err := s.Unify()
	return err
}

// readTextAs casts text arguments to the type of the first argument whose kind is wanted, if there is one.
func readTextAs(s *Site, wanted func(types.Kind) bool) error {
	typed := slices.IndexFunc(s.Args, func(e Expr) bool { return wanted(e.Type().Kind) })
	for i := range s.Args {
		if typed >= 0 && s.Type(i).Kind.IsText() {
			if err := s.Coerce(i, s.Type(typed)); err != nil {
				return err
			}
		}
	}
	return nil
}

func isTemporal(k types.Kind) bool { return k == types.Date || k == types.Time || k.IsTimestamp() }

func sameUnit(a, b types.Type) bool {
	return a.Kind.IsText() && b.Kind.IsText() || a.Kind.IsBinary() && b.Kind.IsBinary() ||
		a.Kind == b.Kind && isTemporal(a.Kind) && vector.LayoutOf(a) == vector.LayoutOf(b)
}

// tooWideToUnify reports whether no DECIMAL holds both types without rounding.
func tooWideToUnify(a, b types.Type) bool {
	a, b = asDecimal(a), asDecimal(b)
	return a.Kind == types.Decimal && b.Kind == types.Decimal && mergeNumeric(a, b).Scale < max(a.Scale, b.Scale)
}

// expandComparison leaves the operands of every comparison in one layout and unit, so that a
// join can use the sides of an equality as keys.
func expandComparison(s *Site) (Expr, error) {
	a, b, ordering := s.Type(0), s.Type(1), s.Name != "=" && s.Name != "<>"
	switch {
	case a.Kind == types.Row && b.Kind == types.Row && !ordering:
		return compareFields(s)
	case tooWideToUnify(a, b):
		order := Overload{Returns: returns(intType), Build: always(mapRows, func(args []*vector.Vector, i int) (int64, error) {
			return int64(decimal.CompareScaled(decimal.At(args[0], i), a.Scale, decimal.At(args[1], i), b.Scale)), nil
		})}
		sign, err := order.bind(&Site{Env: s.Env, Name: "COMPARE", Args: s.Args})
		if err != nil {
			return nil, err
		}
		s.Args = []Expr{sign, Int(intType, 0)}
	case a.Kind.IsNested() && ordering:
		return nil, fmt.Errorf("%s values have no order", a.Kind)
	case ordering:
		if err := readTextAs(s, types.Kind.IsNumeric); err != nil {
			return nil, err
		}
	}
	if err := alignOperands(s); err != nil {
		return nil, err
	}
	return (&Overload{
		Returns: returns(booleanType), Build: buildComparison,
		compile: func(s *scope, c *Call) (*node, error) { return s.compileKernel(s.boundDistance(c)) },
	}).bind(s)
}

func compareFields(s *Site) (Expr, error) {
	fields := len(s.Type(0).Fields)
	if fields != len(s.Type(1).Fields) || fields == 0 {
		return nil, errors.New("the rows must have the same number of fields")
	}
	b := builder{env: s.Env}
	tests := make([]Expr, fields)
	for i := range tests {
		tests[i] = b.call(s.Name, fieldOf(s.Args[0], i), fieldOf(s.Args[1], i))
	}
	if s.Name == "=" {
		return b.result(b.join("AND", tests))
	}
	return b.result(b.join("OR", tests))
}

// fieldOf is FieldAt, but looks into a ROW constructor.
func fieldOf(row Expr, i int) Expr {
	if c := AsCall(row, "ROW"); c != nil {
		return c.Args[i]
	}
	return FieldAt(row, i)
}

func buildComparison(s *Site) (Kernel, error) {
	op, first, second := s.Name, 0, 1
	if op[0] == '>' {
		op, first, second = "<"+op[1:], 1, 0
	}
	return func(args []*vector.Vector, out *vector.Vector, n int) error {
		a, b, results := args[first], args[second], resultsOf[bool](out, n)
		switch {
		case a.Layout == vector.Ints:
			compareNumbers(op, a.Ints, b.Ints, results)
		case a.Layout == vector.Floats:
			compareNumbers(op, a.Floats, b.Floats, results)
		case op == "=" || op == "<>":
			equalRows(a, b, op == "=", results)
		default:
			limit := count(op == "<=")
			for i := range results {
				results[i] = vector.Compare(a, i, b, i) < limit
			}
		}
		return nil
	}, nil
}

func compareNumbers[T int64 | float64](op string, a, b []T, results []bool) {
	a, b = a[:len(results)], b[:len(results)]
	switch op {
	case "=":
		for i := range results {
			results[i] = a[i] == b[i]
		}
	case "<>":
		for i := range results {
			results[i] = a[i] != b[i]
		}
	case "<":
		for i := range results {
			results[i] = a[i] < b[i]
		}
	default:
		for i := range results {
			results[i] = a[i] <= b[i]
		}
	}
}

func equalRows(a, b *vector.Vector, equal bool, results []bool) {
	if a.Layout == vector.Strings {
		for i := range results {
			results[i] = bytes.Equal(a.Bytes(i), b.Bytes(i)) == equal
		}
		return
	}
	for i := range results {
		results[i] = sameValue(a, i, b, i) == equal
	}
}

// sameValue takes NULL as equal to NULL, and maps as equal whatever the order of their entries.
func sameValue(a *vector.Vector, i int, b *vector.Vector, j int) bool {
	if !a.Type.Kind.IsNested() || a.IsNull(i) || b.IsNull(j) {
		return vector.Compare(a, i, b, j) == 0
	}
	if a.Layout == vector.Rows {
		return sameChildren(a, i, b, j)
	}
	x, y := a.Spans[i], b.Spans[j]
	if x.Len() != y.Len() {
		return false
	}
	for k := range x.Len() {
		mine, theirs := int(x.Start)+k, int(y.Start)+k
		if a.Type.Kind != types.Array && !sameValue(a.Children[0], mine, b.Children[0], theirs) {
			theirs = findValue(b.Children[0], y, a.Children[0], mine)
		}
		if theirs < 0 || !sameChildren(a, mine, b, theirs) {
			return false
		}
	}
	return true
}

func sameChildren(a *vector.Vector, i int, b *vector.Vector, j int) bool {
	for c, child := range a.Children {
		if !sameValue(child, i, b.Children[c], j) {
			return false
		}
	}
	return true
}

// findValue returns the row of elements, within span, that is the same as row i of wanted, or -1.
func findValue(elements *vector.Vector, span vector.Span, wanted *vector.Vector, i int) int {
	for row := int(span.Start); row < int(span.End); row++ {
		if sameValue(elements, row, wanted, i) {
			return row
		}
	}
	return -1
}

func distinctTest(name string, distinct bool, gives string) *Function {
	test := Overload{
		Nulls:   OwnNulls,
		Returns: func(s *Site) (types.Type, error) { return booleanType.Required(), alignOperands(s) },
		Build: always(mapRows, func(args []*vector.Vector, i int) (bool, error) {
			return sameValue(args[0], i, args[1], i) != distinct, nil
		}),
	}
	expand := func(s *Site) (Expr, error) {
		if !tooWideToUnify(s.Type(0), s.Type(1)) {
			return test.bind(s)
		}
		b, x, y := builder{env: s.Env}, s.Args[0], s.Args[1]
		same := b.call("COALESCE", b.call("=", x, y), b.call("AND", b.call("IS NULL", x), b.call("IS NULL", y)))
		return b.result(b.call("<>", same, Bool(distinct)))
	}
	return &Function{
		Name: name, Syntax: "a " + name + " b", Doc: "Compares with NULL equal to NULL, and is never NULL.",
		Example: "1 " + name + " CAST(NULL AS INT)", Gives: gives,
		Overloads: []Overload{{Params: "a ANY, b ANY", Expand: expand}},
	}
}
