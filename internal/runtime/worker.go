package runtime

import (
	"errors"
	"fmt"
	"io"
	goruntime "runtime"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// worker takes chunks from a source and carries their rows as far as they go.
type worker struct {
	lane
	source  *source
	out     fanOut
	reject  connector.Reject
	decoded *vector.Batch
	view    vector.Batch

	// split and number identify the chunk in hand.
	split  *split
	number int64
	// watermarks are what the chunk's rows so far allow; unpublished is true if they have risen.
	watermarks  []int64
	unpublished bool
}

func (s *source) makeWorkers() (err error) {
	for range s.e.Parallelism {
		w := &worker{
			source: s, reject: s.e.rejectFor(s.node), decoded: vector.NewBatch(types.TypesOf(s.node.Columns)),
			watermarks: make([]int64, len(s.eventTimes)),
		}
		w.worker = w
		if w.out, err = s.e.outputOf(s.node, &w.lane, &s.clock); err != nil {
			return err
		}
		s.workers = append(s.workers, w)
	}
	return nil
}

func (w *worker) run() error {
	for {
		sp, wakes := w.source.claim()
		if sp == nil {
			return nil
		}
		if err := w.source.e.moving(func() error { return w.serve(sp, wakes) }); err != nil {
			return err
		}
	}
}

// serve reads one chunk of a claimed split, and delivers it.
func (w *worker) serve(sp *split, wakes int64) error {
	s := w.source
	chunk, err := w.read(sp)
	w.split, w.route = sp, sp.route
	if w.number = s.noteRead(sp, wakes, err); isEnd(err) || isEmptyRead(err) {
		return s.settle(sp, noChunk)
	}
	// A failure is made known before the turn passes on, so that no later row follows it.
	err = s.e.guard(func() error {
		if err == nil {
			defer chunk.Release()
			err = w.deliver(chunk)
		}
		if err != nil {
			_ = w.awaitTurn() // A fault in an earlier chunk is the one to report.
		}
		return err
	})
	return errors.Join(err, s.settle(sp, w.number))
}

// isEnd does not unwrap: a connection that breaks off gives a wrapped io.EOF, and is no end of input.
func isEnd(err error) bool { return err == io.EOF } //nolint:errorlint

func isEmptyRead(err error) bool {
	return errors.Is(err, connector.ErrCaughtUp) || errors.Is(err, connector.ErrFetching)
}

func (w *worker) read(sp *split) (connector.Chunk, error) {
	ctx := w.source.e.ctx
	if sp.reader == nil {
		reader, err := sp.Open(ctx, sp.position)
		if isEnd(err) {
			err = fmt.Errorf("open %s: %w", sp.ID, err)
		}
		if err != nil {
			return nil, err
		}
		sp.reader = reader
	}
	return sp.reader.Read(ctx)
}

// noChunk is the number of a read that gave none.
const noChunk = -1

// noteRead ends a claim, and returns the number of the chunk, or of the failure, that it gave.
func (s *source) noteRead(sp *split, wakes int64, err error) int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.ready.Broadcast()
	sp.claimed = false
	s.noteIdleness(sp, errors.Is(err, connector.ErrCaughtUp))
	switch {
	case isEnd(err):
		sp.drained = true
	case isEmptyRead(err):
		sp.emptyAt = wakes + 1
	default:
		sp.drained = err != nil
		sp.cut++
		return sp.cut - 1
	}
	return noChunk
}

// settle completes a chunk, if there was one, and lets the watermark follow what became of the split.
func (s *source) settle(sp *split, number int64) error {
	s.mu.Lock()
	if number != noChunk {
		sp.complete(number)
	}
	var err error
	if s.e.ctx.Err() == nil {
		err = s.retire(sp)
	}
	s.ready.Broadcast()
	s.mu.Unlock()
	if err != nil || s.e.ctx.Err() != nil {
		return err
	}
	return s.publishWatermarks()
}

func (w *worker) deliver(chunk connector.Chunk) (err error) {
	for i := range w.watermarks {
		w.watermarks[i] = operator.StartOfTime
	}
	for more := true; more; {
		w.decoded.Reset()
		if more, err = chunk.Decode(w.decoded, w.reject); err != nil {
			return err
		}
		w.source.rows.Add(int64(w.decoded.Len))
		if err := w.emit(w.decoded); err != nil {
			return err
		}
	}
	w.source.sizeRead.Add(chunk.Size())
	return w.publishWatermarks()
}

func (w *worker) emit(b *vector.Batch) error {
	// Pieces of equal size leave no small one at the end.
	pieces := (b.Len + w.source.e.BatchRows - 1) / w.source.e.BatchRows
	for piece, end := 0, 0; piece < pieces; piece++ {
		start := end
		end = operator.BatchEnd(b.Kinds, max(start, b.Len*(piece+1)/pieces))
		if piece > 0 && w.hasTurn() {
			if err := w.publishWatermarks(); err != nil {
				return err
			}
		}
		w.view.View(b, start, end)
		if err := w.out.Emit(&w.view); err != nil {
			return err
		}
	}
	return w.source.e.ctx.Err()
}

func (w *worker) hasTurn() bool { return w.split.turn.Load() == w.number }

// awaitTurn waits until the earlier chunks of the split are complete, which they become even if they fail.
func (w *worker) awaitTurn() error {
	for tries := 0; !w.hasTurn() && tries < patience; tries++ {
		goruntime.Gosched()
	}
	if s := w.source; !w.hasTurn() {
		s.mu.Lock()
		for !w.hasTurn() {
			s.ready.Wait()
		}
		s.mu.Unlock()
	}
	return w.source.e.ctx.Err()
}

// publishWatermarks moves the split's watermarks past the rows that the worker has delivered.
func (w *worker) publishWatermarks() error {
	if !w.unpublished {
		return nil
	}
	if err := w.awaitTurn(); err != nil {
		return err
	}
	w.unpublished = false
	w.source.mu.Lock()
	for i, watermark := range w.watermarks {
		w.split.watermarks[i] = max(w.split.watermarks[i], watermark)
	}
	w.source.mu.Unlock()
	return w.source.publishWatermarks()
}
