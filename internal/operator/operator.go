// Package operator is the interface between the runtime and the steps of a job.
//
// An instance of an operator is called by one goroutine at a time. An error from any call fails
// the job and discards the instance. Batches, in both directions, are borrowed until the call returns.
package operator

import (
	"errors"
	"math"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// Watermarks are microseconds, like the timestamps that they are compared with. A watermark says
// that no more rows at or before it are expected, so a window [start, end) closes at end-Millisecond.
const (
	StartOfTime int64 = math.MinInt64
	EndOfTime   int64 = math.MaxInt64
	Millisecond int64 = 1000
)

// Emitter takes an operator's output.
type Emitter interface {
	// Emit does nothing for an empty batch.
	Emit(b *vector.Batch) error
}

// Context is what an instance is made with.
type Context struct {
	// Out takes the instance's rows, during any call.
	Out Emitter
	// BatchRows is the most rows that an emitted batch should have, but see MayEndBatch.
	BatchRows int
	// Reject decides what becomes of a row that cannot be evaluated.
	Reject connector.Reject
	// Late counts and keeps rows of b that are dropped because their windows have closed.
	Late func(b *vector.Batch, rows []int32) error
	// CurrentWatermark, for a Stateless operator, returns the watermark of its input.
	CurrentWatermark func() int64

	// State, for a Keyed operator, is where it declares, as it is made, all that it remembers between
	// calls. Restored entries arrive after that.
	State *state.Store
	// Watermark is where the input stood at the checkpoint that the job resumes from, or StartOfTime.
	// Advance has been called with it before.
	Watermark int64
}

// Stateless is an operator that remembers nothing, so each worker has an instance.
type Stateless interface {
	Process(b *vector.Batch) error
}

// Keyed is an operator with an instance for each partition of its keys. With no key columns it has
// a single instance.
type Keyed interface {
	// Process takes rows of the numbered input, and their packed key columns.
	Process(input int, b *vector.Batch, keys *state.Keys) error
}

// Timed is a Keyed operator that follows event time. Others pass the watermark on as it is.
type Timed interface {
	// Advance is called when the least watermark of the inputs has risen: after nearly every batch,
	// so it must be cheap when nothing is due, and last with EndOfTime. It returns the watermark of
	// the output, which is held back by one that may yet emit earlier rows.
	Advance(watermark int64) (int64, error)
}

// Clocked is a Keyed operator that follows processing time.
type Clocked interface {
	// Tick is called some tens of times a second with the time, in microseconds.
	Tick(now int64) error
}

// Finisher is a Keyed operator that acts on the end of an input.
type Finisher interface {
	// Finish says that the numbered input has ended; last is true if all have. Then Advance has been
	// called with EndOfTime, and the state is discarded afterwards. A resumed job repeats the calls
	// that were not last, before any row.
	Finish(input int, last bool) error
}

// MayEndBatch reports whether a batch may end with a row of this kind. The two halves of an update
// stay together, or an upsert sink would show the key as deleted in between.
func MayEndBatch(kind vector.RowKind) bool { return kind != vector.UpdateBefore }

// BatchEnd returns where a batch of rows with these kinds ends, if it should end at about end.
func BatchEnd(kinds []vector.RowKind, end int) int {
	for end < len(kinds) && !MayEndBatch(kinds[end-1]) {
		end++
	}
	return end
}

// ErrSatisfied, from Process of an operator with a single instance, says that no further input can
// change its output. Sources that feed nothing else stop.
var ErrSatisfied = errors.New("the operator needs no more input")
