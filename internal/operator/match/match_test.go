package match

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/runnel-sql/runnel/internal/aggregate"
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/operator/operatortest"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

const keyColumn, timeColumn, valueColumn = 0, 1, 2

var (
	number  = types.Of(types.BigInt)
	columns = []types.Type{number, types.Sized(types.Timestamp, 3), number}
)

type event struct{ key, second, value int64 }

func batchOf(events ...event) *vector.Batch {
	b := vector.NewBatch(columns)
	for _, e := range events {
		for column, value := range []int64{e.key, e.second * 1e6, e.value} {
			b.Columns[column].Ints = append(b.Columns[column].Ints, value)
		}
		b.EndRow(vector.Insert)
	}
	return b
}

// trial is a spec, and its conditions as functions of a match's events and those of the variable.
type trial struct {
	Spec
	t     *testing.T
	tests []func(all, own []event) bool
}

func newTrial(t *testing.T) *trial {
	tr := &trial{t: t, Spec: Spec{Columns: columns, Keys: []int{keyColumn}, OrderBy: []state.Order{{Column: timeColumn}}}}
	tr.Outputs = []expr.Expr{tr.operand(Operand{Variable: AnyVariable}), tr.firstValue()}
	return tr
}

func (tr *trial) operand(o Operand) expr.Expr {
	o.Type = number
	tr.Operands = append(tr.Operands, o)
	return expr.NewColumn(len(tr.Operands)-1, fmt.Sprint("operand", len(tr.Operands)), number)
}

func (tr *trial) firstValue() expr.Expr {
	return tr.operand(Operand{Variable: AnyVariable, Column: valueColumn, First: true})
}

func (tr *trial) aggregated(name string, variable int) expr.Expr {
	call := &aggregate.Call{Function: aggregate.Lookup(name), Args: []int{0}, Filter: aggregate.NoFilter, Type: number}
	return tr.operand(Operand{Variable: variable, Aggregate: call, Args: []expr.Expr{expr.NewColumn(valueColumn, "value", number)}})
}

// The conditions of a trial.
const (
	anyRow = iota
	atMostFirst
	smallSum
	conditionKinds
)

func (tr *trial) add(v Variable, kind int) {
	at, test := len(tr.Pattern), func(_, _ []event) bool { return true }
	var err error
	switch kind {
	case atMostFirst:
		v.Condition, err = expr.Resolve(tr.Env, "<=", tr.operand(Operand{Variable: at, Column: valueColumn}), tr.firstValue())
		test = func(all, own []event) bool { return own[len(own)-1].value <= all[0].value }
	case smallSum:
		v.Condition, err = expr.Resolve(tr.Env, "<", tr.aggregated("SUM", at), expr.Int(number, 8))
		test = func(_, own []event) bool {
			var sum int64
			for _, e := range own {
				sum += e.value
			}
			return sum < 8
		}
	}
	if err != nil {
		tr.t.Fatal(err)
	}
	tr.Pattern, tr.tests, tr.Outputs = append(tr.Pattern, v), append(tr.tests, test), append(tr.Outputs, tr.aggregated("COUNT", at))
}

func (tr *trial) rig(batchRows int) *operatortest.Rig {
	return operatortest.New(tr.t, batchRows, tr.Keys, func(ctx *operator.Context) operator.Keyed {
		o, err := New(&tr.Spec, ctx)
		if err != nil {
			tr.t.Fatal(err)
		}
		return o
	})
}

// fits returns counts with which the variables from one on cover exactly the events from a position on.
func (tr *trial) fits(events []event, variable, from int) ([]int, bool) {
	if variable == len(tr.Pattern) {
		return nil, from == len(events)
	}
	v, end := tr.Pattern[variable], from
	passes := func(row int) bool { return row < len(events) && tr.tests[variable](events, events[from:row+1]) }
	for end-from != v.Max && passes(end) {
		end++
	}
	for ; end-from >= v.Min && (!v.Greedy || !passes(end)); end-- {
		if counts, ok := tr.fits(events, variable+1, end); ok {
			return append([]int{end - from}, counts...), true
		}
	}
	return nil, false
}

