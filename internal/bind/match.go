package bind

import (
	"slices"

	"github.com/runnel-sql/runnel/internal/calendar"
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/suggest"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/types"
)

// pattern is a MATCH_RECOGNIZE as it is being built.
type pattern struct {
	node  *plan.Match
	block *block
	// operands are the columns of the conditions and measures. Not all stay in use.
	operands []operand
	// inputs are the columns of the node's input, as expressions over the table.
	inputs []expr.Expr
	// reading is set within FIRST, LAST or an aggregate function.
	reading *reading
}

// operand is a plan.Operand whose Args are still over the table. Without a Call, the one in Args
// is what will be its Column.
type operand = plan.Operand

func (s *scope) matchRecognize(m *syntax.MatchRecognize) (plan.Node, error) {
	if m.AllRows {
		return nil, syntax.Errorf(m, "ALL ROWS PER MATCH is not supported; use ONE ROW PER MATCH")
	}
	table, err := s.tableExpr(m.Input)
	if err != nil {
		return nil, err
	}
	p := &pattern{node: &plan.Match{Base: plan.At(m), Skip: m.Skip}, block: s.over(table).block()}
	for _, step := range []func(*syntax.MatchRecognize) error{p.bindKeys, p.bindVariables, p.bindLimits, p.bindConditions, p.bindMeasures} {
		if err := step(m); err != nil {
			return nil, err
		}
	}
	p.placeOperands()
	p.node.Input = p.input()
	return plan.New(p.node), nil
}

// column returns the column of the node's input that holds an expression over the table.
func (p *pattern) column(e expr.Expr) int {
	index := slices.IndexFunc(p.inputs, func(input expr.Expr) bool { return expr.Equal(input, e) })
	if index < 0 {
		index, p.inputs = len(p.inputs), append(p.inputs, e)
	}
	return index
}

func (p *pattern) input() plan.Node {
	names := make([]string, len(p.inputs))
	for i, e := range p.inputs {
		names[i] = lastName(e)
	}
	return plan.Select(p.block.node, p.inputs, names)
}

func (p *pattern) bindKeys(m *syntax.MatchRecognize) error {
	if len(m.OrderBy) == 0 {
		return syntax.Errorf(m, "MATCH_RECOGNIZE needs an ORDER BY that starts with the time")
	}
	written := slices.Clone(m.PartitionBy)
	for _, item := range m.OrderBy {
		written = append(written, item.Expr)
	}
	columns, err := mapAll(written, func(e syntax.Expr) (int, error) {
		bound, err := p.block.clause("the keys of MATCH_RECOGNIZE", 0).expr(e)
		if err != nil {
			return 0, err
		}
		return p.column(bound), nil
	})
	if err != nil {
		return err
	}
	input, order := p.input(), columns[len(m.PartitionBy):]
	time := input.Columns()[order[0]]
	if !time.Type.Kind.IsTimestamp() || m.OrderBy[0].Desc {
		return syntax.Errorf(m.OrderBy[0].Expr, "the ORDER BY of MATCH_RECOGNIZE must start with a timestamp, ascending")
	}
	p.node.PartitionBy, p.node.Time = columns[:len(m.PartitionBy)], time.Time
	p.node.OrderBy, err = sortKeys(m.OrderBy, input, order)
	return err
}

func (p *pattern) bindVariables(m *syntax.MatchRecognize) error {
	for at, term := range m.Pattern {
		if p.variable(term.Variable.Name) >= 0 {
			return syntax.Errorf(term.Variable, "the variable %s is in the pattern twice; give each place a name of its own", term.Variable.Name)
		}
		optional := term.Min == 0 && term.Max == 1
		if optional && term.Reluctant {
			return syntax.Errorf(term.Variable, "the reluctant quantifier ?? is not supported")
		}
		if term.Min == 0 && at > 0 && p.node.Pattern[at-1].Greedy {
			return syntax.Errorf(term.Variable, "an optional variable cannot follow a greedy one; make %s reluctant with ?", p.node.Pattern[at-1].Name)
		}
		greedy := !term.Reluctant && !optional && term.Min != term.Max
		p.node.Pattern = append(p.node.Pattern, plan.Variable{Name: term.Variable.Name, Min: term.Min, Max: term.Max, Greedy: greedy})
	}
	if !slices.ContainsFunc(m.Pattern, func(term syntax.PatternTerm) bool { return term.Min > 0 }) {
		return syntax.Errorf(m.Pattern[0].Variable, "the pattern can match no rows at all; at least one variable must be required")
	}
	if last := len(m.Pattern) - 1; p.node.Pattern[last].Greedy {
		return syntax.Errorf(m.Pattern[last].Variable, "a pattern cannot end with a greedy quantifier; make it reluctant with ?, or add a variable for the row that ends the run")
	}
	return nil
}

