package expr

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

func conversionFunctions() []*Function {
	by := func(convert func(Env, Expr, types.Type) (Expr, error)) []Overload {
		return []Overload{{Params: "a ANY, type TYPE", Expand: func(s *Site) (Expr, error) { return convert(s.Env, s.Args[0], asFlinkPlans(s.Type(1))) }}}
	}
	return []*Function{
		{
			Name: "CAST", Syntax: "CAST(a AS type)", Doc: "Converts a value. One that does not parse or fit is an error.",
			Example: "CAST('1.005' AS DECIMAL(4, 2))", Gives: "1.01", Overloads: by(Cast),
		},
		{
			Name: "TRY_CAST", Syntax: "TRY_CAST(a AS type)", Doc: "CAST, with NULL in place of an error.",
			Example: "TRY_CAST('one' AS INT) IS NULL", Gives: "TRUE", Overloads: by(TryCast),
		},
		{
			Name: "TYPEOF", Doc: "The type of a value, which is not evaluated.", Example: "TYPEOF(12.340)", Gives: "DECIMAL(5, 3) NOT NULL",
			Overloads: []Overload{{Params: "a ANY [, serializable BOOLEAN]", Expand: expandTypeOf}},
		},
	}
}

// asFlinkPlans drops the precision of a TIME: Flink's planner knows only whole seconds.
func asFlinkPlans(t types.Type) types.Type {
	if t.Kind == types.Time {
		t.Precision = 0
	}
	return t
}

func expandTypeOf(s *Site) (Expr, error) {
	spellings := []string{types.IntervalYearMonth.String(), "INTERVAL MONTH", types.IntervalDayTime.String(), "INTERVAL SECOND(3)"}
	switch serializable := s.Constant(1); {
	case serializable == nil && len(s.Args) > 1:
		return nil, errors.New("the second argument must be TRUE or FALSE")
	case serializable != nil && serializable.Bools[0]:
		spellings = append(spellings, "STRING", "VARCHAR(2147483647)", "BYTES", "VARBINARY(2147483647)")
	}
	// Every other part is the name of a field.
	parts, respell := strings.Split(asFlinkPlans(s.Type(0)).String(), "`"), strings.NewReplacer(spellings...)
	for i := 0; i < len(parts); i += 2 {
		parts[i] = respell.Replace(parts[i])
	}
	value := vector.New(stringType)
	value.AppendString(strings.Join(parts, "`"))
	return &Literal{value}, nil
}

// Cast is CAST(e AS to). The result is nullable if e is.
func Cast(_ Env, e Expr, to types.Type) (Expr, error) {
	to.NotNull = e.Type().NotNull
	return cast("CAST", e, to)
}

// TryCast is TRY_CAST(e AS to), which gives NULL where CAST fails.
func TryCast(_ Env, e Expr, to types.Type) (Expr, error) { return cast("TRY_CAST", e, to.Nullable()) }

// Coerce is Cast for conversions that the query does not spell out: constants are converted at once.
func Coerce(env Env, e Expr, to types.Type) (Expr, error) {
	converted, err := Cast(env, e, to)
	if _, constant := e.(*Literal); constant && err == nil {
		return Fold(env, converted), nil
	}
	return converted, err
}

// Assignable reports whether INSERT may put a value of one type into a column of another
// without a CAST. Nullability is left for the sink to check.
func Assignable(from, to types.Type) bool {
	f, t := from.Kind, to.Kind
	switch {
	case f == types.Null:
		return true
	case f.IsNested():
		return f == t && slices.EqualFunc(from.Fields, to.Fields, func(a, b types.Field) bool { return Assignable(a.Type, b.Type) })
	case f.IsNumeric() && t.IsNumeric():
		return f <= t || f == types.Decimal && t.IsApproximate()
	case f.IsTimestamp():
		return t.IsTimestamp() || f == types.Timestamp && (t == types.Date || t == types.Time)
	}
	return f == t || f == types.Char && t == types.Varchar || f == types.Binary && t == types.Varbinary
}

// Relabel is a CAST of e to its own type, which costs nothing, but is no longer e.
func Relabel(e Expr) Expr {
	return newCall("CAST", &Overload{compile: compileRelabel}, []Expr{e}, e.Type(), false)
}

func cast(name string, e Expr, to types.Type) (Expr, error) {
	from := e.Type()
	if from.Equal(to) {
		return e, nil
	}
	if l, ok := e.(*Literal); ok && l.IsNull() && from.Kind == types.Null {
		return Null(to), nil
	}
	c, err := convert(Env{}, from, to)
	if err != nil {
		return nil, err
	}
	overload := &Overload{Build: buildCast}
	if c.kernel == nil {
		overload = &Overload{compile: compileRelabel}
	}
	return newCall(name, overload, []Expr{e}, to, c.canFail && name == "CAST"), nil
}

// longestPadding keeps a batch of padded values within a few hundred MiB.
const longestPadding = 65536

// conversion is how values of one type become another. With no kernel, they stay as they are.
type conversion struct {
	kernel  Kernel
	canFail bool
}

