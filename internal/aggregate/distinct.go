package aggregate

import (
	"slices"

	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// distinct passes each value of some arguments once to the feeds of the DISTINCT calls on them.
// They share one set of values. An entry of it has, for each feed, the number of rows with that
// value, or if rows are never retracted just a bit.
type distinct struct {
	picker
	owner   *Accumulators
	set     *state.Set
	feeds   []*feed
	filters []int

	keys    state.Keys
	entries []state.Slot
	passes  []bool
	changed []int32
	merged  rows
	sources []state.Slot
}

func (a *Accumulators) distinctOf(args arguments) *distinct {
	for _, d := range a.distincts {
		if d.equal(args) {
			return d
		}
	}
	d := &distinct{picker: newPicker(args, a.spec.Input), owner: a}
	d.merged.columns = d.newColumns()
	a.distincts = append(a.distincts, d)
	a.children = append(a.children, func(name string) {
		words := len(d.feeds)
		if !a.spec.Retracts {
			words = (words + 63) / 64
		}
		d.set = a.Table.Set(name, state.Layout{Words: words})
	})
	return d
}

func (d *distinct) join(f *feed) {
	d.feeds, d.filters = append(d.feeds, f), append(d.filters, f.filter)
}

func (d *distinct) add(input *rows) {
	in := d.from(input, d.filters...)
	d.keys.Pack(in.columns, len(in.slots))
	d.entries = d.set.Upsert(in.slots, &d.keys, d.entries)
	for n, f := range d.feeds {
		passes := d.passing(input, in, f.filter)
		if d.owner.spec.Retracts {
			d.count(n, passes, in.signs)
		} else {
			d.markSeen(n, passes)
		}
		f.add(f.gather(in, d.changed))
	}
	if d.owner.spec.Retracts {
		d.deleteUnused(in.signs)
	}
}

// passing tells which rows of in, which were picked from the input, pass a filter.
func (d *distinct) passing(input, in *rows, filter int) []bool {
	switch {
	case filter == NoFilter:
		d.passes = repeated(d.passes, true, len(in.slots))
	case in == &d.all:
		return d.truth(input.columns[filter])
	default:
		d.passes = vector.Gather(d.passes, d.truth(input.columns[filter]), d.positions)
	}
	return d.passes
}

// markSeen lists in changed the rows whose value is new to feed n.
func (d *distinct) markSeen(n int, passes []bool) {
	words, stride := d.set.Flat()
	changed, count := vector.Resized(d.changed, len(d.entries)), 0
	word, shift := n/64, uint(n%64)
	// No branch depends on the data, as filters are hard to predict.
	for i, entry := range d.entries {
		var pass uint64
		if passes[i] {
			pass = 1
		}
		seen := &words[int(entry)*stride+word]
		changed[count] = int32(i)
		count += int(pass &^ (*seen >> shift))
		*seen |= pass << shift
	}
	d.changed = changed[:count]
}

// count lists in changed the rows that are the first or the last with their value in feed n.
func (d *distinct) count(n int, passes []bool, signs []int8) {
	d.changed = d.changed[:0]
	for i, entry := range d.entries {
		count := &d.set.Words(entry)[n]
		if !passes[i] || *count == 0 && signs[i] < 0 {
			continue
		}
		before := *count
		if *count += uint64(signs[i]); before == 0 || *count == 0 {
			d.changed = append(d.changed, int32(i))
		}
	}
}

func (d *distinct) deleteUnused(signs []int8) {
	unused := d.sources[:0]
	for i, entry := range d.entries {
		if signs[i] < 0 && slices.Max(d.set.Words(entry)) == 0 {
			unused = append(unused, entry)
		}
	}
	slices.Sort(unused)
	for _, entry := range slices.Compact(unused) {
		d.set.Delete(entry)
	}
	d.sources = unused
}

func (d *distinct) merge(m merger, other *distinct) {
	for i, slot := range m.slots {
		for entry := other.set.First(slot); entry != state.None; entry = other.set.Next(entry) {
			if len(d.merged.slots) == 0 {
				d.keys.Reset()
				d.sources = d.sources[:0]
			}
			d.keys.Add(other.set.Key(entry), 0)
			d.sources, d.merged.slots = append(d.sources, entry), append(d.merged.slots, m.into[i])
			if len(d.sources) == vector.DefaultBatchRows {
				d.mergeListed(other)
			}
		}
	}
	if len(d.merged.slots) > 0 {
		d.mergeListed(other)
	}
}

func (d *distinct) mergeListed(other *distinct) {
	in := &d.merged
	in.signs = repeated(in.signs, 1, len(in.slots))
	for i := range in.slots {
		state.UnpackRow(d.keys.Key(i), in.columns)
	}
	d.entries = d.set.Upsert(in.slots, &d.keys, d.entries)
	for n, f := range d.feeds {
		d.changed = d.changed[:0]
		for i, entry := range d.entries {
			if d.mergeEntry(n, d.set.Words(entry), other.set.Words(d.sources[i])) {
				d.changed = append(d.changed, int32(i))
			}
		}
		f.add(f.gather(in, d.changed))
	}
	in.slots = in.slots[:0]
	resetAll(in.columns)
}

// mergeEntry reports whether the value is new to feed n.
func (d *distinct) mergeEntry(n int, to, from []uint64) bool {
	if d.owner.spec.Retracts {
		to[n] += from[n]
		return from[n] != 0 && to[n] == from[n]
	}
	added := from[n/64] &^ to[n/64] & (1 << (n % 64))
	to[n/64] |= added
	return added != 0
}

func resetAll(columns []*vector.Vector) {
	for _, column := range columns {
		column.Reset()
	}
}
