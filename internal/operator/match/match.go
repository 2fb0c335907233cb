package match

import (
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/operator/rows"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// matcher keeps for each partition its attempts, the rows that they cover, and the rows whose time
// has not come.
type matcher struct {
	*search
	table   *state.Table
	covered *state.List
	waiting *state.Tree
	codec   *rows.Codec
	reader  *rows.Reader

	owners, due, taken []state.Slot
	scratch            []byte
}

// The one blob of a partition is its encoded attempts. A row has a blob, and if it waits, a word for its time.
const attemptsBlob, rowBlob, timeWord = 0, 0, 0

// New returns an instance of the operator.
func New(spec *Spec, ctx *operator.Context) (operator.Keyed, error) {
	s, err := newSearch(spec, ctx)
	if err != nil {
		return nil, err
	}
	m := &matcher{search: s, codec: rows.NewCodec(spec.Columns, spec.Keys)}
	m.table = ctx.State.Table("partitions", state.Layout{Blobs: 1, Timer: true})
	m.covered = m.table.List("covered", state.Layout{Blobs: 1})
	m.waiting = m.table.Tree("waiting", state.Layout{Words: 1, Blobs: 1})
	m.reader = m.codec.NewReader()
	if spec.ProcessingTime {
		return byProcessingTime{m}, nil
	}
	return &byEventTime{matcher: m, watermark: ctx.Watermark}, nil
}

// enqueue makes rows wait for their times, and returns the latest of those.
func (m *matcher) enqueue(b *vector.Batch, keys *state.Keys) (latest int64) {
	latest = operator.StartOfTime
	m.owners = m.table.Upsert(keys, m.owners)
	packed := m.codec.Pack(b)
	for i, owner := range m.owners {
		time := timeAt(m.spec, b, i)
		m.scratch = state.AppendSortKey(m.scratch[:0], m.spec.OrderBy, b.Columns, i)
		slot := m.waiting.Append(owner, m.scratch)
		m.waiting.SetBlob(slot, rowBlob, packed.Row(i))
		m.waiting.Words(slot)[timeWord] = uint64(time)
		m.table.SetTimerBy(owner, time)
		latest = max(latest, time)
	}
	return latest
}

// fire visits the partitions that are due. No match is given a time before earliest.
func (m *matcher) fire(now, earliest int64) error {
	for {
		if m.due = m.table.PopDue(now, m.ctx.BatchRows, m.due); len(m.due) == 0 {
			return m.output.flush()
		}
		for _, owner := range m.due {
			if err := m.visit(owner, now, earliest); err != nil {
				return err
			}
		}
	}
}

// visit searches a batch of a partition's due rows. If more are due, the timer that it sets is too.
func (m *matcher) visit(owner state.Slot, now, earliest int64) error {
	key, known := m.table.Key(owner), m.covered.Count(owner)
	for slot := m.covered.First(owner); slot != state.None; slot = m.covered.Next(slot) {
		m.reader.Add(key, m.covered.Blob(slot, rowBlob))
	}
	// Taking as many rows as are covered keeps the cost of reading those again in proportion.
	next := m.waiting.First(owner)
	for m.taken = m.taken[:0]; m.isDue(next, now) && len(m.taken) < max(m.ctx.BatchRows, known); next = m.waiting.Next(next) {
		m.reader.Add(key, m.waiting.Blob(next, rowBlob))
		m.taken = append(m.taken, next)
	}
	m.resume(m.reader.Batch(), m.table.Blob(owner, attemptsBlob))
	for row := known; row < m.rows.Len; row++ {
		if err := m.step(row); err != nil {
			return err
		}
	}
	if !m.isDue(next, now) {
		if err := m.expire(now, earliest); err != nil {
			return err
		}
	}
	m.save(owner, next)
	return nil
}

func (m *matcher) timeOf(waiting state.Slot) int64 { return int64(m.waiting.Words(waiting)[timeWord]) }

func (m *matcher) isDue(waiting state.Slot, now int64) bool {
	return waiting != state.None && m.timeOf(waiting) <= now
}

// save stores the attempts and the rows that they cover. next is the first row that still waits.
func (m *matcher) save(owner, next state.Slot) {
	firstCovered, known := m.rows.Len, m.covered.Count(owner)
	switch {
	case m.open.len() > 0:
		firstCovered = m.open.at(0).start()
		m.table.SetTimer(owner, m.expiry(m.open.at(0)))
	case next == state.None:
		m.table.Delete(owner)
		return
	}
	if next != state.None {
		m.table.SetTimerBy(owner, m.timeOf(next))
	}
	for range min(firstCovered, known) {
		m.covered.Delete(m.covered.First(owner))
	}
	for i, slot := range m.taken {
		if known+i >= firstCovered {
			m.scratch = append(m.scratch[:0], m.waiting.Blob(slot, rowBlob)...)
			m.covered.SetBlob(m.covered.Append(owner), rowBlob, m.scratch)
		}
		m.waiting.Delete(slot)
	}
	m.scratch = m.open.encode(m.scratch[:0], firstCovered)
	m.table.SetBlob(owner, attemptsBlob, m.scratch)
	m.table.Touch(owner)
}

type byEventTime struct {
	*matcher
	watermark int64
	onTime    operator.LateFilter
}

// Process implements operator.Keyed.
func (m *byEventTime) Process(_ int, b *vector.Batch, keys *state.Keys) error {
	onTime, keys, err := m.onTime.Filter(m.ctx, b, keys, func(i int) bool {
		return m.watermark != operator.StartOfTime && timeAt(m.spec, b, i) <= m.watermark
	})
	m.enqueue(onTime, keys)
	return err
}

// Advance implements operator.Timed.
func (m *byEventTime) Advance(watermark int64) (int64, error) {
	notLate := operator.Shift(m.watermark, operator.Millisecond)
	m.watermark = watermark
	return watermark, m.fire(watermark, notLate)
}

type byProcessingTime struct{ *matcher }

// Process implements operator.Keyed.
func (m byProcessingTime) Process(_ int, b *vector.Batch, keys *state.Keys) error {
	return m.Tick(m.enqueue(b, keys))
}

// Tick implements operator.Clocked.
func (m byProcessingTime) Tick(now int64) error { return m.fire(now, operator.StartOfTime) }

// Finish implements operator.Finisher.
func (m byProcessingTime) Finish(int, bool) error { return m.Tick(operator.EndOfTime) }
