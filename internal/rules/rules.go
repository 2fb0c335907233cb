// Package rules rewrites a bound plan into one that runs well, and that lowering can take as it is.
//
// No rule makes an expression that can fail see a row that the query guards it from. A node with
// several consumers is rewritten once, so the work grows with the size of the DAG, not of its tree.
package rules

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
)

// Optimize rewrites the plans of one job, for the mode that env.Batch says. The roots keep their
// columns and names. It refuses what that mode cannot run.
func Optimize(env expr.Env, roots ...plan.Node) ([]plan.Node, error) {
	plans := pushFilters(shareEqualPlans(factorConditions(env, foldConstants(env, roots))))
	plans, err := plan.Rewrite(plans, func(n plan.Node) (plan.Node, error) { return specialize(env, n) })
	if err != nil {
		return nil, err
	}
	plans = pushBoundsIntoScans(pushFilters(dropWatermarks(env, plans)))
	plans = pruneColumns(shareEqualPlans(mergeProjections(plans)))
	plans = dropRenames(foldConstants(env, mergeProjections(plans)))
	for i, root := range roots {
		plans[i] = rename(plans[i], plan.Names(root))
	}
	return plans, nil
}

// specialize chooses the operator for a node whose inputs have theirs, so that their time
// attributes and windows are known.
func specialize(env expr.Env, n plan.Node) (plan.Node, error) {
	switch n := n.(type) {
	case *plan.Filter:
		return rankFilteredRows(env, n), nil
	case *plan.Sort:
		return rankSortedRows(env, n)
	case *plan.Aggregate:
		return aggregateByWindow(env, n), nil
	case *plan.Join:
		return specializeJoin(env, n)
	case *plan.TemporalJoin:
		return findVersions(env, n)
	}
	return recordTime(env, n)
}

// transform is plan.Rewrite for a change that cannot fail.
func transform(roots []plan.Node, change func(n plan.Node) plan.Node) []plan.Node {
	roots, _ = plan.Rewrite(roots, func(n plan.Node) (plan.Node, error) { return change(n), nil })
	return roots
}

func foldConstants(env expr.Env, roots []plan.Node) []plan.Node {
	return transform(roots, func(n plan.Node) plan.Node {
		return plan.MapExprs(n, func(e expr.Expr) expr.Expr { return expr.Fold(env, e) })
	})
}

// shareEqualPlans makes one node of those that do the same to the same inputs. The binder has
// done so for scans.
func shareEqualPlans(roots []plan.Node) []plan.Node {
	first, numbers := map[string]plan.Node{}, map[plan.Node]int{}
	return transform(roots, func(n plan.Node) plan.Node {
		numbers[n] = len(numbers)
		switch n.(type) {
		case *plan.Scan, *plan.Values, *plan.Sink, *plan.Match:
			return n
		}
		if !deterministic(plan.Exprs(n)) {
			return n
		}
		key := plan.Signature(n)
		for _, input := range n.Inputs() {
			key += " #" + strconv.Itoa(numbers[input])
		}
		first[key] = cmp.Or(first[key], n)
		return first[key]
	})
}

func deterministic(exprs []expr.Expr) bool {
	return !slices.ContainsFunc(exprs, func(e expr.Expr) bool { return !expr.Deterministic(e) })
}

// noRows returns an empty table with the columns of n.
func noRows(n plan.Node) plan.Node {
	return plan.New(&plan.Values{Base: plan.At(n), Fields: plan.Fields(n)})
}

// compared returns the column, the operator and the constant of a comparison of the two, as if
// the column were written first.
func compared(e expr.Expr) (column int, operator string, value *expr.Literal, ok bool) {
	for _, c := range comparisons(e) {
		column, isColumn := plan.ColumnIndex(c.left)
		if value, constant := c.right.(*expr.Literal); isColumn && constant && !value.IsNull() {
			return column, c.operator, value, true
		}
	}
	return 0, "", nil, false
}

type comparison struct {
	left     expr.Expr
	operator string
	right    expr.Expr
}

var mirrored = map[string]string{
	"=": "=", "<>": "<>", "<": ">", "<=": ">=", ">": "<", ">=": "<=", notDistinct: notDistinct,
}

const notDistinct = "IS NOT DISTINCT FROM"

// comparisons returns both ways to write e, or none if it is no comparison.
func comparisons(e expr.Expr) []comparison {
	c, ok := e.(*expr.Call)
	if !ok || mirrored[c.Name] == "" {
		return nil
	}
	return []comparison{{c.Args[0], c.Name, c.Args[1]}, {c.Args[1], mirrored[c.Name], c.Args[0]}}
}
