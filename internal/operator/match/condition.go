package match

import (
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// condition tests whether a variable can take a row.
type condition struct {
	variable int
	// column is the input's column that has the answer, or else -1. Without it or predicate, the
	// answer is yes.
	column    int
	predicate *expr.Predicate
	operands  *operands
	extended  attempt
}

func newCondition(spec *Spec, store *state.Store, variable int) (c *condition, err error) {
	c, e := &condition{variable: variable, column: -1}, spec.Pattern[variable].Condition
	if e == nil {
		return c, nil
	}
	if column, ok := e.(*expr.Column); ok {
		o := spec.Operands[column.Index]
		if o.Aggregate == nil && !o.First && o.Offset == 0 && (o.Variable == variable || o.Variable == AnyVariable) {
			c.column = o.Column
			return c, nil
		}
	}
	if c.predicate, err = expr.CompilePredicate(spec.Env, e); err != nil {
		return nil, err
	}
	c.operands, err = newOperands(spec, store, e)
	return c, err
}

// test sets passed[i] if the row satisfies the condition as the next one of attempt tested[i].
// After an error, none has passed.
func (c *condition) test(rows *vector.Batch, row int, open *attempts, tested []int, passed []bool) error {
	answer := c.predicate == nil && (c.column < 0 || rows.Columns[c.column].Bools[row] && !rows.Columns[c.column].IsNull(row))
	for i := range passed {
		passed[i] = answer
	}
	if c.predicate == nil {
		return nil
	}
	c.operands.reset()
	for _, at := range tested {
		c.extended = append(c.extended[:0], open.at(at)...)
		c.extended.take(c.variable)
		if err := c.operands.add(rows, c.extended, 0); err != nil {
			return err
		}
	}
	selected, err := c.predicate.Select(&c.operands.batch)
	for _, i := range selected {
		passed[i] = true
	}
	return err
}
