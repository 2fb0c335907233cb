package rank_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/runnel-sql/runnel/internal/operator"
	. "github.com/runnel-sql/runnel/internal/operator/operatortest"
	"github.com/runnel-sql/runnel/internal/operator/rank"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

const (
	key = iota
	value
	at
	text
)

const second = 1000 * operator.Millisecond

var (
	bigint  = types.Of(types.BigInt)
	columns = []types.Type{bigint, bigint, bigint, types.Of(types.Varchar)}
)

func drive(t *testing.T, random *rand.Rand, keys []int, create func(*operator.Context) operator.Keyed) *Driver {
	return NewDriver(t, random, func(ctx *operator.Context) (operator.Keyed, error) { return create(ctx), nil }, Input{Columns: columns, Keys: keys})
}

func randomRows(random *rand.Rand, retracts bool) []Change {
	return Changelog(random, random.IntN(80), retracts, func(i int) Row {
		return Row{OrNull(random, 2), OrNull(random, 6), int64(i/8+random.IntN(2)) * second, OrNull(random, 3)}
	})
}

func randomOrder(random *rand.Rand, column int) state.Order {
	return state.Order{Column: column, Descending: random.IntN(2) == 0, NullsLast: random.IntN(2) == 0}
}

func sendInTime(d *Driver, changes []Change) {
	for i := 0; i < len(changes); i += 16 {
		d.Advance(int64(i/8)*second - 2*operator.Millisecond)
		d.Send(0, changes[i:min(i+16, len(changes))]...)
	}
	d.Finish(0)
}

func ranked(spec *rank.Spec, rows []Row) (result []Row) {
	for i, row := range rows {
		number, ahead := int64(1), []Row{}
		for j, other := range rows {
			order := Compare(spec.OrderBy, other, row)
			wins := order < 0 || order == 0 && spec.Function == rank.RowNumber && j != i && (j > i) == spec.LaterWins
			repeats := spec.Function == rank.Dense && slices.ContainsFunc(ahead, func(r Row) bool { return Compare(spec.OrderBy, r, other) == 0 })
			if wins && !repeats && !slices.ContainsFunc(spec.Keys, func(c int) bool { return other[c] != row[c] }) {
				number, ahead = number+1, append(ahead, other)
			}
		}
		if spec.Numbered {
			row = append(slices.Clone(row), number)
		}
		if spec.First <= number && number <= spec.Last {
			result = append(result, row)
		}
	}
	return result
}

func TestTopNAgreesWithCounting(t *testing.T) {
	variants := map[string]func(spec *rank.Spec, random *rand.Rand){
		"continuously": func(*rank.Spec, *rand.Rand) {},
		"retracting": func(spec *rank.Spec, random *rand.Rand) {
			if spec.Retracts = true; spec.Function == rank.RowNumber {
				spec.OrderBy = append(spec.OrderBy, randomOrder(random, text), randomOrder(random, at), randomOrder(random, key))
			}
		},
		"at the end": func(spec *rank.Spec, _ *rand.Rand) { spec.Release = rank.AtEnd },
		"per window": func(spec *rank.Spec, _ *rand.Rand) { spec.Release, spec.Keys = rank.AtWindowEnd, append(spec.Keys, at) },
		"last row": func(spec *rank.Spec, _ *rand.Rand) {
			spec.Function, spec.First, spec.Last, spec.LaterWins = rank.RowNumber, 1, 1, true
		},
		"first by event time": func(spec *rank.Spec, _ *rand.Rand) {
			spec.Function, spec.First, spec.Last, spec.Release, spec.OrderBy = rank.RowNumber, 1, 1, rank.AtEventTime, []state.Order{{Column: at}}
		},
		"first to arrive": func(spec *rank.Spec, _ *rand.Rand) {
			spec.Function, spec.First, spec.Last, spec.Release, spec.OrderBy = rank.RowNumber, 1, 1, rank.AtOnce, nil
		},
	}
	for name, vary := range variants {
		t.Run(name, func(t *testing.T) {
			Seeds(t, 150, func(t *testing.T, random *rand.Rand) {
				spec := &rank.Spec{
					Columns: columns, Keys: []int{key}[:random.IntN(2)], OrderBy: []state.Order{randomOrder(random, value)}, Time: at,
					Function: rank.Function(random.IntN(3)), First: max(1, random.Int64N(4)), Numbered: random.IntN(2) == 0,
				}
				spec.Last = spec.First + random.Int64N(4)
				vary(spec, random)
				changes := randomRows(random, spec.Retracts)
				d := drive(t, random, spec.Keys, func(ctx *operator.Context) operator.Keyed { return rank.New(spec, ctx) })
				if spec.Release == rank.AtWindowEnd || spec.Release == rank.AtEventTime {
					d.TimeColumn = at
				}
				sendInTime(d, changes)
				if d.Expect(ranked(spec, Fold(changes))); spec.Release != rank.Continuously {
					d.ExpectInsertOnly()
				}
			})
		})
	}
}

