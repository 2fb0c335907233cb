package bind

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/runnel-sql/runnel/internal/aggregate"
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/suggest"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/types"
)

// expr binds an expression.
func (c clause) expr(e syntax.Expr) (expr.Expr, error) {
	if column := c.from.columnFor(e); column != nil {
		return column, nil
	}
	bound, err := c.unlocated(e)
	return bound, located(e, err)
}

func (c clause) exprs(all []syntax.Expr) ([]expr.Expr, error) { return mapAll(all, c.expr) }

func (c clause) unlocated(e syntax.Expr) (expr.Expr, error) {
	if c.pattern != nil {
		if bound, err := c.pattern.bind(c, e); bound != nil || err != nil {
			return bound, err
		}
	}
	switch e := e.(type) {
	case *syntax.Name:
		return c.identifier(e)
	case *syntax.Literal:
		return literal(e)
	case *syntax.Interval:
		return expr.Interval(e.Kind, e.Value), nil
	case *syntax.Keyword:
		return &expr.Symbol{Word: e.Word}, nil
	case *syntax.TypeName:
		return &expr.TypeArg{Of: e.Type}, nil
	case *syntax.Field:
		row, err := c.expr(e.Of)
		if err != nil {
			return nil, err
		}
		return expr.NewField(row, e.Name)
	case *syntax.Case:
		return c.caseExpr(e)
	case *syntax.Call:
		return c.call(e)
	case *syntax.Subquery:
		return c.scalarSubquery(e)
	case *syntax.Star:
		return nil, errors.New("* is allowed only as a select item and in COUNT(*)")
	}
	return nil, errors.New("a TABLE argument is allowed only in a window function in FROM")
}

func (c clause) identifier(name *syntax.Name) (expr.Expr, error) {
	alias := c.aliases.find(name)
	if alias != nil && c.aliasesFirst {
		return alias, nil
	}
	e, err := c.column(name)
	switch {
	case err == nil:
		c.note(e, name)
	case alias != nil && !slices.ContainsFunc(plan.ColumnsIn(alias), func(index int) bool { return index >= firstDeferred }):
		return alias, nil
	case strings.EqualFold(name.String(), "PI"):
		return expr.Resolve(c.Env, "PI")
	}
	return e, err
}

func literal(l *syntax.Literal) (expr.Expr, error) {
	switch l.Kind {
	case syntax.NullLiteral:
		return expr.Null(types.Type{}), nil
	case syntax.BooleanLiteral:
		if l.Value == "UNKNOWN" {
			return expr.Null(types.Of(types.Boolean)), nil
		}
		return expr.Bool(l.Value == "TRUE"), nil
	case syntax.StringLiteral:
		return expr.String(l.Value), nil
	case syntax.BinaryLiteral:
		return expr.Binary([]byte(l.Value)), nil
	case syntax.DateLiteral:
		return expr.Temporal(types.Date, l.Value)
	case syntax.TimeLiteral:
		return expr.Temporal(types.Time, l.Value)
	case syntax.TimestampLiteral:
		return expr.Temporal(types.Timestamp, l.Value)
	case syntax.TimestampLTZLiteral:
		return expr.Temporal(types.TimestampLTZ, l.Value)
	default:
		return expr.Number(l.Value)
	}
}

func (c clause) caseExpr(e *syntax.Case) (expr.Expr, error) {
	var parts []syntax.Expr
	for _, branch := range e.Whens {
		parts = append(parts, branch.When, branch.Then)
	}
	if e.Else != nil {
		parts = append(parts, e.Else)
	}
	args, err := c.exprs(parts)
	if err != nil {
		return nil, err
	}
	if e.Operand != nil {
		operand, err := c.expr(e.Operand)
		if err != nil {
			return nil, err
		}
		for i, branch := range e.Whens {
			if args[2*i], err = expr.Resolve(c.Env, "=", operand, args[2*i]); err != nil {
				return nil, located(branch.When, err)
			}
		}
	}
	return expr.Resolve(c.Env, "CASE", args...)
}

