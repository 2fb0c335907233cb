package window

import (
	"slices"

	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// sessionTable holds rows until their session has closed. A row's subkey is its time and then its
// number, which the word of its key counts; its own word is its kind.
type sessionTable struct {
	sessions
	rows   *state.Tree
	packed state.Packed
	out    *vector.Batch
	width  int
}

// NewSessionTable returns SESSION as a table function: the operator that emits each row followed by
// the window_start, window_end and window_time of its session.
func NewSessionTable(ctx *operator.Context, w Window, time TimeColumn, input []types.Type) operator.Keyed {
	s := &sessionTable{out: vector.NewBatch(slices.Concat(input, boundTypes(w))), width: len(input)}
	s.init(ctx, w, time, state.Layout{Words: 1})
	s.rows = s.owners.Tree("rows", state.Layout{Words: 1, Blobs: 1})
	return s.drive(s, 0)
}

func (s *sessionTable) Process(_ int, b *vector.Batch, keys *state.Keys) error {
	b, _, times, err := s.place(b, keys)
	if err != nil {
		return err
	}
	s.packed.Pack(b.Columns, b.Len)
	for i, owner := range s.slots {
		number := &s.owners.Words(owner)[0]
		*number++
		s.subkey = state.AppendOrderedInt(state.AppendOrderedInt(s.subkey[:0], times[i]), int64(*number))
		row, _ := s.rows.Upsert(owner, s.subkey)
		s.rows.Words(row)[0] = uint64(b.Kind(i))
		s.rows.SetBlob(row, 0, s.packed.Row(i))
	}
	return nil
}

func (s *sessionTable) close(upTo int64) error {
	if err := s.closeEach(upTo, s.emitRows); err != nil {
		return err
	}
	return s.flush()
}

func (s *sessionTable) emitRows(owner, session state.Slot) error {
	start, end := s.bounds(session)
	for row := s.rows.First(owner); row != state.None && state.OrderedInt(s.rows.Key(row)) < end; row = s.rows.First(owner) {
		state.UnpackRow(s.rows.Blob(row, 0), s.out.Columns[:s.width])
		bounds(s.out.Columns[s.width:]).add(&s.clock, start, end, 1)
		s.out.EndRow(vector.RowKind(s.rows.Words(row)[0]))
		if s.rows.Delete(row); s.out.Len < s.ctx.BatchRows {
			continue
		}
		if err := s.flush(); err != nil {
			return err
		}
	}
	return nil
}

func (s *sessionTable) flush() error {
	defer s.out.Reset()
	return s.ctx.Out.Emit(s.out)
}
