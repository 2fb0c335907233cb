package operatortest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// Input describes an input of the operator.
type Input struct {
	Columns []types.Type
	Keys    []int
}

// Driver calls an operator as the runtime does, and now and then replaces it by one that is restored
// from a checkpoint. It fails the test for a batch that is too large or a retraction of no row.
type Driver struct {
	// Output is all that has been emitted, and Late the rows reported as late.
	Output []Change
	Late   []Row
	// TimeColumn, if not negative, is an output column that must be later than the output's watermark.
	TimeColumn int
	// StrayRetractions lets the operator take back rows that it has not emitted.
	StrayRetractions bool

	t         *testing.T
	random    *rand.Rand
	inputs    []Input
	create    func(*operator.Context) (operator.Keyed, error)
	batchRows int
	ttl       time.Duration
	now       time.Time

	instance            operator.Keyed
	store               *state.Store
	saved               checkpoint
	finished            []int
	watermark, promised int64
	copies              map[string]int
}

// NewDriver returns a driver whose batch sizes and restarts follow from random.
func NewDriver(t *testing.T, random *rand.Rand, create func(*operator.Context) (operator.Keyed, error), inputs ...Input) *Driver {
	d := &Driver{
		t: t, random: random, inputs: inputs, create: create, batchRows: []int{1, 3, 64}[random.IntN(3)], TimeColumn: -1,
		saved: checkpoint{}, copies: map[string]int{}, watermark: operator.StartOfTime, promised: operator.StartOfTime,
	}
	d.start()
	t.Cleanup(func() { d.store.Close() })
	return d
}

func (d *Driver) check(err error) {
	d.t.Helper()
	if err != nil && !errors.Is(err, operator.ErrSatisfied) {
		d.t.Fatal(err)
	}
}

func (d *Driver) start() {
	d.store = state.NewStore(nil, d.ttl)
	var err error
	d.instance, err = d.create(&operator.Context{
		Out: d, BatchRows: d.batchRows, State: d.store, Watermark: d.watermark,
		Late: func(b *vector.Batch, rows []int32) error {
			for _, row := range rows {
				d.Late = append(d.Late, rowAt(b, int(row)))
			}
			return nil
		},
	})
	d.check(err)
}

func (d *Driver) maybeRestart() {
	if d.random.IntN(6) > 0 {
		return
	}
	d.check(d.saved.update(d.store))
	d.store.Close()
	d.start()
	d.check(d.saved.restore(d.store))
	for _, input := range d.finished {
		d.finish(input, false)
	}
}

// Stored returns the number of entries in the operator's state.
func (d *Driver) Stored() int {
	for store := d.store; d.store == store; {
		d.maybeRestart()
	}
	return len(d.saved)
}

// Send passes changes to an input.
func (d *Driver) Send(input int, changes ...Change) {
	for piece := range slices.Chunk(changes, d.batchRows) {
		b := vector.NewBatch(d.inputs[input].Columns)
		for _, change := range piece {
			appendRow(b, change)
		}
		var columns []*vector.Vector
		for _, key := range d.inputs[input].Keys {
			columns = append(columns, b.Columns[key])
		}
		var keys state.Keys
		keys.Pack(columns, b.Len)
		if d.store.Begin(); d.ttl > 0 {
			d.store.Tidy(d.now) // Begin has read the real clock.
		}
		d.check(d.instance.Process(input, b, &keys))
		d.maybeRestart()
	}
}

// Advance moves the watermark, if that is forward.
func (d *Driver) Advance(watermark int64) {
	timed, ok := d.instance.(operator.Timed)
	if ok && watermark > d.watermark {
		promised, err := timed.Advance(watermark)
		d.check(err)
		d.watermark, d.promised = watermark, promised
	}
}

// SetTTL starts the operator afresh, with state that expires as Wait lets time pass.
func (d *Driver) SetTTL(ttl time.Duration) {
	d.ttl, d.now = ttl, time.Now()
	d.store.Close()
	d.start()
}

// Wait lets time pass for the TTL.
func (d *Driver) Wait(duration time.Duration) {
	d.now = d.now.Add(duration)
	d.store.Tidy(d.now)
}

// Tick moves processing time.
func (d *Driver) Tick(now int64) { d.check(d.instance.(operator.Clocked).Tick(now)) }

// Finish ends an input.
func (d *Driver) Finish(input int) {
	d.finished = append(d.finished, input)
	last := len(d.finished) == len(d.inputs)
	if last {
		d.Advance(operator.EndOfTime)
		d.promised = operator.StartOfTime
	}
	d.finish(input, last)
}

func (d *Driver) finish(input int, last bool) {
	if finisher, ok := d.instance.(operator.Finisher); ok {
		d.check(finisher.Finish(input, last))
	}
}

// Emit implements operator.Emitter.
func (d *Driver) Emit(b *vector.Batch) error {
	if b.Len > operator.BatchEnd(b.Kinds, d.batchRows) {
		return fmt.Errorf("a batch has %d rows, and the limit is %d", b.Len, d.batchRows)
	}
	for i := range b.Len {
		change := Change{b.Kind(i), rowAt(b, i)}
		d.Output = append(d.Output, change)
		if id := fmt.Sprint(change.Row); !change.Kind.Retracts() {
			d.copies[id]++
		} else if d.copies[id]--; d.copies[id] < 0 && !d.StrayRetractions {
			return fmt.Errorf("%v takes back a row that is not there", change)
		}
		if c := d.TimeColumn; c >= 0 && change.Row[c] != Null && change.Row[c] <= d.promised {
			return fmt.Errorf("%v comes after the watermark %d", change, d.promised)
		}
	}
	return nil
}

// Expect compares the folded output with the rows, in any order.
func (d *Driver) Expect(want []Row) {
	d.t.Helper()
	got, want := Fold(d.Output), slices.Clone(want)
	slices.SortFunc(got, slices.Compare)
	slices.SortFunc(want, slices.Compare)
	if !slices.EqualFunc(want, got, slices.Equal) {
		d.t.Fatalf("(-want +got):\n%s", cmp.Diff(want, got))
	}
}

// ExpectInsertOnly fails if a row has been taken back.
func (d *Driver) ExpectInsertOnly() {
	d.t.Helper()
	if i := slices.IndexFunc(d.Output, func(c Change) bool { return c.Kind != vector.Insert }); i >= 0 {
		d.t.Fatalf("the output has %v", d.Output[i])
	}
}
