package connector

import (
	"context"
	"errors"
	"time"

	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// Source is a table that can be read. It divides into splits, which yield chunks, which decode to rows.
type Source interface {
	// Bounded reports whether the input has an end.
	Bounded() bool
	Changes() Changes
	// Open starts one reading of the table. ctx lasts as long as the reading does.
	Open(ctx context.Context, scan Scan) (Reading, error)
}

// Scan says what a query needs of a source.
type Scan struct {
	// Columns are some of the table's physical columns, in the table's order. A ROW in them, at any
	// depth, may lack fields that the query does not use: match fields by name.
	Columns []types.Field
	// Metadata are the metadata columns that follow Columns in each batch.
	Metadata []types.Field
	// Bounds hold for every row that the query keeps. A source may skip other rows; it need not.
	Bounds []Bound
	// Workers is how many chunks may be decoded at once.
	Workers int
	// Resumable is false when the positions will never be stored, so they need not be worked out.
	Resumable bool
	// Resumed is true when the job goes on from a checkpoint.
	Resumed bool
	// Dir is a folder of this source's own that outlives a crash, or "" if the scan is not
	// resumable. It may not exist yet.
	Dir string
	// Wake tells the runtime that a split that had nothing to read may have something now.
	Wake func()
	// Notify tells the user something that is not an error.
	Notify func(message string)
}

// Bound is a comparison of a top-level column with a constant.
type Bound struct {
	Column string
	// Operator is one of = <> < <= > >=.
	Operator string
	// Value has one row, of the column's type, and is not NULL.
	Value *vector.Vector
}

// Reading is an open source.
type Reading interface {
	// Splits lists the splits. Those with an ID that it has listed before are ignored.
	Splits(ctx context.Context) ([]Split, error)
	// Close is called last, after every SplitReader is closed.
	Close() error
}

// Discovering is a Reading whose splits grow in number.
type Discovering interface {
	// DiscoveryInterval is the time between calls of Splits. Zero means a single call.
	DiscoveryInterval() time.Duration
}

// Acknowledging is a Reading that tells the outside system how far the job has come.
type Acknowledging interface {
	// Acknowledge receives, by split ID, the positions in a checkpoint that has become durable.
	// It may run while splits are being read. An error is reported, and the job goes on.
	Acknowledge(ctx context.Context, positions map[string][]byte) error
}

// Split is a part of a source whose rows have an order: a file, a partition, a range.
type Split struct {
	// ID is the same in every run, and means something to the user.
	ID string
	// Size is the number of bytes or rows to read, in the unit of Chunk.Size, or 0 if unknown.
	Size int64
	// Endless is true if the split may never end, so it cannot wait for others to finish.
	Endless bool
	// Open starts reading at a position that a SplitReader gave, or at the start if that is nil.
	// After a crash it is called for splits that had ended, too, so that it can refuse changed input.
	Open func(ctx context.Context, position []byte) (SplitReader, error)
}

// SplitReader cuts a split into chunks. Its methods are never called concurrently.
type SplitReader interface {
	// Read returns the next chunk, or a bare io.EOF at the end. No split, endless or not, waits for
	// data: it returns ErrCaughtUp or ErrFetching, and calls Scan.Wake when there is more.
	Read(ctx context.Context) (Chunk, error)
	// Position returns where the next chunk starts, in a versioned encoding.
	Position() []byte
	// Close may be called while chunks are still being decoded only if the job has failed.
	Close() error
}

// What SplitReader.Read returns when it has no chunk yet.
var (
	// ErrCaughtUp means that every record has been read. Only such a split can become idle.
	ErrCaughtUp = errors.New("no more records for now")
	// ErrFetching means that there are, or may be, unread records on their way.
	ErrFetching = errors.New("records are on their way")
)

// Chunk is some whole records. Chunks decode in parallel, so this is where the work belongs.
type Chunk interface {
	// Decode appends rows to out, which is empty, and reports whether to call it again for more.
	// It passes each bad record to reject, and stops if that returns an error.
	Decode(out *vector.Batch, reject Reject) (more bool, err error)
	// Size is how much of Split.Size the chunk covers.
	Size() int64
	// Release is called last. The chunk's memory can be used again.
	Release()
}
