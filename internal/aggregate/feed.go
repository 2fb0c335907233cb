package aggregate

import (
	"slices"

	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// rows is input for accumulators. Row i is added to entry slots[i] if signs[i] is 1, and taken back
// from it if that is -1.
type rows struct {
	slots   []state.Slot
	signs   []int8
	columns []*vector.Vector
	// hasVoid says that some signs are 0. A picker drops those rows.
	hasVoid bool
}

// arguments says which values a call reads.
type arguments struct {
	columns []int
	// required are those of the columns in which a NULL makes the call skip the row.
	required []int
}

func argumentsOf(call Call) arguments {
	args := arguments{columns: call.Args}
	switch rule := call.Function.skips; {
	case rule == anyNull:
		args.required = call.Args
	case rule == firstNull:
		args.required = call.Args[:1]
	case call.IgnoreNulls:
		args.required = call.Args[len(call.Args)-1:]
	}
	return args
}

func (a arguments) equal(b arguments) bool {
	return slices.Equal(a.columns, b.columns) && slices.Equal(a.required, b.required)
}

// picker narrows the input to a call's rows and arguments.
type picker struct {
	arguments
	types []types.Type
	// positions are where the rows that it last gave lie in their source, unless it gave them all.
	positions      []int32
	all, some      rows
	keep, truthful []bool
}

func newPicker(args arguments, input []types.Type) picker {
	p := picker{arguments: args}
	for _, c := range args.columns {
		p.types = append(p.types, input[c])
	}
	p.some.columns = p.newColumns()
	return p
}

func (p *picker) newColumns() []*vector.Vector { return vector.NewBatch(p.types).Columns }

// from returns the arguments in those rows of the input that pass any of the filters.
func (p *picker) from(input *rows, filters ...int) *rows {
	p.all.slots, p.all.signs, p.all.columns = input.slots, input.signs, p.all.columns[:0]
	for _, c := range p.columns {
		p.all.columns = append(p.all.columns, input.columns[c])
	}
	hasNulls := slices.ContainsFunc(p.required, func(c int) bool { return len(input.columns[c].Nulls) > 0 })
	if !hasNulls && !input.hasVoid && slices.Contains(filters, NoFilter) {
		return &p.all
	}
	p.positions = vector.Resized(p.positions, len(input.slots))
	n := 0
	for i, keep := range p.mark(input, filters) {
		p.positions[n] = int32(i)
		if keep {
			n++
		}
	}
	p.positions = p.positions[:n]
	return p.gather(&p.all, p.positions)
}

func (p *picker) mark(input *rows, filters []int) []bool {
	p.keep = repeated(p.keep, slices.Contains(filters, NoFilter), len(input.slots))
	for _, filter := range filters {
		if filter == NoFilter {
			continue
		}
		passes := p.truth(input.columns[filter])
		if len(filters) == 1 {
			copy(p.keep, passes)
			break
		}
		for i := range p.keep {
			p.keep[i] = p.keep[i] || passes[i]
		}
	}
	for _, c := range p.required {
		clearWhere(p.keep, input.columns[c].Nulls)
	}
	for i := 0; input.hasVoid && i < len(p.keep); i++ {
		p.keep[i] = p.keep[i] && input.signs[i] != 0
	}
	return p.keep
}

// truth returns which values of a condition are TRUE.
func (p *picker) truth(condition *vector.Vector) []bool {
	if len(condition.Nulls) == 0 {
		return condition.Bools
	}
	p.truthful = append(p.truthful[:0], condition.Bools...)
	clearWhere(p.truthful, condition.Nulls)
	return p.truthful
}

func clearWhere(marks, nulls []bool) {
	for i, null := range nulls {
		marks[i] = marks[i] && !null
	}
}

// gather returns some rows of src, whose columns are the arguments.
func (p *picker) gather(src *rows, positions []int32) *rows {
	p.some.slots = vector.Gather(p.some.slots, src.slots, positions)
	p.some.signs = vector.Gather(p.some.signs, src.signs, positions)
	for c, column := range p.some.columns {
		column.Gather(src.columns[c], positions)
	}
	return &p.some
}

// feed is the rows that some calls have in common, and what is kept of them.
type feed struct {
	picker
	owner    *Accumulators
	filter   int
	distinct bool

	names        []string
	accumulators []accumulator
	// unexpired gathers the rows that withoutExpired keeps.
	unexpired picker
}

// accumulator is something kept of a feed's rows in each entry.
type accumulator interface {
	add(in *rows)
	// merge is given its own counterpart among the accumulators of m.from.
	merge(m merger, from accumulator)
}

func (a *Accumulators) feedOf(call Call) *feed {
	args, isDistinct := argumentsOf(call), call.Distinct || call.Function.distinct
	for _, f := range a.feeds {
		if f.equal(args) && f.filter == call.Filter && f.distinct == isDistinct {
			return f
		}
	}
	f := &feed{picker: newPicker(args, a.spec.Input), owner: a, filter: call.Filter, distinct: isDistinct}
	f.unexpired = newPicker(args, a.spec.Input)
	a.feeds = append(a.feeds, f)
	if isDistinct {
		a.distinctOf(args).join(f)
	}
	return f
}

// shared returns the feed's accumulator of that name, which it makes on first use.
func shared[A accumulator](f *feed, name string, create func() A) A {
	if i := slices.Index(f.names, name); i >= 0 {
		return f.accumulators[i].(A)
	}
	created := create()
	f.names, f.accumulators = append(f.names, name), append(f.accumulators, created)
	return created
}

// withoutExpired drops the retractions that would take a count below zero.
func (f *feed) withoutExpired(in *rows) *rows {
	i := slices.Index(f.names, counterName)
	if i < 0 {
		return in
	}
	kept := f.accumulators[i].(counter).possible(in, f.unexpired.positions[:0])
	if f.unexpired.positions = kept; len(kept) == len(in.slots) {
		return in
	}
	return f.unexpired.gather(in, kept)
}

func (f *feed) add(in *rows) {
	if f.owner.spec.Retracts && f.owner.Table.Expires() {
		in = f.withoutExpired(in)
	}
	if len(in.slots) == 0 {
		return
	}
	for _, acc := range f.accumulators {
		acc.add(in)
	}
}

func (f *feed) merge(m merger, from *feed) {
	for i, acc := range f.accumulators {
		acc.merge(m, from.accumulators[i])
	}
}

// field is some words of each entry.
type field struct {
	owner      *Accumulators
	word, size int
}

func (f *feed) newField(size int) field { return field{f.owner, f.owner.addWords(size), size} }

// flat is Table.Flat, moved to the field's first word.
func (f field) flat() (words []uint64, stride int) {
	words, stride = f.owner.Table.Flat()
	return words[min(f.word, len(words)):], stride
}

func (f field) of(slot state.Slot) []uint64 { return f.owner.Table.Words(slot)[f.word:][:f.size] }
