package rules

import (
	"slices"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
)

// sides tells which input of a join an expression over both reads.
type sides struct{ leftWidth int }

func (s sides) isLeft(column int) bool     { return column < s.leftWidth }
func (s sides) isRight(column int) bool    { return column >= s.leftWidth }
func (s sides) leftOnly(e expr.Expr) bool  { return readsOnly(e, s.isLeft) }
func (s sides) rightOnly(e expr.Expr) bool { return readsOnly(e, s.isRight) }

// onRight returns expressions that read only the right input as ones over it.
func (s sides) onRight(exprs []expr.Expr) []expr.Expr {
	shifted := make([]expr.Expr, len(exprs))
	for i, e := range exprs {
		shifted[i] = plan.Shift(e, -s.leftWidth)
	}
	return shifted
}

// take moves the conditions that may run on one side, if allowed, from the list.
func take(conditions *[]expr.Expr, allowed bool, onSide func(expr.Expr) bool) (taken []expr.Expr) {
	taken, *conditions = split(*conditions, false, func(e expr.Expr) bool { return allowed && onSide(e) })
	return taken
}

// beneath returns conditions on a join's output as ones on its inputs' columns.
func beneath(p *plan.Pairing, conditions []expr.Expr) []expr.Expr {
	return plan.InlineAll(conditions, plan.Pick(plan.Refs(p.Left, p.Right), p.Keep))
}

// filterOutput undoes beneath, and applies the conditions to the join.
func filterOutput(join plan.Node, keep []int, conditions []expr.Expr) plan.Node {
	for i, e := range conditions {
		conditions[i] = plan.Substitute(e, func(c *expr.Column) expr.Expr { return plan.Ref(join, slices.Index(keep, c.Index)) })
	}
	return plan.Where(join, conditions...)
}

func (p *pusher) pushIntoJoin(n *plan.Join, conditions []expr.Expr) plan.Node {
	join, s := *n, sides{plan.Width(n.Left)}
	on, above := expr.Conjuncts(n.Condition), beneath(&n.Pairing, conditions)
	join.Kind = tightenJoin(n.Kind, s, above)
	if join.Kind == plan.Inner {
		on, above = append(on, above...), nil
	}
	keepsLeft := join.Kind.PadsRight() || join.Kind == plan.Anti
	left := append(take(&on, !keepsLeft, s.leftOnly), take(&above, !join.Kind.PadsLeft(), s.leftOnly)...)
	right := append(take(&on, !join.Kind.PadsLeft(), s.rightOnly), take(&above, join.Kind == plan.Right, s.rightOnly)...)
	join.Left, join.Right = p.push(n.Left, withoutTrue(left)), p.push(n.Right, withoutTrue(s.onRight(right)))
	join.Condition = expr.And(withoutTrue(on)...)
	return filterOutput(plan.New(&join), n.Keep, above)
}

func withoutTrue(conditions []expr.Expr) []expr.Expr {
	return slices.DeleteFunc(conditions, func(e expr.Expr) bool { return expr.IsBool(e, true) })
}

// pushIntoTemporalJoin never filters the versions: one that fails a condition still replaces the last.
func (p *pusher) pushIntoTemporalJoin(n *plan.TemporalJoin, conditions []expr.Expr) plan.Node {
	join, s := *n, sides{plan.Width(n.Left)}
	above := beneath(&n.Pairing, conditions)
	join.Left, join.Right = p.push(n.Left, take(&above, true, s.leftOnly)), p.push(n.Right, nil)
	if !n.Outer {
		join.Condition, above = expr.And(append(expr.Conjuncts(n.Condition), above...)...), nil
	}
	return filterOutput(plan.New(&join), n.Keep, above)
}

// tightenJoin stops an outer join from padding a side with NULLs that the conditions above it reject.
func tightenJoin(kind plan.JoinKind, s sides, above []expr.Expr) plan.JoinKind {
	if !kind.PadsLeft() && !kind.PadsRight() {
		return kind
	}
	rejects := func(side func(int) bool) bool {
		return slices.ContainsFunc(above, func(e expr.Expr) bool { return rejectsNull(e, side) })
	}
	switch padsLeft, padsRight := kind.PadsLeft() && !rejects(s.isLeft), kind.PadsRight() && !rejects(s.isRight); {
	case padsLeft && padsRight:
		return plan.Full
	case padsLeft:
		return plan.Right
	case padsRight:
		return plan.Left
	}
	return plan.Inner
}

// rejectsNull reports whether a condition cannot be TRUE where the columns of a side are NULL.
func rejectsNull(e expr.Expr, side func(int) bool) bool {
	call, ok := e.(*expr.Call)
	if !ok {
		return isNullWith(e, side)
	}
	operands := call.Args
	switch call.Name {
	case "IS NOT NULL", "IS TRUE", "IS FALSE", "IN", "LIKE":
		operands = operands[:1]
	case "=", "<>", "<", "<=", ">", ">=":
	default:
		return false
	}
	return slices.ContainsFunc(operands, func(e expr.Expr) bool { return isNullWith(e, side) })
}

// isNullWith reports whether e is a column of the side, a field of one or a cast of either.
func isNullWith(e expr.Expr, side func(int) bool) bool {
	return isPath(uncast(e)) && readsOnly(e, side)
}
