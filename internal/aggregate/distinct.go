package aggregate

import (
	"slices"

	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// mostFeeds is the number of bits in a word.
const mostFeeds = 64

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
	// bits has a bit for each feed: first that a row belongs to it, and then that the row changes it.
	bits           []uint64
	changed, share []int32
	merged         rows
	sources        []state.Slot
}

func (a *Accumulators) distinctOf(args arguments) *distinct {
	for _, d := range a.distincts {
		if d.equal(args) && len(d.feeds) < mostFeeds {
			return d
		}
	}
	d := &distinct{picker: newPicker(args, a.spec.Input), owner: a}
	d.merged.columns = d.newColumns()
	a.distincts = append(a.distincts, d)
	a.children = append(a.children, func(name string) {
		switch {
		case a.spec.Retracts:
			d.set = a.Table.Set(name, state.Layout{Words: len(d.feeds)})
		case a.spec.Lasting && !a.Table.Expires():
			d.set = a.Table.GrowingSet(name, state.Layout{Words: 1})
		default:
			d.set = a.Table.Set(name, state.Layout{Words: 1})
		}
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
	d.applyFilters(input, in)
	if d.owner.spec.Retracts {
		d.count(in.signs)
		deleteUncounted(d.set, d.entries, in.signs)
	} else {
		d.markSeen()
	}
	d.pass(in)
}

// applyFilters sets the bits of the rows of in, which were picked from the input.
func (d *distinct) applyFilters(input, in *rows) {
	unfiltered := uint64(0)
	if n := slices.Index(d.filters, NoFilter); n >= 0 {
		unfiltered = 1 << n
	}
	d.bits = repeated(d.bits, unfiltered, len(in.slots))
	for n, filter := range d.filters {
		if filter == NoFilter {
			continue
		}
		passes := d.truth(input.columns[filter])
		if in != &d.all {
			d.passes = vector.Gather(d.passes, passes, d.positions)
			passes = d.passes
		}
		bits, bit := d.bits[:len(passes)], uint64(1)<<n
		for i, pass := range passes {
			var set uint64
			if pass {
				set = bit
			}
			bits[i] |= set
		}
	}
}

// markSeen keeps the bits of the feeds to which a row's value is new.
func (d *distinct) markSeen() {
	words, stride := d.set.Flat()
	bits := d.bits[:len(d.entries)]
	for i, entry := range d.entries {
		seen := &words[int(entry)*stride]
		*seen, bits[i] = *seen|bits[i], bits[i]&^*seen
	}
}

// count keeps the bits of the feeds in which a row is the first or the last with its value.
func (d *distinct) count(signs []int8) {
	for i, entry := range d.entries {
		counts := d.set.Words(entry)
		for n, before := range counts {
			if d.bits[i]>>n&1 != 0 && (before > 0 || signs[i] > 0) {
				counts[n] += uint64(signs[i])
			}
			if (before == 0) == (counts[n] == 0) {
				d.bits[i] &^= 1 << n
			}
		}
	}
}

// pass gives each feed the rows that have its bit. No branch depends on the data, which is hard to predict.
func (d *distinct) pass(in *rows) {
	changed, count := vector.Resized(d.changed, len(d.bits)), 0
	for i, bits := range d.bits {
		changed[count] = int32(i)
		count += int((bits | -bits) >> 63)
	}
	d.changed, d.share = changed[:count], vector.Resized(d.share, count)
	for n, f := range d.feeds {
		share, count := d.share, 0
		for _, i := range d.changed {
			share[count] = i
			count += int(d.bits[i] >> (n % mostFeeds) & 1)
		}
		f.add(f.gather(in, share[:count]))
	}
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
	d.bits = vector.Resized(d.bits, len(d.entries))
	for i, entry := range d.entries {
		d.bits[i] = d.mergeEntry(d.set.Words(entry), other.set.Words(d.sources[i]))
	}
	d.pass(in)
	in.slots = in.slots[:0]
	resetAll(in.columns)
}

// mergeEntry returns the bits of the feeds to which the value is new.
func (d *distinct) mergeEntry(to, from []uint64) (bits uint64) {
	if !d.owner.spec.Retracts {
		to[0], bits = to[0]|from[0], from[0]&^to[0]
		return bits
	}
	for n, count := range from {
		if to[n] == 0 && count != 0 {
			bits |= 1 << n
		}
		to[n] += count
	}
	return bits
}

func resetAll(columns []*vector.Vector) {
	for _, column := range columns {
		column.Reset()
	}
}
