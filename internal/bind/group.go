package bind

import (
	"fmt"
	"slices"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/types"
)

// mostGroupingSets bounds CUBE, whose sets double with each column.
const mostGroupingSets = 4096

// grouping is a block's GROUP BY.
type grouping struct {
	// keys are the grouped expressions, as bound. The aggregate's columns start with them.
	keys []expr.Expr
	// indexes finds a key by its expr.Key.
	indexes map[string]int
	// sets lists the keys of each grouping set. If there are several, their index follows the keys.
	sets [][]int
	// window is a legacy group window, or nil, and windowStart the first of its columns.
	window      *groupWindow
	windowStart int
	node        plan.Node
}

// key returns the column that holds e, or nil if e is not grouped. The grouping may be nil.
func (g *grouping) key(e expr.Expr) expr.Expr {
	if _, constant := e.(*expr.Literal); g == nil || constant {
		return nil
	}
	if index, ok := g.indexes[expr.Key(e)]; ok {
		return plan.Ref(g.node, index)
	}
	return nil
}

// group aggregates the block's node.
func (b *block) group(sel *syntax.Select) (err error) {
	g := &grouping{indexes: map[string]int{}}
	if g.sets, err = b.product(g, sel.GroupBy); err != nil {
		return err
	}
	others := slices.Clone(g.keys)
	if g.window != nil {
		others = append(others, g.window.time)
	}
	calls, places, columns, err := b.placeCalls(b.aggregates, others)
	if err != nil {
		return err
	}
	input, keys := g.expand(sel, b.node, columns[:len(g.keys)])
	if g.window == nil {
		g.node = plan.New(&plan.Aggregate{Base: plan.At(sel), Input: input, Keys: keys, Calls: calls})
	} else {
		g.windowStart = len(keys) + len(calls)
		g.node = plan.New(&plan.WindowAggregate{
			Base: plan.At(sel), Input: input, Window: g.window.window, Time: columns[len(g.keys)], Keys: keys, Calls: calls,
		})
	}
	for i, p := range b.aggregates {
		p.value = plan.Ref(g.node, len(keys)+places[i])
	}
	b.node, b.grouping = g.node, g
	return nil
}

// expand repeats the input for each grouping set, and returns the columns to group by.
func (g *grouping) expand(at syntax.Node, input plan.Node, columns []int) (plan.Node, []int) {
	keys := slices.Clone(columns)
	if len(g.sets) == 1 {
		return input, keys
	}
	node := &plan.Expand{Base: plan.At(at), Input: input, Sets: make([][]bool, len(g.sets))}
	for key, column := range columns {
		if !slices.ContainsFunc(g.sets, func(set []int) bool { return !slices.Contains(set, key) }) {
			continue
		}
		keys[key], node.Keys = plan.Width(input)+len(node.Keys), append(node.Keys, column)
		for i, set := range g.sets {
			node.Sets[i] = append(node.Sets[i], slices.Contains(set, key))
		}
	}
	return plan.New(node), append(keys, plan.Width(node)-1)
}

// product returns the grouping sets of a list of elements: each choice of one set per element.
func (b *block) product(g *grouping, elements []syntax.Expr) ([][]int, error) {
	sets := [][]int{nil}
	for _, element := range elements {
		choices, err := b.groupingSets(g, element)
		if err != nil {
			return nil, err
		}
		if sets, err = combine(element, sets, choices); err != nil {
			return nil, err
		}
	}
	return sets, nil
}

func combine(at syntax.Node, sets, choices [][]int) ([][]int, error) {
	if len(sets)*len(choices) > mostGroupingSets {
		return nil, syntax.Errorf(at, "GROUP BY has more than %d grouping sets", mostGroupingSets)
	}
	var combined [][]int
	for _, set := range sets {
		for _, choice := range choices {
			combined = append(combined, slices.Concat(set, choice))
		}
	}
	return combined, nil
}

func (b *block) groupingSets(g *grouping, element syntax.Expr) ([][]int, error) {
	call, _ := element.(*syntax.Call)
	if call == nil {
		return b.groupKey(g, element)
	}
	if kind, property, ok := groupWindowFunction(call.Name); ok && property == "" {
		if g.window != nil {
			return nil, syntax.Errorf(call, "GROUP BY can have only one window")
		}
		var err error
		g.window, err = b.groupWindow(kind, call)
		return [][]int{nil}, err
	}
	switch call.Name {
	case "ROW":
		return b.product(g, call.Args)
	case "GROUPING SETS", "ROLLUP", "CUBE":
		parts, err := mapAll(call.Args, func(e syntax.Expr) ([][]int, error) { return b.groupingSets(g, e) })
		if err != nil {
			return nil, err
		}
		return setsOf(call, parts)
	}
	return b.groupKey(g, element)
}

