package over_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/runnel-sql/runnel/internal/aggregate"
	"github.com/runnel-sql/runnel/internal/operator"
	. "github.com/runnel-sql/runnel/internal/operator/operatortest"
	"github.com/runnel-sql/runnel/internal/operator/over"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/types"
)

const (
	key = iota
	at
	value
	id
)

// second is also 1.0 in a column of floats.
const second = 1000 * operator.Millisecond

var bigint, double = types.Of(types.BigInt), types.Of(types.Double)

func aggregateCall(name string) over.Call {
	call := aggregate.Call{Function: aggregate.Lookup(name), Args: []int{value}, Filter: aggregate.NoFilter, Type: bigint}
	return over.Call{Function: over.Aggregate, Type: bigint, Aggregate: call}
}

func randomSpec(random *rand.Rand, mode over.Mode) *over.Spec {
	spec := &over.Spec{
		Columns: []types.Type{bigint, bigint, bigint, bigint}, Keys: []int{key}[:random.IntN(2)], Mode: mode,
		OrderBy: []state.Order{{Column: at}}, Frame: over.Frame{Rows: random.IntN(2) == 0},
	}
	calls := []over.Call{
		aggregateCall("SUM"), aggregateCall("MAX"), aggregateCall("COUNT"),
		{Function: over.RowNumber, Type: bigint}, {Function: over.Rank, Type: bigint}, {Function: over.DenseRank, Type: bigint},
		{Function: over.Neighbour, Type: bigint, N: -random.Int64N(4), Value: value, Default: id},
	}
	start, end := -random.Int64N(4), int64(0)
	if mode == over.AtEnd || mode == over.Updating {
		spec.Columns[at] = []types.Type{bigint, double, types.DecimalOf(30, 0)}[random.IntN(3)]
		spec.OrderBy[0].Descending, spec.OrderBy[0].NullsLast = random.IntN(2) == 0, random.IntN(2) == 0
		if random.IntN(3) > 0 {
			start, end, spec.Frame.End.Unbounded = random.Int64N(6)-3, random.Int64N(6)-2, random.IntN(4) == 0
			calls = append(calls, over.Call{Function: over.PercentRank, Type: double}, over.Call{Function: over.CumeDist, Type: double},
				over.Call{Function: over.Ntile, Type: bigint, N: 1 + random.Int64N(7)},
				over.Call{Function: over.Neighbour, Type: bigint, N: random.Int64N(4), Value: value, Default: id})
		}
	}
	spec.Frame.Start.Unbounded = random.IntN(3) == 0
	switch frame := &spec.Frame; {
	case frame.Rows:
		frame.Start.Offset, frame.End.Offset = start, end
	case spec.Columns[at].Kind == types.Double:
		frame.Start.Distance, frame.End.Distance = float64(start), float64(end)
	default:
		frame.Start.Offset, frame.End.Offset = start*second, end*second
	}
	random.Shuffle(len(calls), func(i, j int) { calls[i], calls[j] = calls[j], calls[i] })
	spec.Calls = calls[:1+random.IntN(4)]
	return spec
}

// beyond compares row j of a sorted partition with a bound of row i.
func beyond(spec *over.Spec, rows []Row, i, j int, bound over.Bound) int {
	if spec.Frame.Rows {
		return j - i - int(bound.Offset)
	}
	limit, shift := slices.Clone(rows[i]), bound.Offset+int64(bound.Distance)*second
	if spec.OrderBy[0].Descending {
		shift = -shift
	}
	if limit[at] != Null {
		limit[at] += shift
	}
	return Compare(spec.OrderBy, rows[j], limit)
}

func aggregateOf(spec *over.Spec, name string, rows []Row, i int) int64 {
	var sum, count int64
	greatest, frame := int64(Null), spec.Frame
	for j, row := range rows {
		if row[value] != Null && (frame.Start.Unbounded || beyond(spec, rows, i, j, frame.Start) >= 0) &&
			(frame.End.Unbounded || beyond(spec, rows, i, j, frame.End) <= 0) {
			sum, count, greatest = sum+row[value], count+1, max(greatest, row[value])
		}
	}
	if count == 0 {
		sum = Null
	}
	return map[string]int64{"SUM": sum, "COUNT": count, "MAX": greatest}[name]
}

