package rules

import (
	"cmp"
	"math"
	"slices"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// specializeJoin finds a join's keys, and whether time bounds the rows that it must keep.
func specializeJoin(env expr.Env, n *plan.Join) (plan.Node, error) {
	join := *n
	if test := expr.AsCall(n.Condition, "IS NOT FALSE"); test != nil && n.Kind == plan.Anti {
		s := sides{plan.Width(n.Left)}
		if key, ok := s.equality(test.Args[0]); ok && key.operator == "=" && !key.left.Type().Kind.IsNested() {
			join.Condition, join.NullAware = test.Args[0], true
		}
	}
	if env.Batch || n.Kind != plan.Semi && n.Kind != plan.Anti {
		join.Interval = findInterval(env, &n.Pairing)
	}
	if err := extractKeys(env, &join.Pairing, func(comparison) bool { return true }); err != nil {
		return nil, syntax.Errorf(n, "%w", err)
	}
	if windows := findWindows(&join.Pairing); windows != nil && !env.Batch {
		join.Windows, join.Interval = windows, nil
	}
	return plan.New(&join), nil
}

// equality returns e as an equality of a value of the left input with one of the right.
func (s sides) equality(e expr.Expr) (comparison, bool) {
	for _, c := range comparisons(e) {
		if (c.operator == "=" || c.operator == notDistinct) && expr.Deterministic(e) &&
			s.leftOnly(c.left) && !s.rightOnly(c.left) && s.rightOnly(c.right) && !s.leftOnly(c.right) {
			return c, true
		}
	}
	return comparison{}, false
}

// storedAlike reports whether equal values of two types are held as the same bits.
func storedAlike(a, b types.Type) bool {
	j, k := a.Kind, b.Kind
	return a.SameValues(b) || j.IsText() && k.IsText() || j.IsBinary() && k.IsBinary() || j.IsInteger() && k.IsInteger() ||
		j == k && !j.IsNested() && a.Scale == b.Scale && vector.LayoutOf(a) == vector.LayoutOf(b)
}

// chooseKeys divides a join's conjuncts into keys and the rest. A key is computed for rows that
// match nothing, so one that can fail is taken only for want of another, and with its guards.
func chooseKeys(c *plan.Composer, s sides, conditions []expr.Expr, wanted func(comparison) bool) (keys []comparison, rest []expr.Expr) {
	for _, e := range conditions {
		key, ok := s.equality(e)
		if ok = ok && !expr.CanFail(key.left) && !expr.CanFail(key.right) && wanted(key); ok {
			keys = append(keys, key)
		}
		// Nested values that hold NULL are equal as keys, but not by =.
		if !ok || key.operator == "=" && key.left.Type().Kind.IsNested() {
			rest = append(rest, e)
		}
	}
	for i := 0; len(keys) == 0 && i < len(conditions); i++ {
		if key, ok := s.equality(conditions[i]); ok && key.operator == "=" && !key.left.Type().Kind.IsNested() && wanted(key) {
			key.left, key.right = guarded(c, key.left, conditions[:i], s.leftOnly), guarded(c, key.right, conditions[:i], s.rightOnly)
			return []comparison{key}, slices.Delete(rest, i, i+1)
		}
	}
	return keys, rest
}

// guarded returns e as NULL, unevaluated, for the rows that fail a condition on its own side.
func guarded(c *plan.Composer, e expr.Expr, earlier []expr.Expr, onSide func(expr.Expr) bool) expr.Expr {
	guards := slices.DeleteFunc(slices.Clone(earlier), func(guard expr.Expr) bool { return !onSide(guard) || !expr.Deterministic(guard) })
	if len(guards) == 0 || !expr.CanFail(e) {
		return e
	}
	return c.Call("CASE", expr.And(guards...), e)
}

// extractKeys moves the wanted equalities from the condition to the keys, which become columns of the inputs.
func extractKeys(env expr.Env, p *plan.Pairing, wanted func(comparison) bool) error {
	c, s := &plan.Composer{Env: env}, sides{plan.Width(p.Left)}
	keys, rest := chooseKeys(c, s, expr.Conjuncts(p.Condition), wanted)
	var left, right []expr.Expr
	for _, key := range keys {
		if a, b := key.left.Type(), key.right.Type(); !storedAlike(a, b) {
			common, err := expr.CommonType(a, b)
			if err != nil {
				return err
			}
			key.left, key.right = c.Coerce(key.left, common), c.Coerce(key.right, common)
		}
		left, right = append(left, key.left), append(right, key.right)
	}
	rightWidth := plan.Width(p.Right)
	var leftColumns, rightColumns []int
	p.Left, leftColumns = plan.Extend(p.Left, left...)
	p.Right, rightColumns = plan.Extend(p.Right, s.onRight(right)...)
	for i, key := range keys {
		p.Keys = append(p.Keys, plan.JoinKey{Left: leftColumns[i], Right: rightColumns[i], NullSafe: key.operator == notDistinct})
	}
	moved := append(plan.Range(0, s.leftWidth), plan.Range(plan.Width(p.Left), plan.Width(p.Left)+rightWidth)...)
	p.Condition, p.Keep = plan.Inline(expr.And(rest...), plan.Pick(plan.Refs(p.Left, p.Right), moved)), plan.Pick(moved, p.Keep)
	return c.Err
}

// findWindows returns the windows of both inputs if the keys equate them.
func findWindows(p *plan.Pairing) *[2]plan.Attached {
	var leftColumns, rightColumns []int
	for _, key := range p.Keys {
		if a, b := p.Left.Columns()[key.Left], p.Right.Columns()[key.Right]; a.Edge == b.Edge && a.Window == b.Window {
			leftColumns, rightColumns = append(leftColumns, key.Left), append(rightColumns, key.Right)
		}
	}
	if left, right := attachedAmong(p.Left, leftColumns), attachedAmong(p.Right, rightColumns); left != nil && right != nil {
		return &[2]plan.Attached{*left, *right}
	}
	return nil
}

// findInterval returns the bounds that the condition sets on the distance of two time attributes, if it has both.
// In batch mode any timestamps will do, so that a key with many rows does not cost a test of every pair.
func findInterval(env expr.Env, p *plan.Pairing) *plan.Interval {
	both, s := p.Both(), sides{plan.Width(p.Left)}
	for i, c := range both {
		if env.Batch && c.Type.Kind.IsTimestamp() && vector.LayoutOf(c.Type) == vector.Ints {
			both[i].Time = plan.EventTime
		}
	}
	found := map[[2]int]*plan.Interval{}
	var first *plan.Interval
	for _, condition := range expr.Conjuncts(p.Condition) {
		for _, c := range comparisons(condition) {
			left, leftOffset, leftOK := shiftedColumn(c.left)
			right, rightOffset, rightOK := shiftedColumn(c.right)
			if !leftOK || !rightOK || !s.isLeft(left) || !s.isRight(right) || both[left].Time == plan.NotTime || both[left].Time != both[right].Time ||
				both[left].Type.Kind != both[right].Type.Kind {
				continue
			}
			pair := [2]int{left, right}
			if found[pair] == nil {
				found[pair] = &plan.Interval{Time: both[left].Time, LeftTime: left, RightTime: right - s.leftWidth, Lower: math.MinInt64, Upper: math.MaxInt64}
			}
			if narrow(found[pair], c.operator, rightOffset-leftOffset) {
				first = cmp.Or(first, found[pair])
			}
		}
	}
	return first
}

// narrow applies `left - right operator distance`, and reports whether the interval has both bounds.
func narrow(i *plan.Interval, operator string, distance int64) bool {
	switch operator {
	case "=":
		i.Lower, i.Upper = max(i.Lower, distance), min(i.Upper, distance)
	case "<", "<=":
		i.Upper = min(i.Upper, distance)
	case ">", ">=":
		i.Lower = max(i.Lower, distance)
	}
	return i.Lower != math.MinInt64 && i.Upper != math.MaxInt64
}

// shiftedColumn reads e as a column plus a constant number of microseconds.
func shiftedColumn(e expr.Expr) (column int, offset int64, ok bool) {
	call, isCall := e.(*expr.Call)
	if !isCall || call.Name != "+" && call.Name != "-" {
		column, ok = plan.ColumnIndex(e)
		return column, 0, ok
	}
	base, shift := call.Args[0], call.Args[1]
	if call.Name == "+" && base.Type().Kind.IsInterval() {
		base, shift = shift, base
	}
	length, constant := shift.(*expr.Literal)
	if !constant || length.IsNull() || length.Type().Kind != types.IntervalDayTime {
		return 0, 0, false
	}
	column, offset, ok = shiftedColumn(base)
	if call.Name == "-" {
		return column, offset - length.Value.Ints[0], ok
	}
	return column, offset + length.Value.Ints[0], ok
}
