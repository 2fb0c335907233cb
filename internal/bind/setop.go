package bind

import (
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/types"
)

func (s *scope) setOperation(op *syntax.SetOp) (plan.Node, error) {
	sides, err := mapAll(operands(op), s.body)
	if err != nil {
		return nil, err
	}
	names, rows := plan.Names(sides[0]), make([][]expr.Expr, len(sides))
	for i, side := range sides {
		if rows[i] = plan.Refs(side); len(rows[i]) != len(names) {
			return nil, syntax.Errorf(op, "the sides of %s have %d and %d columns", op.Op, len(names), len(rows[i]))
		}
	}
	if _, err := s.unify(rows); err != nil {
		return nil, syntax.Errorf(op, "the sides of %s differ: %w", op.Op, err)
	}
	if op.Op != "UNION" {
		return s.compareSides(op, sides, rows)
	}
	for i, side := range sides {
		sides[i] = plan.Select(side, rows[i], names)
	}
	union := plan.New(&plan.UnionAll{Base: plan.At(op), Branches: sides})
	if op.All {
		return union, nil
	}
	return distinct(op, union), nil
}

// operands returns the sides of an operation, and all those of a chain of like UNIONs.
func operands(op *syntax.SetOp) []syntax.QueryBody {
	if left, ok := op.Left.(*syntax.SetOp); ok && op.Op == "UNION" && left.Op == op.Op && left.All == op.All {
		return append(operands(left), op.Right)
	}
	return []syntax.QueryBody{op.Left, op.Right}
}

func distinct(at syntax.Node, input plan.Node) plan.Node {
	return plan.New(&plan.Aggregate{Base: plan.At(at), Input: input, Keys: plan.Range(0, plan.Width(input))})
}

// compareSides computes INTERSECT or EXCEPT from how often each row occurs on either side.
func (s *scope) compareSides(op *syntax.SetOp, sides []plan.Node, rows [][]expr.Expr) (plan.Node, error) {
	width, names := len(rows[0]), append(plan.Names(sides[0]), "$left", "$right")
	for i, side := range sides {
		sides[i] = plan.Select(side, append(rows[i], expr.Bool(i == 0), expr.Bool(i == 1)), names)
	}
	union := plan.New(&plan.UnionAll{Base: plan.At(op), Branches: sides})
	onLeft, onRight := countOf(), countOf()
	onLeft.Filter, onRight.Filter = width, width+1
	counts := plan.New(&plan.Aggregate{Base: plan.At(op), Input: union, Keys: plan.Range(0, width), Calls: []plan.Call{onLeft, onRight}})

	c, left, right := s.composer(), plan.Ref(counts, width), plan.Ref(counts, width+1)
	copies := c.Call("-", left, right)
	if op.Op == "INTERSECT" {
		copies = c.Call("LEAST", left, right)
	}
	present := c.Call(">", copies, bigint(0))
	if op.Op == "EXCEPT" && !op.All {
		present = c.Call("=", right, bigint(0))
	}
	result := plan.Where(counts, present)
	if op.All {
		// Unnesting an array of that length repeats the row.
		letters := c.Call("REPEAT", expr.String("x"), c.Coerce(copies, types.Of(types.Int)))
		input, array := plan.Extend(result, c.Call("SPLIT", letters, expr.String("")))
		result = plan.New(&plan.Unnest{Base: plan.At(op), Input: input, Collection: array[0], Keep: plan.Range(0, plan.Width(input))})
	}
	return plan.SelectColumns(result, plan.Range(0, width)), located(op, c.Err)
}
