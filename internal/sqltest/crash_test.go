package sqltest

import (
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/connectors/filesystem"
	"github.com/runnel-sql/runnel/internal/format/json"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// runWithCrash runs the query as a streaming INSERT, which crashes between taking a checkpoint halfway
// through its input and publishing it. It then resumes at another parallelism.
func runWithCrash(t *testing.T, c Case) {
	modeIsFixed := strings.Contains(c.Script, "execution.runtime-mode") && !strings.Contains(c.Script, "= 'streaming'")
	if c.Fails || modeIsFixed {
		return
	}
	statements, err := syntax.Parse("", c.Script)
	if err != nil {
		t.Fatal(err)
	}
	query, ok := statements[len(statements)-1].(*syntax.Query)
	if !ok {
		return
	}
	script := c.Script[:query.Pos.Offset] + "CREATE TABLE crash_result WITH ('connector' = 'crash') AS " + c.Script[query.Pos.Offset:]

	sink := new(crashSink)
	for attempt, workers := range [][]string{{"1", "3"}, {"3", "2"}}[c.Line%2] {
		ctx, crash := context.WithCancel(t.Context())
		sink.gate, sink.crash = &gate{closes: attempt == 0}, crash
		_, stderr, status := runScript(ctx, script, sink.extensions(), "execution.runtime-mode=streaming",
			"pipeline.name="+t.Name(), "execution.checkpointing.interval="+[]string{"2ms", "1h"}[attempt], "parallelism.default="+workers)
		crashed := ctx.Err() != nil
		crash()
		if status == 0 {
			break
		} else if !crashed {
			t.Fatalf("with a crash, in attempt %d: %s", attempt+1, stderr)
		}
	}
	if err := c.Check(string(sink.published)); err != nil {
		t.Errorf("with a crash: %v", err)
	}
}

// gate lets half of the rows of a job's sources through, if it closes at all.
type gate struct {
	closes       bool
	rows, passed atomic.Int64
}

func (g *gate) pass() bool { return g.passed.Add(1) <= (g.rows.Load()+1)/2 || !g.closes }

func (g *gate) closed() bool { return g.closes && g.passed.Load() > (g.rows.Load()+1)/2 }

// gatedSource serves another source a row at a time, so that a checkpoint can fall between any two.
type gatedSource struct {
	connector.Source
	gate *gate
}

func (s gatedSource) Metadata() []types.Field { return s.Source.(connector.WithMetadata).Metadata() }

func (s gatedSource) Open(ctx context.Context, scan connector.Scan) (connector.Reading, error) {
	reading, err := s.Source.Open(ctx, scan)
	if err != nil {
		return nil, err
	}
	defer reading.Close()
	splits, err := reading.Splits(ctx)
	if err != nil {
		return nil, err
	}
	for i, split := range splits {
		rows, err := readSplit(ctx, split, types.TypesOf(slices.Concat(scan.Columns, scan.Metadata)))
		if err != nil {
			return nil, err
		}
		s.gate.rows.Add(int64(rows.Len))
		splits[i].Open = func(_ context.Context, position []byte) (connector.SplitReader, error) {
			next, _ := strconv.Atoi(string(position))
			return &gatedReader{s.gate, rows, next}, nil
		}
	}
	return fixedSplits(splits), nil
}

func readSplit(ctx context.Context, split connector.Split, columns []types.Type) (*vector.Batch, error) {
	reader, err := split.Open(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	all := vector.NewBatch(columns)
	for {
		chunk, err := reader.Read(ctx)
		if errors.Is(err, io.EOF) {
			return all, nil
		}
		for more := true; more && err == nil; {
			some := vector.NewBatch(columns)
			more, err = chunk.Decode(some, func(*connector.BadRecord) error { return nil }) // the case is known to pass
			all.AppendRange(some, 0, some.Len)
		}
		if err != nil {
			return nil, err
		}
		chunk.Release()
	}
}

type fixedSplits []connector.Split

func (s fixedSplits) Splits(context.Context) ([]connector.Split, error) { return s, nil }
func (fixedSplits) Close() error                                        { return nil }

type gatedReader struct {
	gate *gate
	rows *vector.Batch
	next int
}

func (r *gatedReader) Read(context.Context) (connector.Chunk, error) {
	if r.next == r.rows.Len {
		return nil, io.EOF
	}
	if !r.gate.pass() {
		return nil, connector.ErrFetching
	}
	r.next++
	return oneRow{r.rows, r.next - 1}, nil
}

func (r *gatedReader) Position() []byte { return []byte(strconv.Itoa(r.next)) }
func (*gatedReader) Close() error       { return nil }

type oneRow struct {
	rows  *vector.Batch
	index int
}

func (r oneRow) Decode(out *vector.Batch, _ connector.Reject) (bool, error) {
	out.AppendRange(r.rows, r.index, r.index+1)
	return false, nil
}

func (oneRow) Size() int64 { return 0 }
func (oneRow) Release()    {}

// crashSink publishes a changelog to memory, exactly once, and crashes the job once the gate has closed.
type crashSink struct {
	gate    *gate
	crash   func()
	encoder connector.Encoder

	mu        sync.Mutex
	written   []byte
	doomed    bool
	published []byte
	committed int64
}

func (s *crashSink) extensions() connector.Registry {
	files := *filesystem.Connector
	files.Source = func(table *connector.Table) (connector.Source, error) {
		source, err := filesystem.Connector.Source(table)
		return gatedSource{source, s.gate}, err
	}
	crash := &connector.Connector{Name: "crash", Sink: func(table *connector.Table) (_ connector.Sink, err error) {
		s.encoder, err = json.Format.NewEncoder(connector.FormatConfig{
			Columns: table.Columns, Zone: table.Zone,
			Options: option.Values{"encode.decimal-as-plain-number": "true", "map-null-key.mode": "LITERAL"},
		})
		return s, err
	}}
	return connector.Registry{Connectors: []*connector.Connector{&files, crash}}
}

func (*crashSink) Accepts() connector.Changes                { return connector.Retract }
func (*crashSink) ExactlyOnce() bool                         { return true }
func (*crashSink) Close() error                              { return nil }
func (s *crashSink) NewWriter(int) (connector.Writer, error) { return s, nil }

func (s *crashSink) Open(ctx context.Context, load connector.Load) (connector.Writing, error) {
	s.written, s.doomed = nil, false
	return s, s.Commit(ctx, load.Checkpoint, load.Pending)
}

func (s *crashSink) Write(_ context.Context, b *vector.Batch, _ connector.Reject) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range b.Len {
		object, err := s.encoder.Encode(nil, b, i)
		if err != nil {
			return err
		}
		s.written = append(s.written, `{"$op":"`+b.Kind(i).String()+`",`+string(object[1:])+"\n"...)
	}
	return nil
}

func (s *crashSink) Prepare(context.Context, int64, bool) (pending []byte, _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	pending, s.written, s.doomed = s.written, nil, s.gate.closed()
	if pending == nil {
		pending = []byte("\n") // so that there is always something to commit
	}
	return pending, nil
}

func (s *crashSink) Commit(ctx context.Context, checkpoint int64, pending [][]byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.doomed {
		s.crash()
		return context.Canceled
	}
	if checkpoint > s.committed {
		s.published, s.committed = append(s.published, slices.Concat(pending...)...), checkpoint
	}
	return ctx.Err()
}
