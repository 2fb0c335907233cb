package vector

import "github.com/runnel-sql/runnel/types"

// DefaultBatchRows is the usual size of a batch: large enough to hide the cost of a call, and
// small enough to stay in the cache.
const DefaultBatchRows = 4096

// RowKind says what a row does to the table that its stream describes.
type RowKind uint8

// The row kinds of Flink's changelog.
const (
	Insert RowKind = iota
	UpdateBefore
	UpdateAfter
	Delete
)

// Retracts reports whether the row takes back an earlier one.
func (k RowKind) Retracts() bool { return k == UpdateBefore || k == Delete }

// String returns +I, -U, +U or -D.
func (k RowKind) String() string { return [...]string{"+I", "-U", "+U", "-D"}[k] }

// Batch is some rows, as columns of one length. Whoever is handed a batch may read it until the
// call returns, and must not change it.
type Batch struct {
	Columns []*Vector
	// Kinds is empty when every row is an Insert, and otherwise has an entry per row.
	Kinds []RowKind
	// Len is the number of rows, which a batch has even with no columns.
	Len int
}

// NewBatch returns an empty batch with columns of the given types.
func NewBatch(columns []types.Type) *Batch {
	b := &Batch{Columns: make([]*Vector, len(columns))}
	for i, t := range columns {
		b.Columns[i] = New(t)
	}
	return b
}

// Kind returns the kind of row i.
func (b *Batch) Kind(i int) RowKind {
	if len(b.Kinds) == 0 {
		return Insert
	}
	return b.Kinds[i]
}

// Reset empties the batch and keeps its buffers.
func (b *Batch) Reset() {
	b.Kinds, b.Len = b.Kinds[:0], 0
	for _, column := range b.Columns {
		column.Reset()
	}
}

// EndRow counts a row whose values have been appended to the columns.
func (b *Batch) EndRow(kind RowKind) {
	if kind != Insert || len(b.Kinds) > 0 {
		b.Kinds = append(b.Kinds, make([]RowKind, b.Len-len(b.Kinds))...)
		b.Kinds = append(b.Kinds, kind)
	}
	b.Len++
}

// Truncate drops the rows from n on, and the values of a row that was begun but not ended.
func (b *Batch) Truncate(n int) {
	b.Kinds, b.Len = b.Kinds[:min(n, len(b.Kinds))], n
	for _, column := range b.Columns {
		column.Resize(n)
	}
}

// AppendRange adds deep copies of the rows of src from start up to end.
func (b *Batch) AppendRange(src *Batch, start, end int) {
	for c, column := range b.Columns {
		column.AppendRange(src.Columns[c], start, end)
	}
	for i := start; i < end; i++ {
		b.EndRow(src.Kind(i))
	}
}

// Gather makes b the given rows of src, as Vector.Gather does. The zero Batch is ready for it.
func (b *Batch) Gather(src *Batch, rows []int32) {
	for c, column := range src.Columns {
		if c == len(b.Columns) {
			b.Columns = append(b.Columns, New(column.Type))
		}
		b.Columns[c].Gather(column, rows)
	}
	b.Kinds, b.Len = b.Kinds[:0], len(rows)
	if len(src.Kinds) > 0 {
		b.Kinds = Gather(b.Kinds, src.Kinds, rows)
	}
}

// View makes b a window on some rows of src, as Vector.View does. The zero Batch is ready for it.
func (b *Batch) View(src *Batch, start, end int) {
	b.Columns = viewAll(b.Columns, src.Columns, start, end)
	b.Kinds, b.Len = nil, end-start
	if len(src.Kinds) > 0 {
		b.Kinds = src.Kinds[start:end]
	}
}