func resultOf(spec *over.Spec, call over.Call, rows []Row, i int) int64 {
	var before, upTo, groups int
	for j, row := range rows {
		order := Compare(spec.OrderBy, row, rows[i])
		if order < 0 {
			before++
		}
		if order <= 0 {
			if upTo++; j == 0 || row[at] != rows[j-1][at] {
				groups++
			}
		}
	}
	share := func(part, whole int) int64 { return int64(math.Round(float64(part) / float64(max(whole, 1)) * 1e6)) }
	switch call.Function {
	case over.Aggregate:
		return aggregateOf(spec, call.Aggregate.Function.Name, rows, i)
	case over.Neighbour:
		if j := i + int(call.N); 0 <= j && j < len(rows) {
			return rows[j][value]
		}
		return rows[i][id]
	case over.Ntile:
		var tiles []int64
		for j := range rows {
			tiles = append(tiles, int64(j)%call.N+1)
		}
		slices.Sort(tiles)
		return tiles[i]
	}
	return map[over.Function]int64{
		over.RowNumber: int64(i + 1), over.Rank: int64(before + 1), over.DenseRank: int64(groups),
		over.PercentRank: share(before, len(rows)-1), over.CumeDist: share(upTo, len(rows)),
	}[call.Function]
}

func byDefinition(spec *over.Spec, all []Row) (result []Row) {
	slices.SortStableFunc(all, func(a, b Row) int { return Compare(spec.OrderBy, a, b) })
	partitions := map[int64][]Row{}
	for _, row := range all {
		partition := row[key] * int64(len(spec.Keys))
		partitions[partition] = append(partitions[partition], row)
	}
	for _, rows := range partitions {
		for i, row := range rows {
			row = slices.Clone(row)
			for _, call := range spec.Calls {
				row = append(row, resultOf(spec, call, rows, i))
			}
			result = append(result, row)
		}
	}
	return result
}

func drive(t *testing.T, random *rand.Rand, spec *over.Spec) *Driver {
	return NewDriver(t, random, func(ctx *operator.Context) (operator.Keyed, error) { return over.New(spec, ctx), nil },
		Input{Columns: spec.Columns, Keys: spec.Keys})
}

func TestResultsFollowTheDefinition(t *testing.T) {
	for name, mode := range map[string]over.Mode{
		"at the end": over.AtEnd, "event time": over.EventTime, "processing time": over.ProcessingTime, "updating": over.Updating,
	} {
		t.Run(name, func(t *testing.T) {
			Seeds(t, 200, func(t *testing.T, random *rand.Rand) {
				spec := randomSpec(random, mode)
				changes := Changelog(random, random.IntN(50), mode == over.Updating && random.IntN(2) == 0, func(i int) Row {
					row := Row{OrNull(random, 3), int64(i/2+random.IntN(3)-5) * second, OrNull(random, 9), int64(i)}
					if mode == over.ProcessingTime {
						row[at] = int64(i-5) * second
					} else if mode != over.EventTime && random.IntN(9) == 0 {
						row[at] = Null
					}
					return row
				})
				d := drive(t, random, spec)
				if mode == over.EventTime {
					d.TimeColumn = at
				}
				for i := 0; i < len(changes); i += 6 {
					d.Advance(int64(i/2-5)*second - 1)
					d.Send(0, changes[i:min(i+6, len(changes))]...)
				}
				d.Finish(0)
				d.Expect(byDefinition(spec, Fold(changes)))
			})
		})
	}
}

func TestEventTimeLetsRowsGo(t *testing.T) {
	for name, test := range map[string]struct {
		frame        over.Frame
		stored, late int
	}{
		"unbounded": {over.Frame{Start: over.Bound{Unbounded: true}}, 2, 1},
		"rows":      {over.Frame{Rows: true, Start: over.Bound{Offset: -2}}, 5, 1},
		"range":     {over.Frame{Start: over.Bound{Offset: -second}}, 0, 0},
	} {
		t.Run(name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 0))
			d := drive(t, random, &over.Spec{
				Columns: []types.Type{bigint, bigint, bigint}, OrderBy: []state.Order{{Column: at}}, Frame: test.frame,
				Calls: []over.Call{aggregateCall("SUM")}, Mode: over.EventTime,
			})
			d.Send(0, Changelog(random, 20, false, func(i int) Row { return Row{0, int64(i) * second, 1} })...)
			d.Advance(60 * second)
			stored := d.Stored()
			if d.Send(0, Change{Row: Row{0, second, 1}}); stored != test.stored || len(d.Late) != test.late {
				t.Errorf("%d entries and %d late rows, want %d and %d", stored, len(d.Late), test.stored, test.late)
			}
		})
	}
}
