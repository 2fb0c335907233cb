package parquet

import (
	"errors"
	"fmt"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/display"
	"github.com/runnel-sql/runnel/internal/format/physical"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// group is a row group as a chunk.
type group struct {
	*reader
	parquet.RowGroup
	leaves []*leaf
	opened bool
	// row is the number in the file of the next row, and left how many the group still has.
	row, left int64
	faults    map[int]error
}

func (g *group) Size() int64 { return g.size / int64(len(g.groups)) }

func (g *group) Release() {
	for _, l := range g.leaves {
		if l.releasePage(); l.pages != nil {
			_ = l.pages.Close()
		}
	}
}

func (g *group) Decode(out *vector.Batch, reject connector.Reject) (more bool, err error) {
	if err := guarded(g.name, func() error { return g.read(out) }); err != nil {
		return false, err
	}
	rows := int64(out.Len)
	if len(g.faults) > 0 {
		err = g.dropFaulty(out, reject)
	}
	g.row, g.left = g.row+rows, g.left-rows
	return g.left > 0 && err == nil, err
}

func (g *group) read(out *vector.Batch) error {
	if !g.opened {
		if err := g.open(); err != nil {
			return err
		}
	}
	if out.Len = int(max(0, min(g.left, vector.DefaultBatchRows))); out.Len == 0 {
		return nil
	}
	for _, l := range g.leaves {
		if err := l.read(out, out.Len, g.faults); err != nil {
			return fmt.Errorf("column %s: %w", l.name, err)
		}
	}
	for c, column := range g.config.Scan.Columns {
		v := out.Columns[c]
		if err := complete(v, out.Len); err != nil {
			return err
		}
		for row := 0; column.Type.NotNull && row < len(v.Nulls); row++ {
			if v.Nulls[row] && g.faults[row] == nil {
				g.faults[row] = physical.Within(column.Name, physical.ErrNull)
			}
		}
	}
	return nil
}

func (g *group) open() error {
	g.opened = true
	for c, column := range g.config.Scan.Columns {
		if err := g.plan(g.root.child(column.Name), column.Type, leaf{name: column.Name, column: c}); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(g.config.Scan.Bounds, g.excludes) {
		return nil
	}
	for _, l := range g.leaves {
		l.pages = g.ColumnChunks()[l.source.Index()].Pages()
	}
	g.left = g.NumRows()
	return nil
}

// plan adds the leaves that fill a vector of type t. above has the way to it. The first leaf
// under a level is the one that builds it.
func (g *group) plan(s *shape, t types.Type, above leaf) error {
	if s == nil {
		return nil
	}
	if s.leaf != nil {
		if above.source, above.t, above.convert = s.leaf, t, converterOf(s.leaf, t, g.config); above.convert != nil {
			g.leaves = append(g.leaves, &above)
			return nil
		}
	}
	if s.leaf != nil || s.kind != t.Kind && (s.kind != types.Map || t.Kind != types.Multiset) {
		return fmt.Errorf("column %s is %s, which does not suit %s", above.name, s.sqlType(), t.Nullable())
	}
	first, depth := len(g.leaves), len(above.levels)
	for c, field := range t.Fields {
		below, child := above, s.child(field.Name)
		below.levels = append(slices.Clone(above.levels), level{shape: s, child: c})
		if s.kind == types.Row {
			below.name += "." + field.Name
		} else {
			child = s.children[c]
		}
		if err := g.plan(child, field.Type, below); err != nil {
			return err
		}
	}
	if len(g.leaves) == first {
		if above.source = s.firstLeaf(); above.source == nil {
			return nil
		}
		above.levels = append(slices.Clone(above.levels), level{shape: s, child: -1})
		g.leaves = append(g.leaves, &above)
	}
	g.leaves[first].levels[depth].builds = true
	return nil
}

// excludes reports whether the group's statistics show that none of its rows meets a bound.
func (g *group) excludes(bound connector.Bound) bool {
	s, t := g.root.child(bound.Column), bound.Value.Type
	// Statistics leave NaN out and may order INT96 wrongly, and a change of zone does not keep order.
	if s == nil || s.leaf == nil || t.Kind.IsApproximate() || s.leaf.Type().Kind() == parquet.Int96 ||
		t.Kind.IsTimestamp() && leafType(s.leaf).Kind != t.Kind {
		return false
	}
	chunk, ok := g.ColumnChunks()[s.leaf.Index()].(*parquet.FileColumnChunk)
	convert := plainConverter(s.leaf, t)
	if !ok || convert == nil {
		return false
	}
	least, greatest, known := chunk.Bounds()
	if !known {
		return false
	}
	buffer, ends := s.leaf.Type().NewColumnBuffer(0, 2), values{Vector: vector.New(t)}
	if _, err := buffer.WriteValues([]parquet.Value{least, greatest}); err != nil {
		return false
	}
	if convert(&ends, buffer.Page().Data(), 2); len(ends.faults) > 0 {
		return false
	}
	low, high := vector.Compare(ends.Vector, 0, bound.Value, 0), vector.Compare(ends.Vector, 1, bound.Value, 0)
	return map[string]bool{"=": low > 0 || high < 0, "<": low >= 0, "<=": low > 0, ">": high <= 0, ">=": high < 0}[bound.Operator]
}

func (g *group) dropFaulty(out *vector.Batch, reject connector.Reject) error {
	defer clear(g.faults)
	all := vector.Batch{Columns: out.Columns[:len(g.config.Scan.Columns)], Len: out.Len}
	kept := vector.NewBatch(types.TypesOf(g.config.Scan.Columns))
	for row := range all.Len {
		bad, isBad := errors.AsType[*connector.BadRecord](g.faults[row])
		if !isBad {
			kept.AppendRange(&all, row, row+1)
			continue
		}
		bad.Place, bad.Raw = fmt.Sprintf("%s, row %d", g.name, g.row+int64(row)+1), display.AppendRow(nil, &all, row, nil)
		if err := reject(bad); err != nil {
			return err
		}
	}
	all.Reset()
	all.AppendRange(kept, 0, kept.Len)
	out.Len = kept.Len
	return nil
}
