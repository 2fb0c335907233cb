package match

import (
	"slices"

	"github.com/runnel-sql/runnel/internal/aggregate"
	"github.com/runnel-sql/runnel/internal/calendar"
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// operands makes the batch that some expressions are evaluated on, with a row for each attempt.
// Only the columns in used are filled.
type operands struct {
	all   []Operand
	used  []int
	folds []*fold
	batch vector.Batch
}

func newOperands(spec *Spec, store *state.Store, exprs ...expr.Expr) (*operands, error) {
	o := &operands{all: spec.Operands, used: columnsIn(exprs), folds: make([]*fold, len(spec.Operands))}
	for _, operand := range spec.Operands {
		o.batch.Columns = append(o.batch.Columns, vector.New(operand.Type))
	}
	for _, at := range o.used {
		if operand := &o.all[at]; operand.Aggregate != nil {
			var err error
			if o.folds[at], err = newFold(spec.Env, store, operand); err != nil {
				return nil, err
			}
		}
	}
	return o, nil
}

func columnsIn(exprs []expr.Expr) (columns []int) {
	for _, e := range exprs {
		if c, ok := e.(*expr.Column); ok {
			columns = append(columns, c.Index)
		}
		columns = append(columns, columnsIn(expr.Children(e))...)
	}
	slices.Sort(columns)
	return slices.Compact(columns)
}

func (o *operands) reset() {
	for _, at := range o.used {
		o.batch.Columns[at].Reset()
	}
	o.batch.Len = 0
}

// forgetRows is called when positions come to mean other rows.
func (o *operands) forgetRows() {
	for _, at := range o.used {
		if f := o.folds[at]; f != nil {
			f.accumulators.Table.Clear()
		}
	}
}

// add appends the operands of an attempt whose positions are in rows.
func (o *operands) add(rows *vector.Batch, a attempt, matchTime int64) error {
	for _, at := range o.used {
		operand, out := &o.all[at], o.batch.Columns[at]
		switch start, end := a.rows(operand.Variable); {
		case operand.Aggregate != nil:
			if err := o.folds[at].emit(rows, start, end, o.batch.Columns[at:at+1]); err != nil {
				o.dropUnfinished()
				return err
			}
		case operand.MatchTime:
			calendar.Put(out, matchTime, 0)
		case operand.Offset >= end-start:
			out.AppendNull()
		case operand.First:
			out.AppendRow(rows.Columns[operand.Column], start+operand.Offset)
		default:
			out.AppendRow(rows.Columns[operand.Column], end-1-operand.Offset)
		}
	}
	o.batch.Len++
	return nil
}

func (o *operands) dropUnfinished() {
	for _, at := range o.used {
		o.batch.Columns[at].Resize(o.batch.Len)
	}
}

// fold aggregates ranges of rows. It keeps an accumulator for each start, so a range that has
// grown costs only its new rows.
type fold struct {
	args         *expr.Program
	accumulators *aggregate.Accumulators

	keys        state.Keys
	key         []byte
	slots       []state.Slot
	added, view vector.Batch
}

func newFold(env expr.Env, store *state.Store, operand *Operand) (*fold, error) {
	args, err := expr.Compile(env, operand.Args)
	spec := aggregate.Spec{Input: expr.Types(operand.Args), Calls: []aggregate.Call{*operand.Aggregate}}
	return &fold{args: args, accumulators: aggregate.New(spec, state.Layout{Words: 1}, store.Scratch)}, err
}

func (f *fold) emit(rows *vector.Batch, start, end int, out []*vector.Vector) (err error) {
	table := f.accumulators.Table
	f.key = state.AppendOrderedInt(f.key[:0], int64(start))
	f.keys.Reset()
	f.keys.Add(f.key, 0)
	slot, _ := table.UpsertOne(&f.keys, 0)
	if int(table.Words(slot)[0]) > end-start {
		table.Delete(slot)
		slot, _ = table.UpsertOne(&f.keys, 0)
	}
	if from := start + int(table.Words(slot)[0]); from < end {
		f.view.View(rows, from, end)
		if f.added.Columns, err = f.args.Eval(&f.view); err != nil {
			return err
		}
		f.added.Len = end - from
		f.accumulators.Add(&f.added, f.repeated(slot, end-from))
		table.Words(slot)[0] = uint64(end - start)
	}
	return f.accumulators.Emit(f.repeated(slot, 1), out)
}

func (f *fold) repeated(slot state.Slot, n int) []state.Slot {
	f.slots = vector.Resized(f.slots, n)
	for i := range f.slots {
		f.slots[i] = slot
	}
	return f.slots
}
