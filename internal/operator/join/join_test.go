package join_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/operator/join"
	. "github.com/runnel-sql/runnel/internal/operator/operatortest"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// The columns of both inputs.
const (
	key = iota
	value
	at
	text
	width
)

const second = 1000 * operator.Millisecond

var (
	bigint  = types.Of(types.BigInt)
	columns = []types.Type{bigint, bigint, bigint, types.Of(types.Varchar)}
	padding = Row{Null, Null, Null, Null}
)

func plainSpec() *join.Spec {
	input := join.Input{Columns: columns, Keys: []int{key}, Time: at}
	return &join.Spec{Inputs: [2]join.Input{input, input}, NullSafe: []bool{false}}
}

// randomSpec has the condition left.value <= right.value, if any.
func randomSpec(t *testing.T, random *rand.Rand) *join.Spec {
	spec := plainSpec()
	kind, outputs := random.IntN(6), width
	if spec.Semi, spec.Anti = kind == 4, kind == 5; kind < 4 {
		spec.Inputs[0].Outer, spec.Inputs[1].Outer, outputs = kind&1 != 0, kind&2 != 0, 2*width
	}
	spec.NullSafe[0] = random.IntN(3) == 0
	for column := range outputs {
		if random.IntN(3) > 0 {
			spec.Keep = append(spec.Keep, column)
		}
	}
	if random.IntN(2) == 0 {
		test, err := expr.Resolve(expr.Env{}, "<=", expr.NewColumn(0, "l", bigint), expr.NewColumn(1, "r", bigint))
		if err != nil {
			t.Fatal(err)
		}
		spec.Condition = &join.Condition{Columns: []int{value, width + value}, Test: test}
	}
	return spec
}

func drive(t *testing.T, random *rand.Rand, spec *join.Spec, create func(*join.Spec, *operator.Context) (operator.Keyed, error)) *Driver {
	return NewDriver(t, random, func(ctx *operator.Context) (operator.Keyed, error) { return create(spec, ctx) },
		Input{Columns: columns, Keys: spec.Inputs[0].Keys}, Input{Columns: columns, Keys: spec.Inputs[1].Keys})
}

func matches(spec *join.Spec, l, r Row) bool {
	for i, c := range spec.Inputs[0].Keys {
		if l[c] != r[c] || l[c] == Null && !spec.NullSafe[i] {
			return false
		}
	}
	if bounds := spec.Interval; bounds != nil && (l[at]-r[at] < bounds.Lower || l[at]-r[at] > bounds.Upper) {
		return false
	}
	return spec.Condition == nil || l[value] != Null && l[value] <= r[value]
}

func nestedLoops(spec *join.Spec, lefts, rights []Row) (result []Row) {
	add := func(l, r Row) {
		row := Row{}
		for _, c := range spec.Keep {
			row = append(row, slices.Concat(l, r)[c])
		}
		result = append(result, row)
	}
	for _, l := range lefts {
		matched := false
		for _, r := range rights {
			if matches(spec, l, r) {
				if matched = true; !spec.Semi && !spec.Anti {
					add(l, r)
				}
			}
		}
		if matched && spec.Semi || !matched && (spec.Anti || spec.Inputs[0].Outer) {
			add(l, padding)
		}
	}
	for _, r := range rights {
		if spec.Inputs[1].Outer && !slices.ContainsFunc(lefts, func(l Row) bool { return matches(spec, l, r) }) {
			add(padding, r)
		}
	}
	return result
}

// timedRows are up to three seconds out of order.
func timedRows(random *rand.Rand, retracts bool) []Change {
	return Changelog(random, random.IntN(40), retracts, func(i int) Row {
		return Row{OrNull(random, 3), OrNull(random, 3), int64(i/2+random.IntN(4)) * second, OrNull(random, 2)}
	})
}

// interleave sends both inputs, with the tightest watermarks, and perhaps finishes one early.
func interleave(d *Driver, random *rand.Rand, inputs [2][]Change) {
	var finished [2]bool
	for len(inputs[0])+len(inputs[1]) > 0 {
		input := random.IntN(2)
		n := min(random.IntN(9), len(inputs[input]))
		d.Send(input, inputs[input][:n]...)
		inputs[input] = inputs[input][n:]
		watermark := operator.EndOfTime - 1
		for _, change := range slices.Concat(inputs[0], inputs[1]) {
			watermark = min(watermark, change.Row[at]-2*operator.Millisecond)
		}
		if len(inputs[input]) == 0 && len(inputs[1-input]) > 0 && !finished[input] && random.IntN(2) == 0 {
			d.Finish(input)
			finished[input] = true
		}
		if watermark < operator.EndOfTime-1 {
			d.Advance(watermark)
		}
	}
	for input, done := range finished {
		if !done {
			d.Finish(input)
		}
	}
}

