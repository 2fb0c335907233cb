package runtime

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

var timeColumn = []types.Field{{Name: "ts", Type: types.Sized(types.TimestampLTZ, 3)}}

// partitions is a source with a list of chunks for each split. A negative time is a bad record.
type partitions struct {
	chunks  [][][]int64
	endless bool
}

func (p partitions) Bounded() bool                                                   { return !p.endless }
func (partitions) Changes() connector.Changes                                        { return connector.InsertOnly }
func (partitions) Close() error                                                      { return nil }
func (p partitions) Open(context.Context, connector.Scan) (connector.Reading, error) { return p, nil }

func (p partitions) Splits(context.Context) (splits []connector.Split, _ error) {
	for i, chunks := range p.chunks {
		open := func(context.Context, []byte) (connector.SplitReader, error) {
			return &partitionReader{chunks, p.endless}, nil
		}
		splits = append(splits, connector.Split{ID: fmt.Sprint("p", i), Endless: p.endless, Open: open})
	}
	return splits, nil
}

type partitionReader struct {
	chunks  [][]int64
	endless bool
}

func (*partitionReader) Position() []byte { return nil }
func (*partitionReader) Close() error     { return nil }

func (r *partitionReader) Read(context.Context) (connector.Chunk, error) {
	switch {
	case len(r.chunks) > 0 && r.chunks[0] == nil:
		return nil, fmt.Errorf("connection lost: %w", io.EOF)
	case len(r.chunks) > 0:
		defer func() { r.chunks = r.chunks[1:] }()
		return timeChunk(r.chunks[0]), nil
	case r.endless:
		return nil, connector.ErrCaughtUp
	}
	return nil, io.EOF
}

type timeChunk []int64

// deletion stands for a deleted key, which has no time.
const deletion = -1000

func (timeChunk) Size() int64 { return 0 }
func (timeChunk) Release()    {}

func (c timeChunk) Decode(out *vector.Batch, _ connector.Reject) (bool, error) {
	if c[0]%3 == 0 {
		time.Sleep(50 * time.Microsecond) // lets later chunks overtake
	}
	if c[0] == deletion {
		out.Columns[0].AppendNull()
		out.EndRow(vector.Delete)
		return false, nil
	}
	if c[0] < 0 {
		return false, fmt.Errorf("bad %d", c[0])
	}
	out.Columns[0].Ints, out.Len = append(out.Columns[0].Ints, c...), len(c)
	return false, nil
}

// probe records what a keyed operator is given.
type probe struct {
	onRow     func(time int64) error
	watermark atomic.Int64
	mu        sync.Mutex
	rows      []int64
	late      []int64
	notices   []string

	// unordered, changes and from adjust the job that open builds.
	unordered bool
	changes   connector.Changes
	from      *Snapshot
}

type probeInstance struct {
	*probe
	own int64
}

func (p *probeInstance) Process(_ int, b *vector.Batch, _ *state.Keys) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, time := range b.Columns[0].Ints {
		if p.rows = append(p.rows, time); time <= p.own {
			p.late = append(p.late, time)
		}
		if p.onRow != nil {
			if err := p.onRow(time); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *probeInstance) Advance(watermark int64) (int64, error) {
	p.own = watermark
	p.watermark.Store(watermark)
	return watermark, nil
}

func (p *probe) seen() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.rows)
}

