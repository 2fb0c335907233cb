package job

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/runtime"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// world is an input of numbers in two splits, a transactional output, and a job between them that
// numbers the rows of each key. A negative input is a bad record.
type world struct {
	t    *testing.T
	home Home
	rows [2][]int64
	// onRead is called before each read, with the number of reads so far.
	onRead    func(reads int) error
	signature string
	// onOpen, if set, is called as the input is opened.
	onOpen   func(ctx context.Context) error
	settings option.Values

	mu        sync.Mutex
	reads     int
	notices   []string
	published map[string][]string
}

func newWorld(t *testing.T, rows int) *world {
	w := &world{
		t: t, home: Home(t.TempDir()), published: map[string][]string{},
		settings: option.Values{"pipeline.name": "test", "execution.checkpointing.interval": "1 h"},
	}
	for i := range rows {
		w.rows[i%2] = append(w.rows[i%2], int64(i%7))
	}
	return w
}

func (w *world) run(ctx context.Context, options Options) error {
	options.Home = w.home
	options.Notify = func(message string) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.notices = append(w.notices, message)
	}
	script := NewScript(options)
	err := script.Run(ctx, &Job{Graph: w.graph(), Settings: w.settings, Insert: 1})
	return errors.Join(err, script.Close(err == nil))
}

// runUntil stops the job cleanly after some reads.
func (w *world) runUntil(ctx context.Context, reads int, options Options) error {
	stop := make(chan struct{})
	w.reads, options.Stop = 0, stop
	w.onRead = func(n int) error {
		if n == reads {
			close(stop)
		}
		if n >= reads {
			return connector.ErrCaughtUp
		}
		return nil
	}
	defer func() { w.onRead = nil }()
	return w.run(ctx, options)
}

func (w *world) output() map[string]int {
	rows := map[string]int{}
	for _, transaction := range w.published {
		for _, row := range transaction {
			rows[row]++
		}
	}
	return rows
}

func (w *world) wantEveryRowOnce(context string) {
	w.t.Helper()
	want, seen := map[string]int{}, map[int64]int{}
	for _, key := range append(w.rows[0], w.rows[1]...) {
		if seen[key]++; key >= 0 {
			want[fmt.Sprint(key, "#", seen[key])] = 1
		}
	}
	if got := w.output(); !maps.Equal(got, want) {
		w.t.Fatalf("%s: got %v, want %v", context, got, want)
	}
}

func (w *world) wantNotice(part string) {
	w.t.Helper()
	if !strings.Contains(strings.Join(w.notices, "\n"), part) {
		w.t.Errorf("no notice has %q: %q", part, w.notices)
	}
}

func (w *world) graph() *runtime.Graph {
	number := types.Field{Name: "n", Type: types.Of(types.BigInt)}
	source := &runtime.Node{ID: "in", Name: "in", Columns: []types.Field{number}, Source: &runtime.Source{Source: numbers{w}}}
	count := &runtime.Node{
		ID: "count", Name: "count", Signature: w.signature, Columns: []types.Field{number, number},
		Inputs: []runtime.Input{{From: source, Keys: []int{0}}},
		Keyed: func(ctx *operator.Context) (operator.Keyed, error) {
			return &counter{ctx, ctx.State.Table("counts", state.Layout{Words: 1})}, nil
		},
	}
	sink := &runtime.Node{ID: "out", Name: "out", Inputs: []runtime.Input{{From: count}}, Sink: &runtime.Sink{Sink: ledger{w}}}
	return &runtime.Graph{Nodes: []*runtime.Node{source, count, sink}}
}

type counter struct {
	ctx    *operator.Context
	counts *state.Table
}

func (c *counter) Process(_ int, b *vector.Batch, keys *state.Keys) error {
	counts := vector.New(types.Of(types.BigInt))
	for _, slot := range c.counts.Upsert(keys, nil) {
		c.counts.Words(slot)[0]++
		counts.Ints = append(counts.Ints, int64(c.counts.Words(slot)[0]))
	}
	return c.ctx.Out.Emit(&vector.Batch{Columns: []*vector.Vector{b.Columns[0], counts}, Len: b.Len})
}

