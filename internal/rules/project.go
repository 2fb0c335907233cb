package rules

import (
	"slices"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
)

// isPath reports whether e is a column or a field nested in one.
func isPath(e expr.Expr) bool {
	if f, ok := e.(*expr.Field); ok {
		return isPath(f.Of)
	}
	_, ok := e.(*expr.Column)
	return ok
}

// isFree reports whether computing e twice costs nothing.
func isFree(e expr.Expr) bool {
	_, constant := e.(*expr.Literal)
	return constant || isPath(e)
}

// mergeProjections makes one Project of two in a row, unless that computes something twice.
func mergeProjections(roots []plan.Node) []plan.Node {
	consumers, order := plan.Consumers(roots...), plan.Walk(roots...)
	shared := map[plan.Node]bool{}
	return transform(roots, func(n plan.Node) plan.Node {
		if upper, ok := n.(*plan.Project); ok {
			n = mergeProjection(upper, shared)
		}
		// Nodes are rewritten in the order of Walk.
		shared[n], order = consumers[order[0]] > 1, order[1:]
		return n
	})
}

func mergeProjection(upper *plan.Project, shared map[plan.Node]bool) *plan.Project {
	lower, ok := upper.Input.(*plan.Project)
	if !ok {
		return upper
	}
	for column, count := range countUses(upper.Exprs) {
		if !isFree(lower.Exprs[column]) && (count > 1 || shared[lower]) {
			return upper
		}
	}
	shared[lower.Input] = shared[lower.Input] || shared[lower]
	return plan.New(&plan.Project{Base: plan.At(upper), Input: lower.Input, Exprs: plan.InlineAll(upper.Exprs, lower.Exprs), Names: upper.Names})
}

// countUses counts how often each column is read, or at least twice if more often.
func countUses(exprs []expr.Expr) map[int]int {
	counts, seen := map[int]int{}, map[string]bool{}
	for _, e := range exprs {
		expr.Walk(e, func(e expr.Expr) bool {
			if column, ok := plan.ColumnIndex(e); ok {
				counts[column]++
			}
			if _, call := e.(*expr.Call); !call {
				return true
			}
			again := seen[expr.Key(e)]
			seen[expr.Key(e)] = true
			if again {
				for _, column := range plan.ColumnsIn(e) {
					counts[column]++
				}
			}
			return !again
		})
	}
	return counts
}

// dropRenames removes the Projects that change only names.
func dropRenames(roots []plan.Node) []plan.Node {
	return transform(roots, func(n plan.Node) plan.Node {
		if project, ok := n.(*plan.Project); ok && project.IsIdentity() {
			return project.Input
		}
		return n
	})
}

func rename(n plan.Node, names []string) plan.Node {
	if project, ok := n.(*plan.Project); ok && !slices.Equal(project.Names, names) {
		return plan.Select(project.Input, project.Exprs, names)
	}
	return plan.Select(n, plan.Refs(n), names)
}
