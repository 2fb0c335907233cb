package rules

import (
	"math"
	"slices"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/types"
)

var rankFunctions = map[string]plan.RankFunction{"ROW_NUMBER": plan.RowNumber, "RANK": plan.GappedRank, "DENSE_RANK": plan.DenseRank}

// rankFilteredRows turns an upper bound on a row's number into a Rank.
func rankFilteredRows(env expr.Env, n *plan.Filter) plan.Node {
	over, sources := numberingBelow(n.Input)
	if over == nil {
		return n
	}
	rank := &plan.Rank{
		Base: plan.At(over), Input: over.Input, Function: rankFunctions[over.Calls[0].Name],
		PartitionBy: over.PartitionBy, OrderBy: over.OrderBy, First: 1, Last: math.MaxInt64,
	}
	rest := slices.DeleteFunc(expr.Conjuncts(n.Condition), func(condition expr.Expr) bool {
		column, operator, value, ok := compared(condition)
		return ok && sources[column] == plan.Width(over.Input) && value.Type().Kind.IsInteger() && bound(rank, operator, value.Value.Ints[0])
	})
	switch {
	case rank.Last == math.MaxInt64:
		return n
	case rank.Last < rank.First:
		return noRows(n)
	}
	rank.Numbered = rank.First < rank.Last
	ranked := completeRank(env, rank)
	if !rank.Numbered {
		ranked = plan.Select(ranked, append(plan.Refs(ranked), expr.Int(types.Of(types.BigInt), rank.Last)), plan.Names(over))
	}
	return plan.Where(replaceBelow(n.Input, over, ranked), rest...)
}

// numberingBelow finds, through Projects, an Over that only numbers rows. sources gives for each
// column of n the column of the Over that it is, or -1.
func numberingBelow(n plan.Node) (over *plan.Over, sources []int) {
	switch n := n.(type) {
	case *plan.Over:
		if _, numbers := rankFunctions[n.Calls[0].Name]; numbers && len(n.Calls) == 1 {
			return n, plan.Range(0, plan.Width(n))
		}
	case *plan.Project:
		if over, sources = numberingBelow(n.Input); over != nil {
			return over, trace(n.Sources(), sources)
		}
	}
	return nil, nil
}

// trace follows columns one node further down. -1 stands for a column that is computed.
func trace(columns, sources []int) []int {
	traced := slices.Clone(columns)
	for i, column := range columns {
		if column >= 0 {
			traced[i] = sources[column]
		}
	}
	return traced
}

// replaceBelow replaces a node at the end of a chain of nodes with one input. The columns that the
// chain passes on take their types from the replacement.
func replaceBelow(top, old, replacement plan.Node) plan.Node {
	if top == old {
		return replacement
	}
	input := replaceBelow(top.Inputs()[0], old, replacement)
	refs := plan.Refs(input)
	return plan.MapExprs(plan.WithInputs(top, input), func(e expr.Expr) expr.Expr { return plan.Inline(e, refs) })
}

// bound narrows a Rank by `number operator value`, and reports whether that says it all.
func bound(rank *plan.Rank, operator string, value int64) bool {
	value = min(max(value, 0), math.MaxInt64-1)
	switch operator {
	case "=":
		rank.First, rank.Last = max(rank.First, value), min(rank.Last, value)
	case "<":
		rank.Last = min(rank.Last, value-1)
	case "<=":
		rank.Last = min(rank.Last, value)
	case ">":
		rank.First = max(rank.First, value+1)
	case ">=":
		rank.First = max(rank.First, value)
	default:
		return false
	}
	return true
}

func completeRank(env expr.Env, rank *plan.Rank) plan.Node {
	if rank.Function == plan.RowNumber && rank.Last == 1 && len(rank.OrderBy) == 1 {
		rank.Deduplicate = rank.Input.Columns()[rank.OrderBy[0].Column].Time
	}
	if !env.Batch {
		rank.Attached = attachedAmong(rank.Input, rank.PartitionBy)
	}
	return plan.New(rank)
}

// rankSortedRows turns ORDER BY with LIMIT into a Rank, as a stream cannot be sorted.
func rankSortedRows(env expr.Env, n *plan.Sort) (plan.Node, error) {
	switch {
	case n.Limit == 0:
		return noRows(n), nil
	case env.Batch, len(n.OrderBy) == 0:
		return n, nil
	case n.Limit != plan.NoLimit:
		return completeRank(env, &plan.Rank{Base: plan.At(n), Input: n.Input, OrderBy: n.OrderBy, First: n.Offset + 1, Last: n.Offset + n.Limit}), nil
	case ascendingTime(n.Input, n.OrderBy) == plan.NotTime:
		return nil, syntax.Errorf(n, "in streaming mode ORDER BY must start with a time attribute, ascending; add a LIMIT, or run in batch mode")
	}
	return n, nil
}
