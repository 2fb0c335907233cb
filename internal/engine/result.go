package engine

import (
	"context"
	"sync"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// Result describes the rows of a query, or of a statement such as SHOW.
type Result struct {
	// Columns have distinct names.
	Columns []types.Field
	// Updating is true if rows may be taken back.
	Updating bool
	// Endless is true if the rows may never end.
	Endless bool
	// Prose is true for a single value that is a text of several lines, such as a plan.
	Prose    bool
	Settings option.Values
}

// Printer takes the rows of one result. Its methods are never called concurrently.
type Printer interface {
	// Print borrows b until it returns.
	Print(b *vector.Batch) error
	// Close is called last. complete is false if the job failed.
	Close(complete bool) error
}

// resultSink hands a query's rows to a Printer, which is set before the job starts.
type resultSink struct {
	mu      sync.Mutex
	printer Printer
}

// node returns the plan that writes the rows of query to s.
func (s *resultSink) node(query plan.Node) plan.Node {
	table := &plan.Table{
		Table:     &connector.Table{Name: "result", Columns: plan.Fields(query)},
		Connector: &connector.Connector{Name: "result"},
	}
	for i, column := range table.Columns {
		table.Columns[i].Type = column.Type.Nullable()
	}
	return plan.New(&plan.Sink{Base: plan.At(query), Input: query, Table: table, Sink: s})
}

func (*resultSink) Accepts() connector.Changes { return connector.Retract }
func (*resultSink) ExactlyOnce() bool          { return false }

func (s *resultSink) Open(context.Context, connector.Load) (connector.Writing, error) { return s, nil }
func (s *resultSink) NewWriter(int) (connector.Writer, error)                         { return s, nil }

func (s *resultSink) Write(_ context.Context, b *vector.Batch, _ connector.Reject) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.printer.Print(b)
}

func (*resultSink) Prepare(context.Context, int64, bool) ([]byte, error) { return nil, nil }
func (*resultSink) Commit(context.Context, int64, [][]byte) error        { return nil }
func (*resultSink) Close() error                                         { return nil }