func convert(env Env, from, to types.Type) (conversion, error) {
	var c conversion
	ok := true
	switch f, t := from.Kind, to.Kind; {
	case from.Nullable().Equal(to.Nullable()):
	case f == types.Null:
		c.kernel = appendRows(func(*vector.Vector, []*vector.Vector, int) error { return errNull })
	case f == t && f.IsNested() && len(from.Fields) == len(to.Fields):
		return convertNested(env, from, to)
	case (t == types.Char || t == types.Binary) && to.Precision > longestPadding:
		return c, fmt.Errorf("cannot pad every value to %s; use at most %d, or a type of varying length", to.Nullable(), longestPadding)
	case t.IsText(), t.IsBinary() && (f.IsText() || f.IsBinary()):
		c = convertToString(env, from, to)
	case f.IsText():
		c.kernel, c.canFail = parseText(env, to, fmt.Errorf("not a valid %s; TRY_CAST gives NULL instead", t), overflowError(to)), true
		ok = c.kernel != nil
	case isTemporal(f) && isTemporal(t):
		c, ok = convertTemporal(env, from, to)
	case (f.IsNumeric() || f == types.Boolean) && (t.IsNumeric() || t == types.Boolean):
		c = convertNumber(from, to)
	case f.IsInteger() && t.IsInterval():
		c = integerToInterval(to)
	case f.IsNumeric() && t.IsTimestamp():
		return c, fmt.Errorf("cannot cast %s to %s; use TO_TIMESTAMP_LTZ(number, precision)", from.Nullable(), to.Nullable())
	case f.IsTimestamp() && t.IsNumeric():
		return c, fmt.Errorf("cannot cast %s to %s; use UNIX_TIMESTAMP(CAST(timestamp AS STRING))", from.Nullable(), to.Nullable())
	default:
		ok = false
	}
	if !ok {
		return c, fmt.Errorf("cannot cast %s to %s", from.Nullable(), to.Nullable())
	}
	return c, nil
}

func buildCast(s *Site) (Kernel, error) {
	c, err := convert(s.Env, s.Type(0), s.Result)
	switch {
	case s.Name == "CAST" || !c.canFail:
		return c.kernel, err
	case s.Type(0).Kind.IsText():
		return parseText(s.Env, s.Result, errNull, errNull), err
	}
	return nullOnError(c.kernel, s.Result), err
}

// compileRelabel gives a column another type, and shares its memory.
func compileRelabel(s *scope, c *Call) (*node, error) {
	input, err := s.compile(c.Args[0])
	var alias vector.Vector
	return s.step(func(int) (*vector.Vector, error) {
		alias = *input.value
		alias.Type = c.typ
		return &alias, nil
	}), err
}

// nullOnError repeats a failed batch row by row.
func nullOnError(kernel Kernel, t types.Type) Kernel {
	row, result := []*vector.Vector{new(vector.Vector)}, vector.New(t)
	byRow := appendRows(func(out *vector.Vector, args []*vector.Vector, i int) error {
		row[0].View(args[0], i, i+1)
		if result.Reset(); kernel(row, result, 1) != nil {
			return errNull
		}
		out.AppendRow(result, 0)
		return nil
	})
	return func(args []*vector.Vector, out *vector.Vector, n int) error {
		if kernel(args, out, n) == nil {
			return nil
		}
		out.Reset()
		return byRow(args, out, n)
	}
}

func convertNested(env Env, from, to types.Type) (conversion, error) {
	var whole conversion
	parts := make([]Kernel, len(from.Fields))
	for i, f := range from.Fields {
		part, err := convert(env, f.Type, to.Fields[i].Type)
		if err != nil {
			return whole, err
		}
		if parts[i] = copyColumn(); part.kernel != nil {
			parts[i] = strict(part.kernel)
		}
		whole.canFail = whole.canFail || part.canFail
	}
	if whole.kernel = convertLists(from, parts); from.Kind == types.Row {
		whole.kernel = func(args []*vector.Vector, out *vector.Vector, n int) error {
			out.RowCount = n
			return convertChildren(parts, args[0].Children, out, n)
		}
	}
	return whole, nil
}

func copyColumn() Kernel {
	var all []int32
	return func(args []*vector.Vector, out *vector.Vector, n int) error {
		all = allRows(all, n)
		out.Gather(args[0], all[:n])
		return nil
	}
}

func convertChildren(parts []Kernel, children []*vector.Vector, out *vector.Vector, n int) error {
	for c, part := range parts {
		if err := part(children[c:c+1], out.Children[c], n); err != nil {
			return err
		}
	}
	return nil
}

// convertLists converts only the elements that rows refer to: others may have been filtered out.
func convertLists(from types.Type, parts []Kernel) Kernel {
	picked := vector.New(from)
	var elements, owners []int32
	return func(args []*vector.Vector, out *vector.Vector, n int) error {
		elements, owners = elements[:0], owners[:0]
		for row, span := range args[0].Spans[:n] {
			out.Spans = append(out.Spans, vector.Span{Start: uint32(len(elements)), End: uint32(len(elements) + span.Len())})
			for element := span.Start; element < span.End; element++ {
				elements, owners = append(elements, int32(element)), append(owners, int32(row))
			}
		}
		for c, child := range picked.Children {
			child.Gather(args[0].Children[c], elements)
		}
		return renumber(convertChildren(parts, picked.Children, out, len(elements)), owners)
	}
}
