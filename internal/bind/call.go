package bind

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/runnel-sql/runnel/internal/aggregate"
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/types"
)

// pendingCall is an aggregate or window function whose arguments are bound, but not yet columns.
type pendingCall struct {
	deferred
	call   plan.Call
	args   []expr.Expr
	filter expr.Expr
}

// aggregate binds a call of an aggregate function without OVER.
func (c clause) aggregate(call *syntax.Call) (expr.Expr, error) {
	if err := c.require(withAggregates, call, "the aggregate function "+call.Name); err != nil {
		return nil, err
	}
	pending, err := c.within("another aggregate function", withSubqueries).aggregateCall(call, !c.alwaysGrouped)
	if err != nil {
		return nil, err
	}
	c.aggregates = append(c.aggregates, pending)
	return c.postpone(call.Name, pending.call.Type, &pending.deferred), nil
}

// aggregateCall binds and types the arguments of an aggregate function.
func (c clause) aggregateCall(call *syntax.Call, mayBeEmpty bool) (*pendingCall, error) {
	if call.WithinGroup != nil {
		return nil, errors.New("WITHIN GROUP is not supported")
	}
	function := aggregate.Lookup(call.Name)
	p := &pendingCall{call: plan.Call{Name: function.Name, Function: function, Distinct: call.Distinct, IgnoreNulls: call.IgnoreNulls}}
	written := call.Args
	if len(written) > 0 {
		switch first := written[0].(type) {
		case *syntax.Keyword:
			p.call.IgnoreNulls, written = first.Word == "ABSENT ON NULL", written[1:]
		case *syntax.Star:
			if call.Name == "COUNT" && len(written) == 1 && len(first.Qualifier) == 0 && !call.Distinct {
				written = nil
			}
		}
	}
	var err error
	if p.args, err = c.exprs(written); err != nil {
		return nil, err
	}
	if call.Filter != nil {
		if p.filter, err = c.within("FILTER", withSubqueries).condition(call.Filter); err != nil {
			return nil, err
		}
	}
	compose := c.composer()
	if last := len(p.args) - 1; function.EncodesJSON && last >= 0 {
		if p.args[last], err = expr.EncodeJSON(c.Env, p.args[last]); err != nil {
			return nil, err
		}
	}
	casts, result, err := function.Resolve(expr.Types(p.args), mayBeEmpty || p.filter != nil)
	if err != nil {
		return nil, cmp.Or(compose.Err, err)
	}
	for i, t := range casts {
		if p.args[i] = compose.Coerce(p.args[i], t); p.filter != nil && expr.CanFail(p.args[i]) {
			p.args[i] = compose.Call("CASE", p.filter, p.args[i])
		}
	}
	p.call.Type = result
	return p, compose.Err
}

// placeCalls makes the calls' arguments, and the other expressions, columns of the block's node.
// It returns the calls without repeats, the place of each among them, and the others' columns.
func (b *block) placeCalls(pending []*pendingCall, others []expr.Expr) (calls []plan.Call, places, columns []int, err error) {
	all := slices.Clone(others)
	for _, p := range pending {
		if all = append(all, p.args...); p.filter != nil {
			all = append(all, p.filter)
		}
	}
	if columns, err = b.placeAsColumns(all...); err != nil {
		return nil, nil, nil, err
	}
	rest, seen := columns[len(others):], map[string]int{}
	for _, p := range pending {
		call := p.call
		call.Args, call.Filter, rest = rest[:len(p.args):len(p.args)], plan.NoFilter, rest[len(p.args):]
		if p.filter != nil {
			call.Filter, rest = rest[0], rest[1:]
		}
		for _, arg := range p.args {
			constant, _ := expr.Fold(b.Env, arg).(*expr.Literal)
			call.Constants = append(call.Constants, constant)
		}
		key := fmt.Sprint(call.Name, call.Args, call.Filter, call.Distinct, call.IgnoreNulls)
		if _, repeated := seen[key]; !repeated {
			seen[key], calls = len(calls), append(calls, call)
		}
		places = append(places, seen[key])
	}
	return calls, places, columns[:len(others):len(others)], nil
}

// callOf returns a call of an aggregate function that needs no casts.
func callOf(name string, t types.Type, args ...int) plan.Call {
	return plan.Call{
		Name: name, Function: aggregate.Lookup(name), Type: t,
		Args: args, Constants: make([]*expr.Literal, len(args)), Filter: plan.NoFilter,
	}
}

func countOf(args ...int) plan.Call {
	return callOf("COUNT", types.Of(types.BigInt).Required(), args...)
}
