package calc

import (
	"fmt"
	"unicode/utf8"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// Constraints are what a sink's columns demand of a row.
type Constraints struct {
	Table   string
	Columns []types.Field
	// DropNulls sets aside a row with NULL in a NOT NULL column, whatever becomes of other bad rows.
	DropNulls bool
	// Lengths refuses text and bytes that are longer than their column, or shorter than a fixed one.
	Lengths bool
}

// Checked lists the columns that a row can fail on.
func (c Constraints) Checked() []int {
	var checked []int
	for i, column := range c.Columns {
		if column.Type.NotNull || c.Lengths && HasLength(column.Type) {
			checked = append(checked, i)
		}
	}
	return checked
}

// HasLength reports whether t is text or bytes of a limited length.
func HasLength(t types.Type) bool {
	return vector.LayoutOf(t) == vector.Strings && t.Precision != types.MaxLength
}

type enforce struct {
	Constraints
	ctx     *operator.Context
	checked []int
	rows    []int32
	out     vector.Batch
}

// NewEnforce returns an operator that rejects the rows that break the constraints.
func NewEnforce(ctx *operator.Context, constraints Constraints) operator.Stateless {
	return &enforce{Constraints: constraints, ctx: ctx, checked: constraints.Checked()}
}

func (e *enforce) Process(b *vector.Batch) error {
	suspect := e.Lengths
	for _, c := range e.checked {
		suspect = suspect || len(b.Columns[c].Nulls) > 0
	}
	if !suspect {
		return e.ctx.Out.Emit(b)
	}
	e.rows = e.rows[:0]
	for row := range b.Len {
		record := e.check(b, row)
		if record == nil {
			e.rows = append(e.rows, int32(row))
			continue
		}
		record.Place, record.Raw = "table "+e.Table, operator.RowText(b, row)
		if err := e.ctx.Reject(record); err != nil {
			return err
		}
	}
	e.out.Gather(b, e.rows)
	return e.ctx.Out.Emit(&e.out)
}

func (e *enforce) check(b *vector.Batch, row int) *connector.BadRecord {
	for _, c := range e.checked {
		column, v := e.Columns[c], b.Columns[c]
		switch {
		case v.IsNull(row) && column.Type.NotNull:
			cause := fmt.Errorf("the column is NOT NULL, but the row %.200s has NULL in it", operator.RowText(b, row))
			return &connector.BadRecord{Field: column.Name, Cause: cause, Tolerated: e.DropNulls}
		case !v.IsNull(row) && e.Lengths && HasLength(column.Type) && !fits(v.Bytes(row), column.Type):
			cause := fmt.Errorf("does not have the length of %s", column.Type.Nullable())
			return &connector.BadRecord{Field: column.Name, Value: string(v.Bytes(row)), Cause: cause}
		}
	}
	return nil
}

func fits(value []byte, t types.Type) bool {
	length := len(value)
	if t.Kind.IsText() {
		length = utf8.RuneCount(value)
	}
	if t.Kind == types.Char || t.Kind == types.Binary {
		return length == t.Precision
	}
	return length <= t.Precision
}
