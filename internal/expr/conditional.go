package expr

import (
	"fmt"
	"math"
	"slices"

	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

func conditionalFunctions() []*Function {
	as := func(name string) func(*Site) (Expr, error) {
		return func(s *Site) (Expr, error) { return Resolve(s.Env, name, s.Args...) }
	}
	return append([]*Function{
		{
			Name: "CASE", Syntax: "CASE [a] WHEN x THEN y ... [ELSE z] END",
			Doc:     "The value of the first branch that holds. Branches that are not taken are not evaluated.",
			Example: "CASE WHEN 1 > 2 THEN 1 / 0 ELSE 7 END", Gives: "7",
			Overloads: []Overload{{Params: "condition ANY, branches ANY...", Returns: caseType, Nulls: OwnNulls, compile: compileCase}},
		},
		{
			Name: "IF", Doc: "then if the condition is TRUE, and otherwise else.", Example: "IF(1 > 2, 'yes', 'no')", Gives: "no",
			Overloads: []Overload{{Params: "condition BOOLEAN, then ANY, else ANY", Expand: as("CASE")}},
		},
		{
			Name: "COALESCE", Doc: "The first value that is not NULL. Later ones are not evaluated.",
			Example: "COALESCE(CAST(NULL AS INT), 2)", Gives: "2",
			Overloads: []Overload{{Params: "values ANY...", Returns: coalesceType, Nulls: OwnNulls, compile: compileCoalesce}},
		},
		{
			Name: "IFNULL", Doc: "a, or b if a is NULL.", Example: "IFNULL(CAST(NULL AS STRING), 'none')", Gives: "none",
			Overloads: []Overload{{Params: "a ANY, b ANY", Expand: as("COALESCE")}},
		},
		{
			Name: "NULLIF", Doc: "NULL if a equals b, and otherwise a.", Example: "NULLIF(1, 2)", Gives: "1",
			Overloads: []Overload{{Params: "a ANY, b ANY", Expand: func(s *Site) (Expr, error) {
				b := builder{env: s.Env}
				return b.result(b.call("CASE", b.call("=", s.Args...), Null(s.Type(0)), s.Args[0]))
			}}},
		},
		extreme("GREATEST", "The greatest value, or NULL if any is NULL.", 1, "3"),
		extreme("LEAST", "The least value, or NULL if any is NULL.", -1, "1"),
	}, textClassFunctions()...)
}

func caseType(s *Site) (types.Type, error) {
	if len(s.Args)%2 == 0 {
		s.Args = append(s.Args, Null(types.Type{}))
	}
	values := []int{}
	for i := 0; i+1 < len(s.Args); i += 2 {
		if s.Args[i] = matchArg(s.Env, "BOOLEAN", s.Args[i]); s.Args[i] == nil {
			return types.Type{}, fmt.Errorf("condition %d is not BOOLEAN", i/2+1)
		}
		values = append(values, i+1)
	}
	return s.unifyInOrder(append(values, len(s.Args)-1)...)
}

func coalesceType(s *Site) (types.Type, error) {
	t, err := s.Unify()
	t.NotNull = slices.ContainsFunc(s.Args, func(e Expr) bool { return e.Type().NotNull })
	return t, err
}

// merger assembles a column from the values that branches computed for some of its rows.
type merger struct {
	pool, out *vector.Vector
	place     []int32
	all, open []int32
	whole     *vector.Vector
}

func newMerger(t types.Type) *merger { return &merger{pool: vector.New(t), out: vector.New(t)} }

// begin starts a column of n rows, and returns them all.
func (m *merger) begin(n int) []int32 {
	m.pool.Reset()
	m.all, m.open, m.place, m.whole = allRows(m.all, n), vector.Resized(m.open, n), vector.Resized(m.place, n), nil
	return m.all[:n]
}

// take evaluates a branch on rows, whose values replace any that they had.
func (m *merger) take(b *branch, rows []int32) (*vector.Vector, error) {
	values, err := b.eval(rows, len(m.place))
	if err != nil || len(rows) == 0 {
		return values, err
	}
	if len(rows) == len(m.place) {
		m.whole = values
		return values, nil
	}
	if m.whole != nil {
		m.add(m.whole, m.all[:len(m.place)])
		m.whole = nil
	}
	m.add(values, rows)
	return values, nil
}

func (m *merger) add(values *vector.Vector, rows []int32) {
	first := int32(m.pool.Len())
	m.pool.AppendRange(values, 0, len(rows))
	for i, row := range rows {
		m.place[row] = first + int32(i)
	}
}

func (m *merger) end() *vector.Vector {
	if m.whole != nil {
		return m.whole
	}
	m.out.Gather(m.pool, m.place)
	return m.out
}

func compileCase(s *scope, c *Call) (*node, error) {
	branches, err := s.branches(c.Args)
	m := newMerger(c.typ)
	var taken []int32
	return s.step(func(n int) (*vector.Vector, error) {
		rows := m.begin(n)
		taken = vector.Resized(taken, n)
		for i := 0; i+1 < len(branches) && len(rows) > 0; i += 2 {
			condition, err := branches[i].eval(rows, n)
			if err != nil {
				return nil, err
			}
			if _, err := m.take(branches[i+1], keepTrue(taken, rows, condition)); err != nil {
				return nil, err
			}
			rows = keepIf(m.open, rows, func(i int) bool { return !condition.Bools[i] || condition.IsNull(i) })
		}
		if _, err := m.take(branches[len(branches)-1], rows); err != nil {
			return nil, err
		}
		return m.end(), nil
	}), err
}

func compileCoalesce(s *scope, c *Call) (*node, error) {
	branches, err := s.branches(c.Args)
	m := newMerger(c.typ)
	return s.step(func(n int) (*vector.Vector, error) {
		rows := m.begin(n)
		for _, b := range branches {
			values, err := m.take(b, rows)
			if err != nil {
				return nil, err
			}
			if rows = keepIf(m.open, rows[:len(values.Nulls)], values.IsNull); len(rows) == 0 {
				break
			}
		}
		return m.end(), nil
	}), err
}

// keepIf copies to dst, which may be rows itself, the rows whose position passes the test.
func keepIf(dst, rows []int32, test func(i int) bool) []int32 {
	kept := 0
	for i, row := range rows {
		dst[kept] = row
		kept += count(test(i))
	}
	return dst[:kept]
}

func extreme(name, doc string, direction int, gives string) *Function {
	pick := func(out *vector.Vector, args []*vector.Vector, i int) error {
		best := args[0]
		for _, arg := range args[1:] {
			order := vector.Compare(arg, i, best, i)
			if order == 0 && arg.Layout == vector.Floats { // Java puts -0.0 before 0.0
				order = count(math.Signbit(best.Floats[i])) - count(math.Signbit(arg.Floats[i]))
			}
			if order*direction > 0 {
				best = arg
			}
		}
		out.AppendRow(best, i)
		return nil
	}
	return &Function{
		Name: name, Doc: doc, Example: name + "(2, 3, 1)", Gives: gives,
		Overloads: []Overload{{Params: "values ANY...", Returns: unified, Build: always(appendRows, pick)}},
	}
}

func unified(s *Site) (types.Type, error) { return s.Unify() }
