package calc

import (
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// Unnest says how to turn the elements of a collection into rows. The output has the input's
// columns at Keep, then Parts, then with Ordinality the element's position from 1.
type Unnest struct {
	Collection int
	Keep       []int
	// Parts are paths through the Children of the collection.
	Parts      [][]int
	Ordinality bool
	// Outer gives NULLs for a collection with no elements.
	Outer bool
	// Added are the types of Parts and of the position.
	Added []types.Type
}

type unnest struct {
	Unnest
	ctx *operator.Context
	// Each output row has its input row, its element or noElement, and its position.
	rows, elements []int32
	positions      []int64

	kept, outer, out vector.Batch
	added            *vector.Batch
}

const noElement = -1

// NewUnnest returns an operator with a row for each element.
func NewUnnest(ctx *operator.Context, config Unnest) operator.Stateless {
	return &unnest{Unnest: config, ctx: ctx, added: vector.NewBatch(config.Added)}
}

func (u *unnest) Process(b *vector.Batch) error {
	collection := b.Columns[u.Collection]
	for row, span := range collection.Spans[:b.Len] {
		if collection.IsNull(row) {
			span = vector.Span{}
		}
		if err := u.addRow(b, row, span); err != nil {
			return err
		}
	}
	return u.flush(b)
}

func (u *unnest) addRow(b *vector.Batch, row int, span vector.Span) error {
	if span.Len() == 0 && u.Outer {
		return u.add(b, row, noElement, 0)
	}
	collection := b.Columns[u.Collection]
	isMultiset := collection.Type.Kind == types.Multiset
	if !isMultiset && !u.Ordinality && len(u.rows)+span.Len() < u.ctx.BatchRows {
		for element := span.Start; element < span.End; element++ {
			u.rows, u.elements = append(u.rows, int32(row)), append(u.elements, int32(element))
		}
		return nil
	}
	position := int64(0)
	for element := span.Start; element < span.End; element++ {
		repeats := int64(1)
		if isMultiset {
			repeats = collection.Children[1].Ints[element]
		}
		for range repeats {
			position++
			if err := u.add(b, row, int32(element), position); err != nil {
				return err
			}
		}
	}
	return nil
}

func (u *unnest) add(b *vector.Batch, row int, element int32, position int64) error {
	u.rows, u.elements = append(u.rows, int32(row)), append(u.elements, element)
	if u.Ordinality {
		u.positions = append(u.positions, position)
	}
	if len(u.rows) < u.ctx.BatchRows {
		return nil
	}
	return u.flush(b)
}

func (u *unnest) flush(b *vector.Batch) error {
	if len(u.rows) == 0 {
		return nil
	}
	u.outer.Gather(pick(&u.kept, b, u.Keep), u.rows)
	for i, path := range u.Parts {
		part := b.Columns[u.Collection]
		for _, step := range path {
			part = part.Children[step]
		}
		u.gatherPart(u.added.Columns[i], part)
	}
	if u.Ordinality {
		u.setPositions(u.added.Columns[len(u.Parts)])
	}
	u.out.Columns = append(append(u.out.Columns[:0], u.outer.Columns...), u.added.Columns...)
	u.out.Kinds, u.out.Len = u.outer.Kinds, u.outer.Len
	u.rows, u.elements, u.positions = u.rows[:0], u.elements[:0], u.positions[:0]
	return u.ctx.Out.Emit(&u.out)
}

func (u *unnest) gatherPart(dst, part *vector.Vector) {
	if !u.Outer {
		dst.Gather(part, u.elements)
		return
	}
	dst.Reset()
	for _, element := range u.elements {
		if element == noElement {
			dst.AppendNull()
		} else {
			dst.AppendRow(part, int(element))
		}
	}
}

func (u *unnest) setPositions(dst *vector.Vector) {
	dst.Reset()
	dst.Ints = append(dst.Ints, u.positions...)
	for i, element := range u.elements {
		if element == noElement {
			dst.SetNull(i)
		}
	}
}