// open builds sources → watermarks one before each row → probe.
func (p *probe) open(t *testing.T, watermark Watermark, keys []int, sources ...partitions) *Execution {
	watermark.New = func() (func(*vector.Batch) (*vector.Vector, error), error) {
		return func(b *vector.Batch) (*vector.Vector, error) {
			marks := vector.New(timeColumn[0].Type)
			for _, time := range b.Columns[0].Ints {
				marks.Ints = append(marks.Ints, time-1)
			}
			return marks, nil
		}, nil
	}
	graph, keyed := new(Graph), &Node{ID: "probe", Ordered: !p.unordered}
	keyed.Keyed = func(ctx *operator.Context) (operator.Keyed, error) { return &probeInstance{p, ctx.Watermark}, nil }
	for _, each := range sources {
		source := &Node{ID: "source", Changes: p.changes, Columns: timeColumn, Source: &Source{Source: each}}
		timed := &Node{ID: "timed", Changes: p.changes, Columns: timeColumn, Inputs: []Input{{From: source}}, Watermark: &watermark}
		graph.Nodes, keyed.Inputs = append(graph.Nodes, source, timed), append(keyed.Inputs, Input{timed, keys})
	}
	graph.Nodes = append(graph.Nodes, keyed)
	notify := func(message string) { p.notices = append(p.notices, message) }
	e, err := New(t.Context(), graph, Options{Parallelism: 4, BatchRows: 8, Zone: time.UTC, Notify: notify, From: p.from})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = e.Close() })
	if err := e.Open(); err != nil {
		t.Fatal(err)
	}
	return e
}

// runUntil stops an endless job once something has happened.
func runUntil(t *testing.T, e *Execution, happened func() bool) {
	t.Helper()
	go func() {
		for start := time.Now(); !happened(); time.Sleep(time.Millisecond) {
			if time.Since(start) > time.Minute {
				e.Fail(errors.New("it never happened"))
				return
			}
		}
		e.Stop()
	}()
	if err := e.Run(); err != nil {
		t.Fatal(err)
	}
}

func rising(from, n int64) (chunks [][]int64) {
	for i := range n {
		chunks = append(chunks, []int64{from + 2*i, from + 2*i + 1})
	}
	return chunks
}

func TestChunksOfASplitArriveInOrder(t *testing.T) {
	var p probe
	if err := p.open(t, Watermark{}, nil, partitions{chunks: [][][]int64{rising(0, 300)}}).Run(); err != nil {
		t.Fatal(err)
	}
	if len(p.rows) != 600 || !slices.IsSorted(p.rows) || p.watermark.Load() != operator.EndOfTime {
		t.Errorf("got %v, and the watermark %d", p.rows, p.watermark.Load())
	}
}

func TestTheFirstBadRecordIsReportedAndNoRowFollowsIt(t *testing.T) {
	var p probe
	chunks := slices.Concat(rising(0, 5), [][]int64{{-3}, {-1}}, rising(10, 5))
	if err := p.open(t, Watermark{}, nil, partitions{chunks: [][][]int64{chunks}}).Run(); fmt.Sprint(err) != "bad -3" || len(p.rows) != 10 {
		t.Errorf("got %v after %v", err, p.rows)
	}
}

func TestAFailureCausedByEOFIsNotTheEndOfTheSplit(t *testing.T) {
	if err := new(probe).open(t, Watermark{}, nil, partitions{chunks: [][][]int64{{{1}, nil}}}).Run(); !errors.Is(err, io.EOF) {
		t.Errorf("got %v", err)
	}
}

func TestNoSplitOrSourceMakesAnotherLate(t *testing.T) {
	var p probe
	var many partitions
	for i := range int64(maxActiveSplits + 20) {
		many.chunks = append(many.chunks, rising(5000-10*i, 3))
	}
	e := p.open(t, Watermark{}, []int{0}, many, partitions{chunks: [][][]int64{rising(9000, 50), rising(0, 200)}})
	if err := e.Run(); err != nil || len(p.late) > 0 || len(p.rows) != 6*len(many.chunks)+500 {
		t.Errorf("%d rows, of which %v were late; error %v", len(p.rows), p.late, err)
	}
}

func TestOnEventMakesARowLateExactlyWhenItsWatermarkSays(t *testing.T) {
	for onEvent, want := range map[bool][]int64{true: {3, 4, 7}, false: {7}} {
		var p probe
		err := p.open(t, Watermark{OnEvent: onEvent}, nil, partitions{chunks: [][][]int64{{{1, 5, 3, 5, 4, 9}, {7, 9}}}}).Run()
		if err != nil || !slices.Equal(p.late, want) {
			t.Errorf("on-event %v: late rows %v, want %v; error %v", onEvent, p.late, want, err)
		}
	}
}