// model tries every start and end in the events of one key.
func (tr *trial) model(events []event) (matches []string) {
	for start := 0; start < len(events); start++ {
		for end := start + 1; end <= len(events) && (tr.Within == 0 || (events[end-1].second-events[start].second)*1e6 < tr.Within); end++ {
			counts, ok := tr.fits(events[start:end], 0, 0)
			if !ok {
				continue
			}
			text := fmt.Sprintf("+I[%d, %d", events[start].key, events[start].value)
			for _, count := range counts {
				text += fmt.Sprint(", ", count)
			}
			if matches = append(matches, text+"]"); tr.Skip == syntax.SkipPastLastRow {
				start = end - 1
			}
			break
		}
	}
	return matches
}

func randomTrial(t *testing.T, random *rand.Rand) *trial {
	tr := newTrial(t)
	tr.Skip, tr.Within = syntax.SkipKind(random.IntN(2)), int64(random.IntN(3))*9e6
	required := true
	for left := random.IntN(4); left >= 0; left-- {
		v := Variable{Min: random.IntN(3), Max: syntax.Unlimited}
		if required {
			v.Min = max(v.Min, 1)
		}
		if random.IntN(2) == 0 {
			v.Max = max(1, v.Min+random.IntN(3))
		}
		v.Greedy = left > 0 && v.Min != v.Max && random.IntN(2) == 0
		required = v.Greedy
		tr.add(v, random.IntN(conditionKinds))
	}
	return tr
}

func TestAgreesWithModel(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 1))
		tr, byKey := randomTrial(t, random), make([][]event, 3)
		rig := tr.rig(1 + random.IntN(8))
		for second := int64(0); second < 60; {
			var events []event
			for range 1 + random.IntN(12) {
				e := event{random.Int64N(3), second, random.Int64N(6)}
				events, byKey[e.key], second = append(events, e), append(byKey[e.key], e), second+1
			}
			random.Shuffle(len(events), func(i, j int) { events[i], events[j] = events[j], events[i] })
			rig.Process(batchOf(events...))
			if random.IntN(2) == 0 {
				rig.Advance((second - 1) * 1e6)
			}
			if random.IntN(4) == 0 {
				rig.Restart(1 + random.IntN(3))
			}
		}
		rig.Finish()
		want := slices.Concat(tr.model(byKey[0]), tr.model(byKey[1]), tr.model(byKey[2]))
		slices.Sort(want)
		if slices.Sort(rig.Emitted); !slices.Equal(rig.Emitted, want) {
			t.Fatalf("seed %d, %+v:\ngot  %v\nwant %v", seed, tr.Pattern, rig.Emitted, want)
		}
	}
}

// The attempt from the value 1 stays open, so the match from 5 waits until that attempt's time is up.
func TestTimeReleasesMatchesAndState(t *testing.T) {
	for _, processingTime := range []bool{false, true} {
		tr := newTrial(t)
		tr.Within, tr.ProcessingTime = 10e6, processingTime
		tr.add(Variable{Min: 1, Max: syntax.Unlimited}, anyRow)
		tr.add(Variable{Min: 1, Max: 1}, atMostFirst)
		rig := tr.rig(8)
		pass := func(second int64) { rig.Advance(second * 1e6) }
		if processingTime {
			pass = func(second int64) { rig.Tick(second * 1e6) }
		}
		rig.Process(batchOf(event{7, 0, 1}, event{7, 1, 5}, event{7, 2, 3}))
		if pass(9); len(rig.Emitted) > 0 {
			t.Errorf("%v came out before the earlier attempt ended", rig.Emitted)
		}
		if pass(10); !slices.Equal(rig.Emitted, []string{"+I[7, 5, 1, 1]"}) {
			t.Errorf("got %v", rig.Emitted)
		}
		if pass(12); rig.Checkpoint() > 0 {
			t.Error("state outlives its attempts")
		}
		if rig.Process(batchOf(event{7, 12, 0})); !processingTime && len(rig.Late) != 1 {
			t.Errorf("the late rows are %v", rig.Late)
		}
	}
}
