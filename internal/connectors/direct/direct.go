// Package direct has the parts of a sink that publishes rows as it gets them, with nothing to commit.
package direct

import (
	"context"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/vector"
)

// Writing is a connector.Writing that holds nothing open. The function is its NewWriter.
type Writing func(index int) (connector.Writer, error)

// NewWriter implements connector.Writing.
func (w Writing) NewWriter(index int) (connector.Writer, error) { return w(index) }

// Commit implements connector.Writing.
func (Writing) Commit(context.Context, int64, [][]byte) error { return nil }

// Close implements connector.Writing.
func (Writing) Close() error { return nil }

// Writer is a connector.Writer whose rows are delivered when the function, its Write, returns.
type Writer func(ctx context.Context, b *vector.Batch, reject connector.Reject) error

// Write implements connector.Writer.
func (w Writer) Write(ctx context.Context, b *vector.Batch, reject connector.Reject) error {
	return w(ctx, b, reject)
}

// Prepare implements connector.Writer.
func (Writer) Prepare(context.Context, int64, bool) ([]byte, error) { return nil, nil }
