// Package runtime runs a graph of sources, operators and sinks on a pool of workers.
// docs/architecture.md describes its threads, watermarks and barriers.
package runtime

import (
	"time"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// Graph is a job, ready to run any number of times.
type Graph struct {
	// Nodes has each node after its inputs.
	Nodes []*Node
	// Batch is true if every source is bounded and only final rows come out.
	Batch bool
}

// Node is a step of a job. At most one of Source, Watermark, Stateless, Keyed and Sink is set;
// with none it is the union of its inputs.
type Node struct {
	// ID names the node's state and positions in checkpoints, and stays the same when unrelated parts
	// of the query change.
	ID string
	// Name says what the node is, for people.
	Name string
	// Signature is everything that the meaning of the node's stored state depends on. It has no secrets.
	Signature string
	Inputs    []Input
	// Columns and Changes describe the output.
	Columns []types.Field
	Changes connector.Changes
	// Ordered is true if the result depends on the order in which the rows of a split arrive.
	Ordered bool

	Source    *Source
	Watermark *Watermark
	Stateless func(ctx *operator.Context) (operator.Stateless, error)
	Keyed     func(ctx *operator.Context) (operator.Keyed, error)
	Sink      *Sink
}

// Input is an edge of the graph.
type Input struct {
	From *Node
	// Keys are the columns that choose the partition of a Keyed node or the writer of a Sink.
	// They have the same types on every input of a node.
	Keys []int
}

// Source is a node that reads a table.
type Source struct {
	Source connector.Source
	// Scan has its Columns, Metadata and Bounds set.
	Scan connector.Scan
}

// Watermark is a node that passes rows on and derives event time from them. Only stateless nodes
// may stand between it and its source.
type Watermark struct {
	// TimeColumn is the event time.
	TimeColumn int
	// New returns a function that gives the watermark that each row of a batch allows, or NULL.
	New func() (func(b *vector.Batch) (*vector.Vector, error), error)
	// OnEvent makes each row's watermark hold for the very next row.
	OnEvent bool
	// IdleTimeout, if not zero, is how long a split that is caught up may hold the watermark back.
	IdleTimeout time.Duration
	// Splits in one AlignmentGroup stay within MaxDrift of the slowest.
	AlignmentGroup string
	MaxDrift       time.Duration
}

// Sink is a node that writes a table.
type Sink struct {
	Sink     connector.Sink
	Metadata []types.Field
	// Writers, if not zero, limits the number of writers.
	Writers int
}
