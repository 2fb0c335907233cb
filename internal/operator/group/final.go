// Package group implements GROUP BY.
package group

import (
	"slices"

	"github.com/runnel-sql/runnel/internal/aggregate"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// Spec is a GROUP BY. Its output is the Keys, which are columns of the input, and then the calls.
type Spec struct {
	aggregate.Spec
	Keys []int
}

func (s Spec) keyTypes() []types.Type {
	keys := make([]types.Type, len(s.Keys))
	for i, c := range s.Keys {
		keys[i] = s.Input[c]
	}
	return keys
}

func (s Spec) declare(ctx *operator.Context, own state.Layout) *aggregate.Accumulators {
	s.Lasting = true
	return aggregate.Stored(s.Spec, ctx.State, "groups", own)
}

// final emits each group once, at the end of the input.
type final struct {
	ctx    *operator.Context
	spec   Spec
	groups *aggregate.Accumulators
	slots  []state.Slot
}

// NewFinal returns the GROUP BY of batch mode. With no keys it emits a row even for no input.
func NewFinal(ctx *operator.Context, spec Spec) operator.Keyed {
	return &final{ctx: ctx, spec: spec, groups: spec.declare(ctx, state.Layout{})}
}

func (g *final) Process(_ int, b *vector.Batch, keys *state.Keys) error {
	g.slots = g.groups.Table.Upsert(keys, g.slots)
	g.groups.Apply(b, g.slots)
	return nil
}

func (g *final) Finish(int, bool) error {
	table, width := g.groups.Table, len(g.spec.Keys)
	if width == 0 {
		var only state.Keys
		only.Pack(nil, 1)
		table.UpsertOne(&only, 0)
	}
	out := vector.NewBatch(slices.Concat(g.spec.keyTypes(), g.spec.Results()))
	var keys state.KeyReader
	for slots := table.Scan(state.None, g.ctx.BatchRows, g.slots); len(slots) > 0; {
		last := slots[len(slots)-1]
		if width > 0 {
			slots = g.groups.WithoutEmpty(slots)
		}
		out.Reset()
		out.Len = len(slots)
		keys.Read(&table.Records, slots, out.Columns[:width])
		if err := g.groups.Emit(slots, out.Columns[width:]); err != nil {
			return err
		}
		if err := g.ctx.Out.Emit(out); err != nil {
			return err
		}
		slots = table.Scan(last, g.ctx.BatchRows, slots)
	}
	return nil
}