// variable returns the place of a variable in the pattern, or -1.
func (p *pattern) variable(name string) int {
	return slices.IndexFunc(p.node.Pattern, func(v plan.Variable) bool { return v.Name == name })
}

func (p *pattern) knownVariable(name syntax.Ident) (int, error) {
	var names []string
	for at, v := range p.node.Pattern {
		if v.Name == name.Name {
			return at, nil
		}
		names = append(names, v.Name)
	}
	return 0, syntax.Errorf(name, "the pattern has no variable %q%s", name.Name, suggest.Hint(name.Name, names))
}

func (p *pattern) bindLimits(m *syntax.MatchRecognize) (err error) {
	if m.Within != nil {
		if m.Within.Kind != types.IntervalDayTime || m.Within.Value <= 0 {
			return syntax.Errorf(m.Within, "WITHIN takes a positive interval of days, hours, minutes or seconds")
		}
		p.node.Within = m.Within.Value * calendar.Millisecond
	}
	if m.Skip == syntax.SkipToFirst || m.Skip == syntax.SkipToLast {
		p.node.SkipTo, err = p.knownVariable(m.SkipTo)
	}
	return err
}

func (p *pattern) bindConditions(m *syntax.MatchRecognize) error {
	p.block.pattern = p
	for _, item := range m.Define {
		at := p.variable(item.Alias.Name)
		if at < 0 {
			continue // Flink lets a definition go unused
		}
		if p.node.Pattern[at].Condition != nil {
			return syntax.Errorf(item.Alias, "the variable %s is defined twice", item.Alias.Name)
		}
		condition, err := p.block.clause("DEFINE", withAggregates).condition(item.Expr)
		if err != nil {
			return err
		}
		p.node.Pattern[at].Condition = p.precomputed(condition, at)
	}
	return nil
}

// precomputed makes a column of a condition that reads only the row under test, so that it is
// evaluated a batch at a time. One that can fail must see only the rows that reach its variable.
func (p *pattern) precomputed(condition expr.Expr, variable int) expr.Expr {
	readsOthers := slices.ContainsFunc(plan.ColumnsIn(condition), func(index int) bool {
		o := p.operands[index]
		return o.Call != nil || o.MatchTime || o.First || o.Offset > 0 || o.Variable != variable && o.Variable != plan.AnyVariable
	})
	if readsOthers || expr.CanFail(condition) || condition.Type().Kind != types.Boolean {
		return condition
	}
	value := plan.Substitute(condition, func(c *expr.Column) expr.Expr { return p.operands[c.Index].Args[0] })
	return p.refer(value.String(), operand{Type: value.Type(), Variable: variable, Args: []expr.Expr{value}})
}

func (p *pattern) bindMeasures(m *syntax.MatchRecognize) error {
	names := plan.Pick(plan.Names(p.input()), p.node.PartitionBy)
	for _, item := range m.Measures {
		if slices.Contains(names, item.Alias.Name) {
			return syntax.Errorf(item.Alias, "a partition key or another measure is named %s already", item.Alias.Name)
		}
		names = append(names, item.Alias.Name)
		e, err := p.block.clause("MEASURES", withAggregates).expr(item.Expr)
		if err != nil {
			return err
		}
		measure := plan.Measure{Name: item.Alias.Name, Expr: e}
		if index, ok := plan.ColumnIndex(e); ok && p.operands[index].MatchTime && p.node.Time == plan.EventTime {
			measure.Time = plan.EventTime
		} else if expr.AsCall(e, "PROCTIME") != nil {
			measure.Time = plan.ProcessingTime
		}
		p.node.Measures = append(p.node.Measures, measure)
	}
	return nil
}

// placeOperands gives the node the operands that are in use, and its input what they read.
func (p *pattern) placeOperands() {
	places := map[int]int{}
	place := func(c *expr.Column) expr.Expr {
		if _, placed := places[c.Index]; !placed {
			places[c.Index] = len(p.node.Operands)
			p.node.Operands = append(p.node.Operands, p.placed(p.operands[c.Index]))
		}
		return expr.NewColumn(places[c.Index], c.Name, c.Type())
	}
	for i, v := range p.node.Pattern {
		p.node.Pattern[i].Condition = plan.Substitute(v.Condition, place)
	}
	for i, measure := range p.node.Measures {
		p.node.Measures[i].Expr = plan.Substitute(measure.Expr, place)
	}
}

func (p *pattern) placed(o operand) plan.Operand {
	if o.Call == nil && !o.MatchTime {
		o.Column, o.Args = p.column(o.Args[0]), nil
	}
	for i, arg := range o.Args {
		o.Args[i] = plan.Substitute(arg, func(c *expr.Column) expr.Expr { return expr.NewColumn(p.column(c), c.Name, c.Type()) })
	}
	return o
}
