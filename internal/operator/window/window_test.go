package window_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/runnel-sql/runnel/internal/aggregate"
	"github.com/runnel-sql/runnel/internal/calendar"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/operator/operatortest"
	"github.com/runnel-sql/runnel/internal/operator/window"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

const second = calendar.Second

var (
	bigint  = types.Of(types.BigInt)
	columns = []types.Type{bigint, bigint, bigint}
	byTime  = window.TimeColumn{Index: 2, Name: "ts"}
)

type row struct{ key, value, time int64 }

func (r row) String() string { return fmt.Sprintf("+I[%d, %d, %d]", r.key, r.value, r.time) }

func batchOf(rows ...row) *vector.Batch {
	b := vector.NewBatch(columns)
	for _, r := range rows {
		for c, value := range []int64{r.key, r.value, r.time} {
			b.Columns[c].Ints = append(b.Columns[c].Ints, value)
		}
		b.EndRow(vector.Insert)
	}
	return b
}

// specOf is SELECT key, SUM(value), COUNT(DISTINCT value).
func specOf(w window.Window, retracts bool) window.Aggregate {
	return window.Aggregate{Window: w, Keys: columns[:1], Spec: aggregate.Spec{Input: columns, Retracts: retracts, Calls: []aggregate.Call{
		{Function: aggregate.Lookup("SUM"), Args: []int{1}, Filter: aggregate.NoFilter, Type: bigint},
		{Function: aggregate.Lookup("COUNT"), Args: []int{1}, Distinct: true, Filter: aggregate.NoFilter, Type: bigint},
	}}}
}

func newRig(t *testing.T, batchRows int, spec window.Aggregate) *operatortest.Rig {
	return operatortest.New(t, batchRows, []int{0}, func(ctx *operator.Context) operator.Keyed { return window.NewAggregate(ctx, spec, byTime) })
}

// pane is the rows of a key in one window.
type pane struct {
	key, start, end int64
	rows            []row
}

func stamp(micros int64) string {
	return time.UnixMicro(micros).UTC().Format("2006-01-02 15:04:05.000")
}

func (p *pane) bounds() string {
	return fmt.Sprintf("%s, %s, %s]", stamp(p.start), stamp(p.end), stamp(p.end-operator.Millisecond))
}

func (p *pane) total() []string {
	sum, values := int64(0), map[int64]bool{}
	for _, r := range p.rows {
		sum, values[r.value] = sum+r.value, true
	}
	return []string{fmt.Sprintf("+I[%d, %d, %d, %s", p.key, sum, len(values), p.bounds())}
}

func (p *pane) listing() (lines []string) {
	for _, r := range p.rows {
		lines = append(lines, strings.TrimSuffix(r.String(), "]")+", "+p.bounds())
	}
	return lines
}

// model keeps every row of every open window.
type model struct {
	window.Window
	show          func(*pane) []string
	watermark     int64
	open          []*pane
	emitted, late []string
}

func (m *model) isClosed(p *pane) bool { return p.end-operator.Millisecond <= m.watermark }

// windowsOf tries every start in the range of the tests' times.
func (m *model) windowsOf(r row) (panes []*pane) {
	period, shortest := m.Slide, m.Size
	if m.Kind == window.Cumulate {
		period, shortest = m.Size, m.Slide
	}
	for start := m.Offset - 100*period; start <= r.time; start += period {
		for end := start + shortest; end <= start+m.Size; end += m.Slide {
			if r.time < end {
				panes = append(panes, &pane{r.key, start, end, []row{r}})
			}
		}
	}
	return panes
}

// sessionOf takes the sessions that a row touches out of the open ones.
func (m *model) sessionOf(r row) []*pane {
	session := &pane{r.key, r.time, r.time + m.Size, []row{r}}
	m.open = slices.DeleteFunc(m.open, func(p *pane) bool {
		touches := p.key == r.key && p.start <= r.time+m.Size && r.time <= p.end
		if touches {
			session = &pane{r.key, min(p.start, session.start), max(p.end, session.end), append(session.rows, p.rows...)}
		}
		return touches
	})
	return []*pane{session}
}