func (c clause) call(call *syntax.Call) (expr.Expr, error) {
	switch {
	case call.ArgNames != nil:
		return nil, fmt.Errorf("%s takes no named arguments", call.Name)
	case call.Over != nil:
		return c.windowFunction(call)
	case aggregate.Lookup(call.Name) != nil:
		return c.aggregate(call)
	case slices.Contains(overOnly, call.Name):
		return nil, fmt.Errorf("%s needs OVER (...)", call.Name)
	case call.Distinct, call.Filter != nil, call.WithinGroup != nil, call.IgnoreNulls:
		return nil, fmt.Errorf("%s is no aggregate function%s", call.Name, suggest.Hint(call.Name, aggregate.Names()))
	case isSubqueryTest(call):
		return c.subqueryTest(call)
	case call.Name == "GROUPING", call.Name == "GROUPING_ID":
		return c.groupingMask(call)
	case call.Name == "GROUP_ID":
		return c.groupRepeat(call)
	case isGroupWindowFunction(call.Name):
		return c.groupWindowProperty(call)
	case !expr.IsFunction(call.Name):
		known := slices.Concat(expr.FunctionNames(), aggregate.Names(), overOnly)
		return nil, fmt.Errorf("no function %s%s", call.Name, suggest.Hint(call.Name, known))
	}
	args, err := c.exprs(call.Args)
	if err != nil {
		return nil, err
	}
	e, err := expr.Resolve(c.Env, call.Name, args...)
	if call.Name == "CAST" && c.isTimeAttribute(e) {
		return expr.Relabel(e), err
	}
	return e, err
}

// isTimeAttribute reports whether e is a column that is one. Any CAST makes it a plain timestamp.
func (s *scope) isTimeAttribute(e expr.Expr) bool {
	index, ok := plan.ColumnIndex(e)
	return ok && 0 <= index && index < firstDeferred && s.from.node.Columns()[index].Time != plan.NotTime
}

// condition binds an expression that must be a BOOLEAN.
func (c clause) condition(e syntax.Expr) (expr.Expr, error) {
	bound, err := c.expr(e)
	switch {
	case err != nil:
		return nil, err
	case bound.Type().Kind == types.Null:
		return expr.Null(types.Of(types.Boolean)), nil
	case bound.Type().Kind != types.Boolean:
		return nil, syntax.Errorf(e, "%s needs a condition, not %s", c.name, bound.Type().Nullable())
	}
	return bound, nil
}

// constant evaluates an expression that reads no column and is not NULL.
func (s *scope) constant(e syntax.Expr, where string) (*expr.Literal, error) {
	bound, err := s.over(relationOf(oneRow(e))).plainClause(where).expr(e)
	if err != nil {
		return nil, err
	}
	if len(plan.ColumnsIn(bound)) > 0 {
		return nil, syntax.Errorf(e, "%s needs a constant", where)
	}
	value, err := expr.Evaluate(s.Env, bound)
	if err == nil && value.IsNull() {
		err = fmt.Errorf("%s cannot be NULL", where)
	}
	return value, located(e, err)
}

// constantAs is constant, with the value cast to a type.
func (s *scope) constantAs(e syntax.Expr, where string, t types.Type) (*expr.Literal, error) {
	value, err := s.constant(e, where)
	if err == nil {
		value, err = s.convert(value, t)
	}
	return value, located(e, err)
}

func (s *scope) convert(value *expr.Literal, t types.Type) (*expr.Literal, error) {
	converted, err := expr.Cast(s.Env, value, t)
	if err != nil {
		return nil, err
	}
	return expr.Evaluate(s.Env, converted)
}

// count evaluates a constant number of rows.
func (s *scope) count(e syntax.Expr, where string) (int64, error) {
	value, err := s.constant(e, where)
	if err != nil {
		return 0, err
	}
	if !value.Type().Kind.IsInteger() || value.Value.Ints[0] < 0 {
		return 0, syntax.Errorf(e, "%s needs a whole number that is not negative", where)
	}
	return value.Value.Ints[0], nil
}

// duration evaluates a constant interval, in microseconds.
func (s *scope) duration(e syntax.Expr, where string) (int64, error) {
	value, err := s.constant(e, where)
	if err != nil {
		return 0, err
	}
	if value.Type().Kind != types.IntervalDayTime {
		return 0, syntax.Errorf(e, "%s needs an interval of days or less, such as INTERVAL '10' SECOND, not %s", where, value.Type().Nullable())
	}
	return value.Value.Ints[0], nil
}

func bigint(n int64) expr.Expr { return expr.Int(types.Of(types.BigInt), n) }

func integer(n int) expr.Expr { return expr.Int(types.Of(types.Int), int64(n)) }
