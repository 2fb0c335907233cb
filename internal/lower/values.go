package lower

import (
	"context"
	"io"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/runtime"
	"github.com/runnel-sql/runnel/vector"
)

func (l *lowering) values(n *plan.Values) (*runtime.Node, error) {
	if l.scans[n] == nil {
		source := &runtime.Source{Source: valuesSource{l.env, n.Rows}, Scan: connector.Scan{Columns: n.Fields}}
		l.scans[n] = l.addStep("values", &runtime.Node{Name: "VALUES", Columns: n.Fields, Signature: plan.Describe(n), Source: source})
	}
	return l.scans[n], nil
}

// valuesSource is a source, its reading, and the one chunk of its one split.
type valuesSource struct {
	env  expr.Env
	rows [][]expr.Expr
}

func (valuesSource) Bounded() bool              { return true }
func (valuesSource) Changes() connector.Changes { return connector.InsertOnly }
func (valuesSource) Close() error               { return nil }
func (valuesSource) Release()                   {}
func (v valuesSource) Size() int64              { return int64(len(v.rows)) }

func (v valuesSource) Open(context.Context, connector.Scan) (connector.Reading, error) { return v, nil }

func (v valuesSource) Splits(context.Context) ([]connector.Split, error) {
	open := func(_ context.Context, position []byte) (connector.SplitReader, error) {
		return &valuesReader{source: v, read: position != nil}, nil
	}
	return []connector.Split{{ID: "VALUES", Size: v.Size(), Open: open}}, nil
}

func (v valuesSource) Decode(out *vector.Batch, _ connector.Reject) (bool, error) {
	for _, row := range v.rows {
		program, err := expr.Compile(v.env, row)
		if err != nil {
			return false, err
		}
		values, err := program.Eval(&vector.Batch{Len: 1})
		if err != nil {
			return false, err
		}
		out.AppendRange(&vector.Batch{Columns: values, Len: 1}, 0, 1)
	}
	return false, nil
}

type valuesReader struct {
	source valuesSource
	read   bool
}

func (r *valuesReader) Read(context.Context) (connector.Chunk, error) {
	if r.read {
		return nil, io.EOF
	}
	r.read = true
	return r.source, nil
}

// Position is the version of its own encoding once the rows have been read.
func (r *valuesReader) Position() []byte {
	if r.read {
		return []byte{1}
	}
	return nil
}

func (*valuesReader) Close() error { return nil }