func (m *model) add(r row) {
	panesOf := m.windowsOf
	if m.Kind == window.Session {
		panesOf = m.sessionOf
	}
	panes := panesOf(r)
	if len(panes) > 0 && m.isClosed(panes[len(panes)-1]) {
		m.late = append(m.late, r.String())
	}
	for _, p := range slices.DeleteFunc(panes, m.isClosed) {
		if i := slices.IndexFunc(m.open, func(o *pane) bool { return o.key == p.key && o.start == p.start && o.end == p.end }); i >= 0 {
			m.open[i].rows = append(m.open[i].rows, r)
		} else {
			m.open = append(m.open, p)
		}
	}
}

func (m *model) advance(watermark int64) {
	m.watermark = watermark
	m.open = slices.DeleteFunc(m.open, func(p *pane) bool {
		if m.isClosed(p) {
			m.emitted = append(m.emitted, m.show(p)...)
		}
		return m.isClosed(p)
	})
}

func expect(t *testing.T, what string, got, want []string) {
	t.Helper()
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Fatalf("%s:\ngot\n%s\nwant\n%s", what, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func randomWindow(random *rand.Rand, kind window.Kind) window.Window {
	w := window.Window{Kind: kind, Size: (1 + random.Int64N(6)) * second, Slide: (1 + random.Int64N(4)) * second, Offset: (random.Int64N(15) - 7) * second}
	switch kind {
	case window.Tumble:
		w.Slide = w.Size
	case window.Cumulate:
		w.Size = w.Slide * (1 + random.Int64N(4))
	}
	return w
}

func randomRows(random *rand.Rand, now int64) []row {
	rows := make([]row, random.IntN(10))
	for i := range rows {
		rows[i] = row{random.Int64N(4), random.Int64N(5), now + (random.Int64N(30)-12)*second/2}
	}
	return rows
}

func TestAgainstModel(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		w, batchRows := randomWindow(random, window.Kind(seed%4)), []int{1, 3, 4096}[seed%3]
		m, rig := &model{Window: w, show: (*pane).total, watermark: operator.StartOfTime}, newRig(t, batchRows, specOf(w, false))
		if seed%8 == 4+uint64(window.Session) {
			m.show, rig = (*pane).listing, operatortest.New(t, batchRows, []int{0}, func(ctx *operator.Context) operator.Keyed {
				return window.NewSessionTable(ctx, w, byTime, columns)
			})
		}
		what := fmt.Sprintf("seed %d, %v", seed, w)
		for now := -20 * second; now < 40*second; now += (1 + random.Int64N(12)) * second / 2 {
			rows := randomRows(random, now)
			rig.Process(batchOf(rows...))
			for _, r := range rows {
				m.add(r)
			}
			watermark := now - random.Int64N(2)*operator.Millisecond
			rig.Advance(watermark)
			m.advance(watermark)
			expect(t, what, rig.Emitted, m.emitted)
			expect(t, what+", late", rig.Late, m.late)
			if random.IntN(4) == 0 {
				rig.Restart(1 + random.IntN(3))
			}
		}
		rig.Finish()
		m.advance(operator.EndOfTime)
		expect(t, what, rig.Emitted, m.emitted)
		if n := rig.Checkpoint(); n != 0 {
			t.Fatalf("%s: %d records are left", what, n)
		}
	}
}

func TestProcessingTimeEmitsEachWindowOnce(t *testing.T) {
	for seed := range uint64(80) {
		random := rand.New(rand.NewPCG(seed, 0))
		w := randomWindow(random, window.Kind(seed%4))
		w.Processing = true
		m, rig := &model{Window: w, show: (*pane).total}, newRig(t, 3, specOf(w, false))
		for now := second; now < 40*second; now += (1 + random.Int64N(6)) * second / 2 {
			rig.Tick(now)
			m.advance(now - operator.Millisecond)
			if random.IntN(3) == 0 {
				rig.Restart(1 + random.IntN(3))
			}
			r := row{random.Int64N(3), random.Int64N(5), now}
			rig.Process(batchOf(r))
			m.add(r)
			expect(t, fmt.Sprintf("seed %d, %v", seed, w), rig.Emitted, m.emitted)
		}
	}
}

// piped feeds the rows of a table function to a rig.
type piped struct{ rig *operatortest.Rig }

func (p piped) Emit(b *vector.Batch) error {
	p.rig.Process(b)
	return nil
}

func TestTableFunctionThenAttachedAggregate(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		w := randomWindow(random, window.Kind(seed%3))
		rig := operatortest.New(t, 3, []int{0}, func(ctx *operator.Context) operator.Keyed {
			return window.NewAttached(ctx, specOf(w, false), 3, 4)
		})
		table := window.NewTable(&operator.Context{Out: piped{rig}, BatchRows: 3}, w, byTime)
		m := &model{Window: w, show: (*pane).total, watermark: operator.StartOfTime}
		for now := -10 * second; now < 20*second; now += 3 * second {
			rows := randomRows(random, now)
			if err := table.Process(batchOf(rows...)); err != nil {
				t.Fatal(err)
			}
			for _, r := range rows {
				m.add(r)
			}
			rig.Advance(now)
			m.advance(now)
			rig.Restart(1 + random.IntN(3))
			expect(t, fmt.Sprintf("seed %d, %v", seed, w), rig.Emitted, m.emitted)
		}
	}
}