// A sink that is keyed by the number sees no UpdateBefore, so a number that falls empty needs a Delete.
func TestKindsOfANumberedTopN(t *testing.T) {
	spec := &rank.Spec{Columns: columns, OrderBy: []state.Order{{Column: value}}, First: 1, Last: 2, Numbered: true, Retracts: true}
	d := drive(t, rand.New(rand.NewPCG(1, 0)), nil, func(ctx *operator.Context) operator.Keyed { return rank.New(spec, ctx) })
	d.Send(0, Change{Row: Row{0, 1, 0, 0}})
	d.Send(0, Change{Row: Row{0, 2, 0, 0}})
	d.Send(0, Change{Kind: vector.Delete, Row: Row{0, 1, 0, 0}})
	want := []Change{
		{Kind: vector.Insert, Row: Row{0, 1, 0, 0, 1}},
		{Kind: vector.Insert, Row: Row{0, 2, 0, 0, 2}},
		{Kind: vector.UpdateBefore, Row: Row{0, 1, 0, 0, 1}},
		{Kind: vector.Delete, Row: Row{0, 2, 0, 0, 2}},
		{Kind: vector.UpdateAfter, Row: Row{0, 2, 0, 0, 1}},
	}
	if diff := cmp.Diff(want, d.Output); diff != "" {
		t.Error(diff)
	}
}

func TestInsertOnlyTopNKeepsOnlyTheBest(t *testing.T) {
	spec := &rank.Spec{Columns: columns, OrderBy: []state.Order{{Column: value, Descending: true}}, First: 1, Last: 3}
	random := rand.New(rand.NewPCG(1, 0))
	d := drive(t, random, nil, func(ctx *operator.Context) operator.Keyed { return rank.New(spec, ctx) })
	d.Send(0, Changelog(random, 100, false, func(i int) Row { return Row{0, int64(i), 0, 0} })...)
	if stored := d.Stored(); stored != 4 {
		t.Errorf("%d entries, want three rows and their key", stored)
	}
}

func TestSortIsStable(t *testing.T) {
	Seeds(t, 100, func(t *testing.T, random *rand.Rand) {
		spec := &rank.Sort{Columns: columns, OrderBy: []state.Order{randomOrder(random, text), randomOrder(random, value)}[random.IntN(2):]}
		if random.IntN(2) == 0 {
			spec.Clock, spec.OrderBy = rank.EventTime, append([]state.Order{{Column: at}}, spec.OrderBy...)
		}
		changes := randomRows(random, false)
		d := drive(t, random, nil, func(ctx *operator.Context) operator.Keyed { return rank.NewSort(spec, ctx) })
		sendInTime(d, changes)
		want := Fold(changes)
		slices.SortStableFunc(want, func(a, b Row) int { return Compare(spec.OrderBy, a, b) })
		if diff := cmp.Diff(want, Fold(d.Output)); diff != "" {
			t.Error(diff)
		}
	})
}

func TestRowsBehindTheirTimeAreLate(t *testing.T) {
	byTime := []state.Order{{Column: at}}
	top := func(release rank.Release, keys ...int) func(*operator.Context) operator.Keyed {
		return func(ctx *operator.Context) operator.Keyed {
			return rank.New(&rank.Spec{Columns: columns, Keys: keys, OrderBy: byTime, First: 1, Last: 1, Release: release, Time: at}, ctx)
		}
	}
	for name, create := range map[string]func(*operator.Context) operator.Keyed{
		"window":    top(rank.AtWindowEnd),
		"first row": top(rank.AtEventTime),
		"sort": func(ctx *operator.Context) operator.Keyed {
			return rank.NewSort(&rank.Sort{Columns: columns, OrderBy: byTime, Clock: rank.EventTime}, ctx)
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := drive(t, rand.New(rand.NewPCG(1, 0)), nil, create)
			onTime, late := Row{0, 0, 2 * second, 0}, Row{0, 0, second, 0}
			d.Send(0, Change{Row: onTime})
			d.Advance(3 * second)
			d.Send(0, Change{Row: late})
			d.Finish(0)
			d.Expect([]Row{onTime})
			if diff := cmp.Diff([]Row{late}, d.Late); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestLimitPassesARange(t *testing.T) {
	Seeds(t, 30, func(t *testing.T, random *rand.Rand) {
		changes, start := randomRows(random, false), random.IntN(20)
		end := start + random.IntN(20)
		d := drive(t, random, nil, func(ctx *operator.Context) operator.Keyed { return rank.NewLimit(int64(start), int64(end), ctx) })
		d.Send(0, changes...)
		d.Expect(Fold(changes[min(start, len(changes)):min(end, len(changes))]))
	})
}
