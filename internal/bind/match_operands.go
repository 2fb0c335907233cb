package bind

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/runnel-sql/runnel/internal/aggregate"
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/types"
)

// reading is a call that says which of a variable's rows the columns in its arguments are from.
type reading struct {
	function   string
	aggregates bool
	offset     int
	// variable is that of the columns so far, if there have been any.
	variable   int
	hasColumns bool
}

// bind binds what has a meaning of its own in DEFINE and MEASURES. For all else it returns nil.
func (p *pattern) bind(c clause, e syntax.Expr) (expr.Expr, error) {
	switch e := e.(type) {
	case *syntax.Name:
		return p.name(c, e)
	case *syntax.Call:
		return p.call(c, e)
	}
	return nil, nil
}

func (p *pattern) call(c clause, call *syntax.Call) (expr.Expr, error) {
	switch call.Name {
	case "RUNNING", "FINAL":
		if call.Name == "FINAL" && c.name == "DEFINE" {
			return nil, errors.New("FINAL is not allowed in DEFINE")
		}
		return c.expr(call.Args[0])
	case "FIRST", "LAST", "PREV", "NEXT":
		return p.navigation(c, call)
	case "MATCH_ROWTIME":
		return p.matchTime(c, call)
	case "MATCH_PROCTIME":
		return expr.Resolve(c.Env, "PROCTIME")
	case "CLASSIFIER", "MATCH_NUMBER":
		return nil, fmt.Errorf("%s is not supported", call.Name)
	}
	if call.Over == nil && aggregate.Lookup(call.Name) != nil {
		return p.aggregate(c, call)
	}
	return nil, nil
}

// refer returns the column that stands for an operand. Its name tells it from all others.
func (p *pattern) refer(name string, o operand) expr.Expr {
	p.operands = append(p.operands, o)
	return expr.NewColumn(len(p.operands)-1, name, o.Type)
}

func (p *pattern) name(c clause, name *syntax.Name) (expr.Expr, error) {
	variable, inTable := plan.AnyVariable, name
	if at := p.variable(name.Parts[0].Name); at >= 0 && len(name.Parts) > 1 {
		variable, inTable = at, &syntax.Name{Pos: name.Parts[1].Pos, Parts: name.Parts[1:]}
	}
	value, err := c.column(inTable)
	if err != nil {
		return nil, err
	}
	if plan.ColumnsIn(value)[0] < 0 {
		return nil, errors.New("a column of an outer query is not supported in MATCH_RECOGNIZE")
	}
	o, r := operand{Type: value.Type().Nullable(), Variable: variable, Args: []expr.Expr{value}}, p.reading
	switch {
	case r == nil:
		return p.refer(name.String(), o), nil
	case r.hasColumns && r.variable != variable:
		return nil, fmt.Errorf("all the columns in %s must be of one pattern variable", r.function)
	}
	if r.variable, r.hasColumns = variable, true; r.aggregates {
		return value, nil
	}
	o.First, o.Offset = r.function == "FIRST", r.offset
	return p.refer(fmt.Sprintf("%s(%s, %d)", r.function, name, r.offset), o), nil
}

// read starts the arguments of a call. The caller clears reading after them.
func (p *pattern) read(r *reading) error {
	if p.reading != nil {
		return fmt.Errorf("%s is not allowed in %s", r.function, p.reading.function)
	}
	p.reading = r
	return nil
}

func (p *pattern) navigation(c clause, call *syntax.Call) (expr.Expr, error) {
	if len(call.Args) < 1 || len(call.Args) > 2 {
		return nil, fmt.Errorf("%s takes a value and, optionally, an offset", call.Name)
	}
	r := &reading{function: call.Name}
	if len(call.Args) == 2 {
		offset, err := c.expr(call.Args[1])
		if err != nil {
			return nil, err
		}
		constant, ok := expr.Fold(c.Env, offset).(*expr.Literal)
		if !ok || constant.IsNull() || !constant.Type().Kind.IsInteger() || constant.Value.Ints[0] < 0 {
			return nil, syntax.Errorf(call.Args[1], "the offset of %s must be a constant integer of at least 0", call.Name)
		}
		r.offset = int(min(constant.Value.Ints[0], math.MaxInt32))
	}
	if physical := call.Name == "PREV" || call.Name == "NEXT"; physical && (r.offset != 0 || len(call.Args) == 1) {
		return nil, fmt.Errorf("%s is not supported; LAST(column, 1) reads the match's row before this one", call.Name)
	}
	if err := p.read(r); err != nil {
		return nil, err
	}
	defer func() { p.reading = nil }()
	return c.expr(call.Args[0])
}

func (p *pattern) aggregate(c clause, call *syntax.Call) (expr.Expr, error) {
	r := &reading{function: call.Name, aggregates: true, variable: plan.AnyVariable}
	if err := p.read(r); err != nil {
		return nil, err
	}
	defer func() { p.reading = nil }()
	if star, ok := firstArg(call).(*syntax.Star); ok && len(star.Qualifier) == 1 && call.Name == "COUNT" {
		var err error
		if r.variable, err = p.knownVariable(star.Qualifier[0]); err != nil {
			return nil, err
		}
		call = &syntax.Call{Pos: call.Pos, Name: call.Name, Args: []syntax.Expr{&syntax.Star{Pos: star.Pos}}, Filter: call.Filter}
	}
	pending, err := c.aggregateCall(call, true)
	if err != nil {
		return nil, err
	}
	o := operand{Type: pending.call.Type, Variable: r.variable, Call: &pending.call, Args: pending.args}
	o.Call.Args, o.Call.Filter = plan.Range(0, len(o.Args)), plan.NoFilter
	if pending.filter != nil {
		o.Call.Filter, o.Args = len(o.Args), append(o.Args, pending.filter)
	}
	return p.refer(p.aggregateName(o), o), nil
}

func firstArg(call *syntax.Call) syntax.Expr {
	if len(call.Args) == 0 {
		return nil
	}
	return call.Args[0]
}

func (p *pattern) aggregateName(o operand) string {
	var words []string
	if o.Call.Distinct {
		words = append(words, "DISTINCT")
	}
	for _, arg := range o.Args {
		words = append(words, arg.String())
	}
	if o.Variable != plan.AnyVariable {
		words = append(words, "of", p.node.Pattern[o.Variable].Name)
	}
	return o.Call.Name + "(" + strings.Join(words, " ") + ")"
}

// matchTime binds MATCH_ROWTIME, which has the type of its argument, if it has one.
func (p *pattern) matchTime(c clause, call *syntax.Call) (expr.Expr, error) {
	if c.name != "MEASURES" || p.reading != nil {
		return nil, errors.New("MATCH_ROWTIME is allowed only in MEASURES, outside FIRST, LAST and aggregates")
	}
	args, err := c.exprs(call.Args)
	if err != nil {
		return nil, err
	}
	t := types.Sized(types.Timestamp, 3).Required()
	if len(args) > 0 {
		if t.Kind = args[0].Type().Kind; len(args) > 1 || !t.Kind.IsTimestamp() {
			return nil, errors.New("MATCH_ROWTIME takes no argument, or the event time column")
		}
	}
	return p.refer("MATCH_ROWTIME()", operand{Type: t, Variable: plan.AnyVariable, MatchTime: true}), nil
}
