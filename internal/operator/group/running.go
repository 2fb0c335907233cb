package group

import (
	"math"

	"github.com/runnel-sql/runnel/internal/aggregate"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// The flags in a group's first word.
const (
	// shown says that the group has a row in the output.
	shown = 1 << 0
	// listed, which is set only during Process, says that the group is among those of the batch.
	listed = 1 << 1
)

// running keeps a row for each group up to date. It does not store the rows that it has emitted,
// but computes them again before it applies a batch.
type running struct {
	ctx    *operator.Context
	keys   []int
	groups *aggregate.Accumulators

	slots []state.Slot
	// touched has each group of the batch once, and firstRows a row with its key. known are those
	// of them that are shown.
	touched, known []state.Slot
	firstRows      []int32
	// results has the old values of known, followed by the new values of touched.
	results *vector.Batch
	// For each row of the output, these have its kind, its row in the input and its row in results.
	kinds               []vector.RowKind
	keyRows, resultRows []int32
	out                 *vector.Batch
}

// NewRunning returns the GROUP BY of streaming mode. For each batch it emits one change for each
// group whose values have changed.
func NewRunning(ctx *operator.Context, spec Spec) operator.Keyed {
	return &running{
		ctx: ctx, keys: spec.Keys,
		groups:  spec.declare(ctx, state.Layout{Words: 1, Expires: true}),
		results: vector.NewBatch(spec.Results()),
		out:     vector.NewBatch(append(spec.keyTypes(), spec.Results()...)),
	}
}

func (g *running) Process(_ int, b *vector.Batch, keys *state.Keys) error {
	g.slots = g.groups.Table.Upsert(keys, g.slots)
	g.listGroups()
	g.results.Reset()
	if err := g.groups.Emit(g.known, g.results.Columns); err != nil {
		return err
	}
	g.groups.Apply(b, g.slots)
	if err := g.groups.Emit(g.touched, g.results.Columns); err != nil {
		return err
	}
	g.listChanges()
	return g.emitChanges(b)
}

func (g *running) listGroups() {
	g.touched, g.known, g.firstRows = g.touched[:0], g.known[:0], g.firstRows[:0]
	words, stride := g.groups.Table.Flat()
	for row, slot := range g.slots {
		flags := &words[int(slot)*stride]
		if *flags&listed != 0 {
			continue
		}
		if *flags&shown != 0 {
			g.known = append(g.known, slot)
		}
		*flags |= listed
		g.touched, g.firstRows = append(g.touched, slot), append(g.firstRows, int32(row))
	}
}

func (g *running) listChanges() {
	g.kinds, g.keyRows, g.resultRows = g.kinds[:0], g.keyRows[:0], g.resultRows[:0]
	table, before := g.groups.Table, 0
	// Under a TTL an update that changes nothing still keeps the state of later operators alive.
	repeats := table.Expires() && len(g.results.Columns) > 0
	for i, slot := range g.touched {
		flags, after, row := &table.Words(slot)[0], len(g.known)+i, g.firstRows[i]
		wasShown, isEmpty := *flags&shown != 0, g.groups.IsEmpty(slot)
		switch {
		case wasShown && isEmpty:
			g.change(vector.Delete, row, before)
		case wasShown && (repeats || differ(g.results.Columns, before, after)):
			g.change(vector.UpdateBefore, row, before)
			g.change(vector.UpdateAfter, row, after)
		case !wasShown && !isEmpty:
			g.change(vector.Insert, row, after)
		}
		if *flags = shown; isEmpty {
			table.Delete(slot)
		}
		if wasShown {
			before++
		}
	}
}

func (g *running) change(kind vector.RowKind, keyRow int32, resultRow int) {
	g.kinds, g.keyRows = append(g.kinds, kind), append(g.keyRows, keyRow)
	g.resultRows = append(g.resultRows, int32(resultRow))
}

func differ(columns []*vector.Vector, i, j int) bool {
	for _, v := range columns {
		// The two zeros compare as equal, but one does not retract the other.
		if vector.Compare(v, i, v, j) != 0 || v.Layout == vector.Floats && math.Signbit(v.Floats[i]) != math.Signbit(v.Floats[j]) {
			return true
		}
	}
	return false
}

func (g *running) emitChanges(b *vector.Batch) error {
	var end int
	for start := 0; start < len(g.kinds); start = end {
		end = operator.BatchEnd(g.kinds, min(start+g.ctx.BatchRows, len(g.kinds)))
		for c, key := range g.keys {
			g.out.Columns[c].Gather(b.Columns[key], g.keyRows[start:end])
		}
		for c, values := range g.results.Columns {
			g.out.Columns[len(g.keys)+c].Gather(values, g.resultRows[start:end])
		}
		g.out.Kinds, g.out.Len = nil, end-start
		if len(g.known) > 0 && !allInserts(g.kinds[start:end]) {
			g.out.Kinds = g.kinds[start:end]
		}
		if err := g.ctx.Out.Emit(g.out); err != nil {
			return err
		}
	}
	return nil
}

func allInserts(kinds []vector.RowKind) bool {
	for _, kind := range kinds {
		if kind != vector.Insert {
			return false
		}
	}
	return true
}
