package window

import (
	"github.com/runnel-sql/runnel/internal/aggregate"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// sessionAggregate aggregates the sessions of each group, under the group's key and the session's id.
type sessionAggregate struct {
	sessions
	totals *aggregate.Accumulators
	output output

	idColumn, oneID   *vector.Vector
	sessionKeys, one  state.Keys
	key               []byte
	entries, finished []state.Slot
}

func newSessionAggregate(ctx *operator.Context, spec Aggregate, time TimeColumn) operator.Keyed {
	s := &sessionAggregate{idColumn: vector.New(types.Of(types.BigInt)), oneID: vector.New(types.Of(types.BigInt))}
	s.init(ctx, spec.Window, time, state.Layout{})
	s.join, s.ordered = s.merge, spec.Ordered()
	s.totals = aggregate.Stored(spec.Spec, ctx.State, "totals", state.Layout{})
	s.output = newOutput(&s.clock, spec)
	return s.drive(s, 0)
}

func (s *sessionAggregate) Process(_ int, b *vector.Batch, keys *state.Keys) error {
	b, keys, _, err := s.place(b, keys)
	if err != nil {
		return err
	}
	s.idColumn.Ints = s.ids
	s.sessionKeys.Extend(keys, s.idColumn)
	s.entries = s.totals.Table.Upsert(&s.sessionKeys, s.entries)
	s.totals.Apply(b, s.entries)
	return nil
}

// keyOf returns the key of one session's totals.
func (s *sessionAggregate) keyOf(owner state.Slot, id int64) *state.Keys {
	s.oneID.Ints = append(s.oneID.Ints[:0], id)
	s.key = state.AppendValue(append(s.key[:0], s.owners.Key(owner)...), s.oneID, 0)
	s.one.Reset()
	s.one.Add(s.key, s.owners.Group(owner))
	return &s.one
}

func (s *sessionAggregate) merge(owner state.Slot, into, from int64) {
	table := s.totals.Table
	// A session that began in this batch has no totals yet.
	if source := table.FindOne(s.keyOf(owner, from), 0); source != state.None {
		target, _ := table.UpsertOne(s.keyOf(owner, into), 0)
		s.totals.Merge([]state.Slot{target}, s.totals, []state.Slot{source})
		table.Delete(source)
	}
}

func (s *sessionAggregate) close(upTo int64) error {
	if err := s.closeEach(upTo, s.finish); err != nil {
		return err
	}
	return s.flush()
}

func (s *sessionAggregate) finish(owner, session state.Slot) error {
	entry := s.totals.Table.FindOne(s.keyOf(owner, s.id(session)), 0)
	if s.totals.IsEmpty(entry) {
		s.totals.Table.Delete(entry)
		return nil
	}
	start, end := s.bounds(session)
	s.output.bounds.add(&s.clock, start, end, 1)
	if s.finished = append(s.finished, entry); len(s.finished) < s.ctx.BatchRows {
		return nil
	}
	return s.flush()
}

func (s *sessionAggregate) flush() error {
	if len(s.finished) == 0 {
		return nil
	}
	err := s.output.emit(s.totals, s.finished)
	for _, entry := range s.finished {
		s.totals.Table.Delete(entry)
	}
	s.finished = s.finished[:0]
	return err
}
