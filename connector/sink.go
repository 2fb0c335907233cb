package connector

import (
	"context"
	"io"

	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// Sink is a table that can be written.
//
// Output is published in two phases. At a checkpoint each Writer prepares what it has been given;
// the checkpoint stores what they return; then Writing.Commit publishes it. After a crash, Open is
// handed the same pending output again. A batch job has one checkpoint, at its end.
type Sink interface {
	// Accepts returns the most general changelog that the sink can apply. The rows of an Upsert
	// sink that share a primary key reach one Writer, in order.
	Accepts() Changes
	// ExactlyOnce is false if a restart may repeat rows.
	ExactlyOnce() bool
	// Open finishes the commit of load.Pending, discards whatever else earlier runs of the job
	// left unpublished, and starts writing. ctx lasts as long as the writing does.
	Open(ctx context.Context, load Load) (Writing, error)
}

// Overwriting is a Sink that takes INSERT OVERWRITE.
type Overwriting interface {
	// Overwrite returns a sink whose commit replaces what the table holds. partition has the
	// values that a PARTITION clause fixes.
	Overwrite(partition map[string]string) Sink
}

// Load says what a job writes to a sink.
type Load struct {
	// ID names this sink of this job, in letters, digits and dashes. It stays the same when the job
	// resumes, and differs when it starts afresh.
	ID string
	// Metadata are the metadata columns that follow the table's physical columns in each batch.
	Metadata []types.Field
	// Changes is what the batches may hold.
	Changes Changes
	// Batch is true if there is a single commit, which should be all or nothing.
	Batch bool
	// Writers is how many writers there will be.
	Writers int
	// Checkpoint is the checkpoint that the job resumes from, or 0. Later ones count up from it.
	Checkpoint int64
	// Pending is what the writers prepared for that checkpoint. It may be published already, in
	// whole or in part.
	Pending [][]byte
	// Dir is a folder of this sink's own that outlives a crash. It may not exist yet.
	Dir string
	// Stdout is the job's standard output. Each call of Write is atomic.
	Stdout io.Writer
	// Notify tells the user something that is not an error.
	Notify func(message string)
}

// Writing is an open sink.
type Writing interface {
	// NewWriter is called once for each index below Load.Writers.
	NewWriter(index int) (Writer, error)
	// Commit publishes what the writers prepared for a checkpoint, which is now durable. It runs
	// while they write on, and returns before they prepare the next one.
	Commit(ctx context.Context, checkpoint int64, pending [][]byte) error
	// Close discards output that has not been prepared, and keeps what has.
	Close() error
}

// Writer takes a share of the rows. Its methods are never called concurrently, but different
// writers run at once.
type Writer interface {
	// Write borrows b until it returns. It passes each row that the target cannot take to reject,
	// and stops if that returns an error.
	Write(ctx context.Context, b *vector.Batch, reject Reject) error
	// Prepare makes the rows written so far durable, and returns, in a versioned encoding, what
	// Commit needs to publish them, or nil. last is true if no row will follow in this run.
	// The job stands still meanwhile.
	Prepare(ctx context.Context, checkpoint int64, last bool) (pending []byte, err error)
}

// Timed is a Writer that acts on event time.
type Timed interface {
	// Advance gives the watermark, in microseconds, of the rows written so far. It is called at
	// least before each Prepare, and with math.MaxInt64 once the input has ended.
	Advance(watermark int64)
}
