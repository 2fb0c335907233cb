package join

import (
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// pairs is rows of a probing batch, each with the slot of a stored row.
type pairs struct {
	rows  []int32
	slots []state.Slot
}

func (p *pairs) add(row int32, slot state.Slot) {
	p.rows, p.slots = append(p.rows, row), append(p.slots, slot)
}

func (p *pairs) reset() { p.rows, p.slots = p.rows[:0], p.slots[:0] }

// candidates is pairs whose keys match.
type candidates struct {
	pairs
	ctx *operator.Context
	// condition is nil if there is none.
	condition *expr.Predicate
	columns   *projection
	// tested counts the pairs that filter has been through, and kept those of them that passed.
	tested, kept int
}

func newCandidates(spec *Spec, ctx *operator.Context, input int, stored *side) (c candidates, err error) {
	if spec.Condition != nil {
		c.ctx, c.columns = ctx, newProjection(spec, spec.Condition.Columns, input, stored)
		c.condition, err = expr.CompilePredicate(spec.Condition.Env, spec.Condition.Test)
	}
	return c, err
}

// filter drops the pairs that fail the condition.
func (c *candidates) filter(b *vector.Batch) error {
	if c.condition == nil || len(c.rows) == 0 {
		return nil
	}
	c.tested, c.kept = 0, 0
	err := c.ctx.Evaluating(c.columns.build(b, c.rows, c.slots), c.test, func(*vector.Batch) error { return nil })
	c.rows, c.slots = c.rows[:c.kept], c.slots[:c.kept]
	return err
}

// test takes the next pairs. If it fails on several, it is given them again in smaller parts.
func (c *candidates) test(b *vector.Batch) error {
	passed, err := c.condition.Select(b)
	if err != nil && b.Len > 1 {
		return err
	}
	for i, at := range passed {
		c.rows[c.kept+i], c.slots[c.kept+i] = c.rows[c.tested+int(at)], c.slots[c.tested+int(at)]
	}
	c.tested, c.kept = c.tested+b.Len, c.kept+len(passed)
	return err
}

// output collects the result of one probing batch, and emits it in batches.
type output struct {
	ctx     *operator.Context
	columns *projection
	probing *vector.Batch
	// err is the first failure to emit. It spares the loops that add rows a check.
	err error

	pending pairs
	kinds   []vector.RowKind
	// noProbing and noStored are the pending pairs of which that half is padded.
	noProbing, noStored []int32
}

func newOutput(spec *Spec, ctx *operator.Context, input int, stored *side) output {
	return output{ctx: ctx, columns: newProjection(spec, spec.Keep, input, stored)}
}

func (o *output) addPair(row int32, slot state.Slot, kind vector.RowKind) {
	if kind != vector.Insert || len(o.kinds) > 0 {
		o.kinds = append(append(o.kinds, make([]vector.RowKind, len(o.pending.rows)-len(o.kinds))...), kind)
	}
	if o.pending.add(row, slot); len(o.pending.rows) >= o.ctx.BatchRows {
		o.flush()
	}
}

// addProbing adds a probing row alone.
func (o *output) addProbing(row int32, kind vector.RowKind) {
	o.noStored = append(o.noStored, int32(len(o.pending.rows)))
	o.addPair(row, state.None, kind)
}

// addStored adds a stored row alone. The probing row lends it its key.
func (o *output) addStored(row int32, slot state.Slot, kind vector.RowKind) {
	o.noProbing = append(o.noProbing, int32(len(o.pending.rows)))
	o.addPair(row, slot, kind)
}

// addAll emits pairs as they are, with the kinds of their probing rows. Nothing may be pending.
func (o *output) addAll(p *pairs) {
	if len(o.probing.Kinds) > 0 {
		o.kinds = vector.Gather(o.kinds, o.probing.Kinds, p.rows)
	}
	o.emit(p)
}

func (o *output) flush() {
	o.emit(&o.pending)
	o.pending.reset()
}

func (o *output) emit(p *pairs) {
	if o.err == nil && len(p.rows) > 0 {
		b := o.columns.build(o.probing, p.rows, p.slots)
		o.columns.pad(false, o.noProbing)
		o.columns.pad(true, o.noStored)
		b.Kinds = o.kinds
		o.err = o.ctx.Out.Emit(b)
	}
	o.kinds, o.noProbing, o.noStored = o.kinds[:0], o.noProbing[:0], o.noStored[:0]
}
