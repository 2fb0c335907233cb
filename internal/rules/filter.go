package rules

import (
	"maps"
	"slices"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
)

// pushFilters moves each condition as far towards the scans as it can go. It stops at a node that
// others read too, and at a Watermark, which must see every row.
func pushFilters(roots []plan.Node) []plan.Node {
	p := &pusher{shared: map[plan.Node]bool{}, done: map[plan.Node]plan.Node{}}
	consumers := plan.Consumers(roots...)
	for _, n := range slices.Backward(plan.Walk(roots...)) {
		p.shared[n] = p.shared[n] || consumers[n] > 1
		if project, ok := n.(*plan.Project); ok && p.shared[n] {
			p.shared[project.Input] = true
		}
	}
	pushed := make([]plan.Node, len(roots))
	for i, root := range roots {
		pushed[i] = p.push(root, nil)
	}
	return pushed
}

type pusher struct {
	shared map[plan.Node]bool
	// done holds the rewritten form of each shared node.
	done map[plan.Node]plan.Node
}

// push returns the rows of n that meet the conditions, of which the earlier guard the later.
func (p *pusher) push(n plan.Node, conditions []expr.Expr) plan.Node {
	// A shared Project is copied for a consumer with conditions, which may guard its expressions.
	if project, ok := n.(*plan.Project); !p.shared[n] || ok && len(conditions) > 0 && deterministic(project.Exprs) {
		return p.pushInto(n, conditions)
	}
	if p.done[n] == nil {
		p.done[n] = p.pushInto(n, nil)
	}
	return plan.Where(p.done[n], conditions...)
}

func (p *pusher) pushInto(n plan.Node, conditions []expr.Expr) plan.Node {
	switch n := n.(type) {
	case *plan.Filter:
		return p.push(n.Input, withoutTrue(append(expr.Conjuncts(n.Condition), conditions...)))
	case *plan.Project:
		return p.pushThroughProject(n, conditions)
	case *plan.Join:
		return p.pushIntoJoin(n, conditions)
	case *plan.TemporalJoin:
		return p.pushIntoTemporalJoin(n, conditions)
	}
	passed, keepsRows := passedColumns(n)
	down, stay := split(conditions, keepsRows, func(e expr.Expr) bool {
		return len(passed) > 0 && readsOnly(e, func(column int) bool { _, ok := passed[column]; return ok })
	})
	inputs := slices.Clone(n.Inputs())
	for i, input := range inputs {
		values := make([]expr.Expr, plan.Width(n))
		for column, source := range passed {
			values[column] = plan.Ref(input, source)
		}
		inputs[i] = p.push(input, plan.InlineAll(down, values))
	}
	return plan.Where(plan.WithInputs(n, inputs...), stay...)
}

// passedColumns maps the columns on which a condition may move below n to those of its input.
// keepsRows is true if every input row has a part in some output row.
func passedColumns(n plan.Node) (passed map[int]int, keepsRows bool) {
	switch n := n.(type) {
	case *plan.UnionAll:
		return inPlace(plan.Range(0, plan.Width(n))), true
	case *plan.Unnest:
		return maps.Collect(slices.All(n.Keep)), n.Outer
	case *plan.Expand:
		return inPlace(plan.Range(0, plan.Width(n.Input))), true
	case *plan.Aggregate:
		// A condition on a window stays, so that the windows can be aggregated by slices.
		passed = maps.Collect(slices.All(n.Keys))
		maps.DeleteFunc(passed, func(_, key int) bool { return n.Input.Columns()[key].Edge != plan.NoEdge })
		return passed, true
	case *plan.WindowAggregate:
		return maps.Collect(slices.All(n.Keys)), false
	case *plan.WindowTable:
		if n.Window.Kind == plan.Session {
			return inPlace(n.PartitionBy), false
		}
		return inPlace(plan.Range(0, plan.Width(n.Input))), n.Window.Slide <= n.Window.Size
	case *plan.Over:
		return inPlace(n.PartitionBy), true
	case *plan.Rank:
		return inPlace(n.PartitionBy), n.First == 1
	}
	return nil, false
}

func inPlace(columns []int) map[int]int {
	passed := map[int]int{}
	for _, column := range columns {
		passed[column] = column
	}
	return passed
}

func readsOnly(e expr.Expr, allowed func(column int) bool) bool {
	return !slices.ContainsFunc(plan.ColumnsIn(e), func(column int) bool { return !allowed(column) })
}

// split divides conditions into those that move down and those that stay. One that can fail moves
// only if it sees no new rows there: the node keeps them all, and its guards have moved too.
func split(conditions []expr.Expr, keepsRows bool, movable func(expr.Expr) bool) (down, stay []expr.Expr) {
	for _, e := range conditions {
		if expr.Deterministic(e) && movable(e) && (!expr.CanFail(e) || keepsRows && len(stay) == 0) {
			down = append(down, e)
		} else {
			stay = append(stay, e)
		}
	}
	return down, stay
}

// pushThroughProject leaves above the conditions all that the Project computes and they do not read.
func (p *pusher) pushThroughProject(n *plan.Project, conditions []expr.Expr) plan.Node {
	down, stay := split(conditions, true, func(e expr.Expr) bool {
		return readsOnly(e, func(column int) bool { return isFree(n.Exprs[column]) })
	})
	node, exprs := p.push(n.Input, plan.InlineAll(down, n.Exprs)), slices.Clone(n.Exprs)
	var ready []expr.Expr
	for _, condition := range stay {
		for _, column := range plan.ColumnsIn(condition) {
			if !isFree(exprs[column]) {
				node, ready = plan.Where(node, ready...), nil
				node = plan.Select(node, append(plan.Refs(node), exprs[column]), append(plan.Names(node), n.Names[column]))
				exprs[column] = plan.Ref(node, plan.Width(node)-1)
			}
		}
		ready = append(ready, plan.Inline(condition, exprs))
	}
	return plan.Select(plan.Where(node, ready...), exprs, n.Names)
}

// pushBoundsIntoScans tells a source of the comparisons that all its readers' rows meet.
func pushBoundsIntoScans(roots []plan.Node) []plan.Node {
	consumers := plan.Consumers(roots...)
	return transform(roots, func(n plan.Node) plan.Node {
		filter, ok := n.(*plan.Filter)
		if !ok {
			return n
		}
		scan, ok := filter.Input.(*plan.Scan)
		if !ok || consumers[scan] > 1 || scan.Source.Changes() != connector.InsertOnly {
			return n
		}
		bounded := *scan
		for _, condition := range expr.Conjuncts(filter.Condition) {
			column, operator, value, ok := compared(condition)
			if ok && operator != notDistinct && column < len(scan.Physical) && storedAlike(scan.Physical[column].Type, value.Type()) {
				typed := *value.Value
				typed.Type = scan.Physical[column].Type
				bounded.Bounds = append(bounded.Bounds, connector.Bound{Column: scan.Physical[column].Name, Operator: operator, Value: &typed})
			}
		}
		return plan.WithInputs(filter, plan.New(&bounded))
	})
}
