package operator_test

import (
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"github.com/runnel-sql/runnel/internal/aggregate"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/operator/group"
	"github.com/runnel-sql/runnel/internal/operator/join"
	. "github.com/runnel-sql/runnel/internal/operator/operatortest"
	"github.com/runnel-sql/runnel/internal/operator/rank"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

const ttl = time.Hour

var (
	bigint = types.Of(types.BigInt)
	// keyAndValue is every input here.
	keyAndValue = Input{Columns: []types.Type{bigint, bigint}, Keys: []int{0}}
)

// subject is an operator under test.
type subject struct {
	create   func(*operator.Context) (operator.Keyed, error)
	inputs   []Input
	retracts bool
}

func (s subject) drive(t *testing.T, random *rand.Rand) *Driver {
	d := NewDriver(t, random, s.create, s.inputs...)
	d.SetTTL(ttl)
	// A join cannot know what an expired row was paired with.
	d.StrayRetractions = len(s.inputs) > 1
	return d
}

func grouping(retracts, distinct bool, functions ...string) subject {
	spec := group.Spec{Keys: keyAndValue.Keys, Spec: aggregate.Spec{Input: keyAndValue.Columns, Retracts: retracts}}
	for _, name := range functions {
		spec.Calls = append(spec.Calls, aggregate.Call{
			Function: aggregate.Lookup(name), Args: []int{1}, Distinct: distinct, Filter: aggregate.NoFilter, Type: bigint,
		})
	}
	return subject{func(ctx *operator.Context) (operator.Keyed, error) { return group.NewRunning(ctx, spec), nil }, []Input{keyAndValue}, retracts}
}

func ranking(spec rank.Spec) subject {
	spec.Columns, spec.Keys, spec.First = keyAndValue.Columns, keyAndValue.Keys, 1
	if spec.Release != rank.AtOnce && !spec.LaterWins {
		spec.OrderBy = []state.Order{{Column: 1}}
	}
	return subject{func(ctx *operator.Context) (operator.Keyed, error) { return rank.New(&spec, ctx), nil }, []Input{keyAndValue}, spec.Retracts}
}

func joining(spec join.Spec, outer, retracts bool) subject {
	input := join.Input{Columns: keyAndValue.Columns, Keys: keyAndValue.Keys, Outer: outer, Retracts: retracts}
	spec.Inputs, spec.NullSafe, spec.Keep = [2]join.Input{input, input}, []bool{false}, []int{1, 3}
	if spec.Semi || spec.Anti {
		spec.Keep = []int{1}
	}
	return subject{func(ctx *operator.Context) (operator.Keyed, error) { return join.New(&spec, ctx) }, []Input{keyAndValue, keyAndValue}, retracts}
}

func plus(values ...int64) Change  { return Change{Kind: vector.Insert, Row: values} }
func minus(values ...int64) Change { return Change{Kind: vector.Delete, Row: values} }

func update(before, after Row) []Change {
	return []Change{{Kind: vector.UpdateBefore, Row: before}, {Kind: vector.UpdateAfter, Row: after}}
}

// step waits, sends a change, and expects some.
type step struct {
	wait  time.Duration
	input int
	send  Change
	want  []Change
}

func TestWhatExpires(t *testing.T) {
	const most, all = ttl * 3 / 4, 2 * ttl
	for name, c := range map[string]struct {
		subject
		steps []step
	}{
		"group": {grouping(true, false, "SUM"), []step{
			{0, 0, plus(1, 5), []Change{plus(1, 5)}},
			{most, 0, plus(1, 0), update(Row{1, 5}, Row{1, 5})},
			{most, 0, plus(1, 2), update(Row{1, 5}, Row{1, 7})},
			{all, 0, minus(1, 5), nil},
			{0, 0, plus(1, 3), []Change{plus(1, 3)}},
		}},
		"no count falls below zero": {grouping(true, false, "COUNT", "SUM"), []step{
			{0, 0, plus(1, 5), []Change{plus(1, 1, 5)}},
			{all, 0, plus(1, Null), []Change{plus(1, 0, Null)}},
			{0, 0, plus(1, Null), update(Row{1, 0, Null}, Row{1, 0, Null})},
			{0, 0, minus(1, 5), update(Row{1, 0, Null}, Row{1, 0, Null})},
			{0, 0, plus(1, 3), update(Row{1, 0, Null}, Row{1, 1, 3})},
		}},
		"distinct values last as long as their group": {grouping(false, true, "COUNT"), []step{
			{0, 0, plus(1, 5), []Change{plus(1, 1)}},
			{most, 0, plus(1, 6), update(Row{1, 1}, Row{1, 2})},
			{most, 0, plus(1, 5), update(Row{1, 2}, Row{1, 2})},
			{all, 0, plus(1, 5), []Change{plus(1, 1)}},
		}},
		"first row": {ranking(rank.Spec{Last: 1, Release: rank.AtOnce}), []step{
			{0, 0, plus(1, 5), []Change{plus(1, 5)}},
			{most, 0, plus(1, 6), nil},
			{all, 0, plus(1, 7), []Change{plus(1, 7)}},
		}},
		"last row": {ranking(rank.Spec{Last: 1, LaterWins: true}), []step{
			{0, 0, plus(1, 5), []Change{plus(1, 5)}},
			{most, 0, plus(1, 6), update(Row{1, 5}, Row{1, 6})},
			{all, 0, plus(1, 7), []Change{plus(1, 7)}},
		}},
		"top-n": {ranking(rank.Spec{Last: 2, Retracts: true}), []step{
			{0, 0, plus(1, 5), []Change{plus(1, 5)}},
			{most, 0, plus(1, 6), []Change{plus(1, 6)}},
			{most, 0, plus(1, 7), nil},
			{all, 0, plus(1, 8), []Change{plus(1, 8)}},
			{0, 0, minus(1, 5), nil},
			{0, 0, minus(1, 8), []Change{minus(1, 8)}},
		}},
		"each row of a join": {joining(join.Spec{}, false, true), []step{
			{0, 0, plus(1, 5), nil},
			{most, 0, plus(1, 6), nil},
			{most, 1, plus(1, 9), []Change{plus(6, 9)}},
			{most, 0, minus(1, 6), []Change{minus(6, 9)}},
			{all, 0, plus(1, 7), nil},
		}},
		"outer join": {joining(join.Spec{}, true, true), []step{
			{0, 0, plus(1, 5), []Change{plus(5, Null)}},
			{all, 1, plus(1, 9), []Change{plus(Null, 9)}},
			{0, 0, minus(1, 5), []Change{minus(5, 9)}},
			{0, 0, plus(1, 6), []Change{minus(Null, 9), plus(6, 9)}},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			Seeds(t, 10, func(t *testing.T, random *rand.Rand) {
				d := c.drive(t, random)
				for i, s := range c.steps {
					d.Output = nil
					d.Wait(s.wait)
					if d.Send(s.input, s.send); !reflect.DeepEqual(d.Output, s.want) {
						t.Fatalf("step %d: got %v, want %v", i, d.Output, s.want)
					}
				}
			})
		})
	}
}

func TestExpiryAtAnyPointLeavesNoTrace(t *testing.T) {
	functions := []string{"COUNT", "SUM", "AVG", "MIN", "MAX", "FIRST_VALUE", "LAST_VALUE", "VAR_POP", "STDDEV_SAMP"}
	for name, s := range map[string]subject{
		"group":            grouping(false, false, functions...),
		"retracting group": grouping(true, false, functions...),
		"distinct":         grouping(true, true, "COUNT", "SUM"),
		"last row":         ranking(rank.Spec{Last: 1, LaterWins: true}),
		"dense rank":       ranking(rank.Spec{Last: 2, Function: rank.Dense, Numbered: true}),
		"retracting top-n": ranking(rank.Spec{Last: 3, Retracts: true, Numbered: true}),
		"join":             joining(join.Spec{}, false, false),
		"full join":        joining(join.Spec{}, true, true),
		"semi join":        joining(join.Spec{Semi: true}, false, true),
		"anti join":        joining(join.Spec{Anti: true}, false, true),
	} {
		t.Run(name, func(t *testing.T) {
			Seeds(t, 40, func(t *testing.T, random *rand.Rand) {
				used, fresh := s.drive(t, random), s.drive(t, random)
				s.feed(random, func(input int, change Change) {
					if used.Send(input, change); random.IntN(4) == 0 {
						used.Wait(time.Duration(random.Int64N(int64(2 * ttl))))
					}
				})
				used.Wait(2 * ttl)
				if n := used.Stored(); n > 0 {
					t.Fatalf("%d entries have outlived the TTL", n)
				}
				used.Output, used.StrayRetractions = nil, true
				s.feed(random, func(input int, change Change) {
					used.Send(input, change)
					fresh.Send(input, change)
				})
				used.Expect(Fold(fresh.Output))
			})
		})
	}
}

// feed sends a random changelog to each input, in turns.
func (s subject) feed(random *rand.Rand, send func(input int, change Change)) {
	const length = 50
	logs := make([][]Change, len(s.inputs))
	for input := range logs {
		logs[input] = Changelog(random, length, s.retracts, func(int) Row { return Row{OrNull(random, 2), OrNull(random, 4)} })
	}
	for i := range length {
		for input, log := range logs {
			send(input, log[i])
		}
	}
}