func TestJoinsAgreeWithNestedLoops(t *testing.T) {
	variants := map[string]func(spec *join.Spec, random *rand.Rand){
		"updating": func(spec *join.Spec, random *rand.Rand) {
			spec.Inputs[0].Retracts, spec.Inputs[1].Retracts = random.IntN(2) == 0, random.IntN(2) == 0
		},
		"keyless": func(spec *join.Spec, random *rand.Rand) {
			spec.Inputs[0].Keys, spec.Inputs[1].Keys, spec.Final = nil, nil, random.IntN(2) == 0
		},
		"final": func(spec *join.Spec, _ *rand.Rand) { spec.Final = true },
		"window": func(spec *join.Spec, _ *rand.Rand) {
			spec.Inputs[0].Keys, spec.Inputs[1].Keys = []int{key, at}, []int{key, at}
			spec.NullSafe, spec.Window = append(spec.NullSafe, false), &join.Window{}
		},
		"interval": func(spec *join.Spec, random *rand.Rand) {
			lower := (random.Int64N(9) - 6) * second
			spec.Interval = &join.Interval{Lower: lower, Upper: lower + random.Int64N(6)*second}
		},
	}
	for name, vary := range variants {
		t.Run(name, func(t *testing.T) {
			Seeds(t, 200, func(t *testing.T, random *rand.Rand) {
				spec := randomSpec(t, random)
				vary(spec, random)
				inputs := [2][]Change{timedRows(random, spec.Inputs[0].Retracts), timedRows(random, spec.Inputs[1].Retracts)}
				d := drive(t, random, spec, join.New)
				timed := spec.Window != nil || spec.Interval != nil
				if timed {
					d.TimeColumn = slices.Index(spec.Keep, at+width*random.IntN(2))
				}
				interleave(d, random, inputs)
				d.Expect(nestedLoops(spec, Fold(inputs[0]), Fold(inputs[1])))
				if timed || spec.Final {
					d.ExpectInsertOnly()
				}
				if len(d.Late) > 0 {
					t.Errorf("late: %v", d.Late)
				}
			})
		})
	}
}

func TestTemporalJoinTakesTheVersionOfTheTime(t *testing.T) {
	Seeds(t, 300, func(t *testing.T, random *rand.Rand) {
		spec := randomSpec(t, random)
		spec.Semi, spec.Anti, spec.Inputs[1].Outer = false, false, false
		inputs := [2][]Change{timedRows(random, false), timedRows(random, false)}
		for i := range inputs[1] {
			inputs[1][i].Kind = vector.RowKind(random.IntN(4))
		}
		var want []Row
		for _, l := range inputs[0] {
			var version []Row
			since := int64(-1)
			for _, r := range inputs[1] {
				if r.Kind != vector.UpdateBefore && r.Row[key] == l.Row[key] && since <= r.Row[at] && r.Row[at] <= l.Row[at] {
					if version, since = []Row{r.Row}, r.Row[at]; r.Kind == vector.Delete {
						version = nil
					}
				}
			}
			want = append(want, nestedLoops(spec, []Row{l.Row}, version)...)
		}
		d := drive(t, random, spec, join.NewTemporal)
		d.TimeColumn = slices.Index(spec.Keep, at)
		interleave(d, random, inputs)
		d.Expect(want)
	})
}

func row(k, seconds int64) Change { return Change{Row: Row{k, 0, seconds * second, 0}} }

func TestTimeFreesStateAndMakesRowsLate(t *testing.T) {
	for name, test := range map[string]struct {
		create func(*join.Spec, *operator.Context) (operator.Keyed, error)
		vary   func(*join.Spec)
		stored int
	}{
		"interval": {join.New, func(s *join.Spec) { s.Interval = &join.Interval{Lower: -second, Upper: second} }, 0},
		"window":   {join.New, func(s *join.Spec) { s.Window = &join.Window{} }, 0},
		"temporal": {join.NewTemporal, func(*join.Spec) {}, 4}, // two keys, each with its last version
	} {
		t.Run(name, func(t *testing.T) {
			spec := plainSpec()
			spec.Keep = []int{key, at}
			test.vary(spec)
			d := drive(t, rand.New(rand.NewPCG(1, 0)), spec, test.create)
			d.Send(0, row(1, 5))
			d.Send(1, row(1, 5), row(2, 3), row(2, 4))
			d.Advance(10 * second)
			d.Send(0, row(2, 3))
			d.Expect([]Row{{1, 5 * second}})
			if stored := d.Stored(); len(d.Late) != 1 || stored != test.stored {
				t.Errorf("%d late rows and %d entries, want 1 and %d", len(d.Late), stored, test.stored)
			}
		})
	}
}

func TestNothingIsStoredForAFinishedInput(t *testing.T) {
	spec := plainSpec()
	spec.Keep = []int{at, width + at}
	d := drive(t, rand.New(rand.NewPCG(1, 0)), spec, join.New)
	d.Send(0, row(1, 1), row(2, 2))
	d.Send(1, row(1, 7))
	d.Finish(1)
	d.Send(0, row(1, 3), row(3, 4))
	d.Expect([]Row{{second, 7 * second}, {3 * second, 7 * second}})
	if stored := d.Stored(); stored != 2 {
		t.Errorf("%d entries, want the right row and its key", stored)
	}
}

func TestLookupIsNeverRevised(t *testing.T) {
	spec := plainSpec()
	spec.Keep, spec.Lookup, spec.Inputs[0].Outer, spec.Inputs[1].Retracts = []int{at, width + at}, true, true, true
	d := drive(t, rand.New(rand.NewPCG(1, 0)), spec, join.New)
	d.Send(0, row(1, 1))
	d.Send(1, row(1, 7))
	d.Send(0, row(1, 2))
	d.Send(1, Change{Kind: vector.Delete, Row: row(1, 7).Row}, row(1, 8))
	d.Send(0, row(1, 3))
	d.Expect([]Row{{second, Null}, {2 * second, 7 * second}, {3 * second, 8 * second}})
	d.ExpectInsertOnly()
}

func TestProcessingTimePadsAsTheClockPasses(t *testing.T) {
	spec := plainSpec()
	spec.Keep, spec.Inputs[0].Outer = []int{key, width + key}, true
	spec.Interval = &join.Interval{Lower: -2 * second, Processing: true}
	d := drive(t, rand.New(rand.NewPCG(1, 0)), spec, join.New)
	d.Send(0, row(1, 1), row(2, 1))
	d.Tick(2 * second)
	d.Send(1, row(1, 2))
	d.Expect([]Row{{1, 1}})
	d.Tick(4 * second)
	d.Expect([]Row{{1, 1}, {2, Null}})
}