func TestASilentPartitionHoldsTheWatermarkUnlessItMayBeIdle(t *testing.T) {
	source := partitions{chunks: [][][]int64{{{0}, {5}, {20}}, nil}, endless: true}
	var held, freed probe
	e := held.open(t, Watermark{}, nil, source)
	runUntil(t, e, func() bool { return held.seen() == 3 })
	if status := e.Status()[0]; status.Watermark != nil || status.Splits[0].ID != "p1" {
		t.Errorf("the status is %+v", status)
	}
	e = freed.open(t, Watermark{IdleTimeout: time.Millisecond}, nil, source, partitions{})
	runUntil(t, e, func() bool { return freed.watermark.Load() > 4 })
	if freed.watermark.Load() != 19 {
		t.Errorf("the watermark is %d", freed.watermark.Load())
	}
}

func TestAPartitionWithABacklogIsNeverIdle(t *testing.T) {
	p := probe{onRow: func(at int64) error {
		if at%20 == 0 {
			time.Sleep(2 * tickInterval)
		}
		return nil
	}}
	source := partitions{chunks: [][][]int64{rising(1000, 20), rising(0, 20)}, endless: true}
	runUntil(t, p.open(t, Watermark{IdleTimeout: time.Millisecond}, nil, source), func() bool { return p.seen() == 80 })
	if len(p.late) > 0 {
		t.Errorf("late rows: %v", p.late)
	}
}

func TestATimeFarAheadOfTheClockDoesNotMoveTheWatermark(t *testing.T) {
	var p probe
	now := time.Now().UnixMicro()
	source := partitions{chunks: [][][]int64{append([][]int64{{now + 24*time.Hour.Microseconds()}}, rising(now, 5)...)}, endless: true}
	runUntil(t, p.open(t, Watermark{}, nil, source), func() bool { return p.seen() == 11 })
	if len(p.late) > 0 || len(p.notices) != 1 || !strings.Contains(p.notices[0], "ahead of the clock") {
		t.Errorf("late rows %v, notices %q", p.late, p.notices)
	}
}

func TestAlignmentHoldsAFastSourceBack(t *testing.T) {
	var p probe
	fast, slow := partitions{[][][]int64{rising(0, 500)}, true}, partitions{[][][]int64{{{50}}}, true}
	e := p.open(t, Watermark{AlignmentGroup: "g", MaxDrift: 20 * time.Microsecond}, nil, fast, slow)
	runUntil(t, e, func() bool { return p.seen() > 70 && func() bool { time.Sleep(2 * tickInterval); return true }() })
	// Each worker may have taken one more chunk.
	if last := slices.Max(p.rows); last > 50+20+2*5 {
		t.Errorf("the fast source reached %d", last)
	}
}

func TestASatisfiedOperatorEndsAnEndlessSource(t *testing.T) {
	p := probe{onRow: func(int64) error { return operator.ErrSatisfied }}
	e := p.open(t, Watermark{}, nil, partitions{[][][]int64{rising(0, 50)}, true})
	if err := e.Run(); err != nil || !e.Finished() {
		t.Errorf("finished %v, error %v", e.Finished(), err)
	}
}

func TestAPanicIsAnErrorThatNamesItsPlace(t *testing.T) {
	p := probe{onRow: func(int64) error { panic("boom") }}
	err := p.open(t, Watermark{}, []int{0}, partitions{chunks: [][][]int64{rising(0, 50)}}).Run()
	if err == nil || !strings.HasPrefix(err.Error(), "internal error in runtime/runtime_test.go:") || !strings.HasSuffix(err.Error(), "boom") {
		t.Errorf("got %v", err)
	}
}