func TestRetractedWindowsAreNotEmitted(t *testing.T) {
	for _, kind := range []window.Kind{window.Tumble, window.Session} {
		rig := newRig(t, 10, specOf(window.Window{Kind: kind, Size: second, Slide: second}, true))
		b := batchOf(row{1, 5, 0}, row{2, 6, 0}, row{1, 5, 0}, row{2, 7, 0}, row{2, 6, 0})
		b.Kinds = []vector.RowKind{vector.Insert, vector.Insert, vector.Delete, vector.Insert, vector.Delete}
		rig.Process(b)
		rig.Finish()
		expect(t, "rows", rig.Emitted, (&pane{2, 0, second, []row{{value: 7}}}).total())
	}
}

func TestNullTimeIsRejected(t *testing.T) {
	rig := newRig(t, 10, specOf(window.Window{Size: second, Slide: second}, false))
	b := batchOf(row{1, 5, 0}, row{1, 6, 0})
	b.Columns[2].SetNull(0)
	rig.Process(b)
	rig.Finish()
	expect(t, "rejected", rig.Rejected, []string{"+I[1, 5, NULL]"})
	expect(t, "rows", rig.Emitted, (&pane{1, 0, second, []row{{value: 6}}}).total())
}

func TestEmptyStretchesAreSkipped(t *testing.T) {
	const ms = operator.Millisecond
	rig := newRig(t, 10, specOf(window.Window{Kind: window.Hop, Size: 2 * ms, Slide: ms}, false))
	rig.Process(batchOf(row{1, 1, 0}, row{1, 1, 100_000 * calendar.Day}))
	if rig.Finish(); len(rig.Emitted) != 4 {
		t.Errorf("got %v", rig.Emitted)
	}
}

func TestRepeatedHourStaysOpen(t *testing.T) {
	berlin, err := calendar.LoadZone("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	// The clock shows 02:00 at this instant, and again an hour later.
	two := time.Date(2024, 10, 27, 0, 0, 0, 0, time.UTC).UnixMicro()
	rig := newRig(t, 10, specOf(window.Window{Size: 30 * calendar.Minute, Slide: 30 * calendar.Minute, Zone: berlin}, false))
	rig.Process(batchOf(row{1, 1, two}))
	if held := rig.Advance(two + 59*calendar.Minute); held >= two || len(rig.Emitted) > 0 {
		t.Fatalf("the watermark is %s after %v", stamp(held), rig.Emitted)
	}
	rig.Process(batchOf(row{1, 2, two + calendar.Hour}))
	rig.Advance(two + 90*calendar.Minute)
	expect(t, "rows", rig.Emitted, []string{"+I[1, 3, 2, 2024-10-27 02:00:00.000, 2024-10-27 02:30:00.000, 2024-10-27 00:29:59.999]"})
}