type numbers struct{ *world }

func (numbers) Bounded() bool              { return true }
func (numbers) Changes() connector.Changes { return connector.InsertOnly }
func (numbers) Close() error               { return nil }

func (n numbers) Open(ctx context.Context, _ connector.Scan) (connector.Reading, error) {
	if n.onOpen != nil {
		return n, n.onOpen(ctx)
	}
	return n, nil
}

func (n numbers) Splits(context.Context) (splits []connector.Split, _ error) {
	for i, rows := range n.rows {
		splits = append(splits, connector.Split{ID: fmt.Sprint(i), Open: func(_ context.Context, position []byte) (connector.SplitReader, error) {
			at, _ := strconv.Atoi(string(position))
			return &numberReader{n.world, rows, at}, nil
		}})
	}
	return splits, nil
}

type numberReader struct {
	w    *world
	rows []int64
	at   int
}

func (r *numberReader) Position() []byte { return fmt.Append(nil, r.at) }
func (r *numberReader) Close() error     { return nil }

func (r *numberReader) Read(context.Context) (connector.Chunk, error) {
	r.w.mu.Lock()
	r.w.reads++
	reads := r.w.reads
	r.w.mu.Unlock()
	if r.w.onRead != nil {
		if err := r.w.onRead(reads); err != nil {
			return nil, err
		}
	}
	if r.at == len(r.rows) {
		return nil, io.EOF
	}
	r.at++
	return numberChunk(r.rows[r.at-1]), nil
}

type numberChunk int64

func (numberChunk) Size() int64 { return 1 }
func (numberChunk) Release()    {}

func (c numberChunk) Decode(out *vector.Batch, reject connector.Reject) (bool, error) {
	if c < 0 {
		return false, reject(&connector.BadRecord{Place: "in", Cause: errors.New("negative"), Raw: fmt.Append(nil, int64(c))})
	}
	out.Columns[0].Ints = append(out.Columns[0].Ints, int64(c))
	out.EndRow(vector.Insert)
	return false, nil
}

// ledger publishes under the name of a transaction, so that a second commit changes nothing.
type ledger struct{ *world }

type transaction struct {
	Name string
	Rows []string
}

func (ledger) Accepts() connector.Changes { return connector.InsertOnly }
func (ledger) ExactlyOnce() bool          { return true }

func (l ledger) Open(ctx context.Context, load connector.Load) (connector.Writing, error) {
	writing := ledgerWriting{l.world, load.ID}
	return writing, writing.Commit(ctx, load.Checkpoint, load.Pending)
}

type ledgerWriting struct {
	w  *world
	id string
}

func (ledgerWriting) Close() error { return nil }

func (l ledgerWriting) NewWriter(index int) (connector.Writer, error) {
	return &ledgerWriter{name: fmt.Sprint(l.id, "/", index, "/")}, nil
}

func (l ledgerWriting) Commit(_ context.Context, _ int64, pending [][]byte) error {
	l.w.mu.Lock()
	defer l.w.mu.Unlock()
	for _, each := range pending {
		var t transaction
		if err := json.Unmarshal(each, &t); err != nil {
			return err
		}
		l.w.published[t.Name] = t.Rows
	}
	return nil
}

type ledgerWriter struct {
	name string
	rows []string
}

func (l *ledgerWriter) Write(_ context.Context, b *vector.Batch, _ connector.Reject) error {
	for i := range b.Len {
		l.rows = append(l.rows, fmt.Sprint(b.Columns[0].Ints[i], "#", b.Columns[1].Ints[i]))
	}
	return nil
}

func (l *ledgerWriter) Prepare(_ context.Context, checkpoint int64, _ bool) ([]byte, error) {
	rows := l.rows
	if l.rows = nil; rows == nil {
		return nil, nil
	}
	return json.Marshal(transaction{fmt.Sprint(l.name, checkpoint), rows})
}

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if await(ctx, happened) != nil {
		t.Fatalf("never saw %s", what)
	}
}