// setsOf returns the sets of GROUPING SETS, ROLLUP or CUBE, given those of each argument.
func setsOf(call *syntax.Call, parts [][][]int) (sets [][]int, err error) {
	if call.Name == "GROUPING SETS" {
		return slices.Concat(parts...), nil
	}
	sets = [][]int{nil}
	for _, part := range parts {
		keys := slices.Concat(part...)
		if call.Name == "ROLLUP" {
			sets = slices.Insert(sets, 0, slices.Concat(sets[0], keys))
		} else if sets, err = combine(call, sets, [][]int{keys, nil}); err != nil {
			return nil, err
		}
	}
	return sets, nil
}

func (b *block) groupKey(g *grouping, element syntax.Expr) ([][]int, error) {
	e, err := b.clause("GROUP BY", withSubqueries).expr(element)
	if err != nil {
		return nil, err
	}
	if _, known := g.indexes[expr.Key(e)]; !known {
		g.indexes[expr.Key(e)], g.keys = len(g.keys), append(g.keys, e)
	}
	return [][]int{{g.indexes[expr.Key(e)]}}, nil
}

// groupingMask binds GROUPING: a bit for each argument, which is set where a row's set leaves it out.
func (c clause) groupingMask(call *syntax.Call) (expr.Expr, error) {
	if err := c.require(withAggregates, call, call.Name); err != nil {
		return nil, err
	}
	args, err := c.within(call.Name, 0).exprs(call.Args)
	if err != nil {
		return nil, err
	}
	if len(args) == 0 || len(args) > 63 {
		return nil, fmt.Errorf("%s takes from 1 to 63 grouped columns", call.Name)
	}
	return c.postpone(call.Name, types.Of(types.BigInt).Required(), &deferred{build: func() (expr.Expr, error) {
		for i, arg := range args {
			if c.grouping.key(arg) == nil {
				return nil, syntax.Errorf(call.Args[i], "the arguments of %s must be in GROUP BY", call.Name)
			}
		}
		return c.grouping.perSet(c.composer(), func(set int) (mask int64) {
			for _, arg := range args {
				if mask <<= 1; !slices.Contains(c.grouping.sets[set], c.grouping.indexes[expr.Key(arg)]) {
					mask++
				}
			}
			return mask
		})
	}}), nil
}

// groupRepeat binds GROUP_ID: how many earlier grouping sets have the same keys as a row's.
func (c clause) groupRepeat(call *syntax.Call) (expr.Expr, error) {
	if err := c.require(withAggregates, call, call.Name); err != nil {
		return nil, err
	}
	return c.postpone(call.Name, types.Of(types.BigInt).Required(), &deferred{build: func() (expr.Expr, error) {
		if c.grouping == nil || len(call.Args) > 0 {
			return nil, syntax.Errorf(call, "GROUP_ID takes no arguments, and needs GROUP BY")
		}
		seen := map[string]int64{}
		return c.grouping.perSet(c.composer(), func(set int) int64 {
			keys := fmt.Sprint(slices.Compact(slices.Sorted(slices.Values(c.grouping.sets[set]))))
			seen[keys]++
			return seen[keys] - 1
		})
	}}), nil
}

// perSet returns a BIGINT that depends on a row's grouping set. It calls value for each set in turn.
func (g *grouping) perSet(compose *plan.Composer, value func(set int) int64) (expr.Expr, error) {
	last := len(g.sets) - 1
	if last == 0 {
		return bigint(value(0)), nil
	}
	var branches []expr.Expr
	for set := range last {
		branches = append(branches, compose.Call("=", plan.Ref(g.node, len(g.keys)), integer(set)), bigint(value(set)))
	}
	return compose.Call("CASE", append(branches, bigint(value(last)))...), compose.Err
}

// hasPlainKey reports whether a GROUP BY has a key in every set, so that no group is empty.
func hasPlainKey(elements []syntax.Expr) bool {
	return slices.ContainsFunc(elements, func(e syntax.Expr) bool {
		call, ok := e.(*syntax.Call)
		return !ok || !slices.Contains([]string{"ROW", "GROUPING SETS", "ROLLUP", "CUBE"}, call.Name)
	})
}
