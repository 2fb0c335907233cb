package aggregate_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/runnel-sql/runnel/internal/aggregate"
	"github.com/runnel-sql/runnel/internal/decimal"
	"github.com/runnel-sql/runnel/internal/display"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

var (
	integer = types.Of(types.Int)
	bigint  = types.Of(types.BigInt)
	double  = types.Of(types.Double)
	text    = types.Of(types.Varchar)
	boolean = types.Of(types.Boolean)
	money   = types.DecimalOf(8, 2)
	huge    = types.DecimalOf(38, 0)
)

// batchOf takes a string for a DECIMAL, and nil for NULL.
func batchOf(columns []types.Type, rows ...[]any) *vector.Batch {
	b := vector.NewBatch(columns)
	for _, row := range rows {
		for c, v := range b.Columns {
			appendValue(v, row[c])
		}
		b.EndRow(vector.Insert)
	}
	return b
}

func appendValue(v *vector.Vector, value any) {
	switch value := value.(type) {
	case nil:
		v.AppendNull()
	case int:
		v.Ints = append(v.Ints, int64(value))
	case float64:
		v.Floats = append(v.Floats, value)
	case bool:
		v.Bools = append(v.Bools, value)
	case string:
		if v.Layout == vector.Strings {
			v.AppendString(value)
			return
		}
		number, _ := decimal.Parse([]byte(value), v.Type.Precision, v.Type.Scale)
		decimal.Put(v, number)
	}
}

func callOf(t *testing.T, name string, input []types.Type, args ...int) aggregate.Call {
	t.Helper()
	call := aggregate.Call{Function: aggregate.Lookup(name), Args: args, Filter: aggregate.NoFilter}
	var given []types.Type
	for _, c := range args {
		given = append(given, input[c])
	}
	var err error
	if _, call.Type, err = call.Function.Resolve(given, true); err != nil {
		t.Fatal(err)
	}
	return call
}

// groups is accumulators whose keys are small integers.
type groups struct {
	*aggregate.Accumulators
	spec aggregate.Spec
}

func newGroups(t *testing.T, spec aggregate.Spec) groups {
	store := state.NewStore(nil, 0)
	t.Cleanup(store.Close)
	return groups{aggregate.New(spec, state.Layout{Words: 1, Blobs: 1}, store.Scratch), spec}
}

func (g groups) slots(key, n int) []state.Slot {
	var keys state.Keys
	for range n {
		keys.Add([]byte{byte(key)}, 0)
	}
	return g.Table.Upsert(&keys, nil)
}

func (g groups) add(key int, rows ...[]any) {
	g.Add(batchOf(g.spec.Input, rows...), g.slots(key, len(rows)))
}

func (g groups) show(key int) []string {
	out := vector.NewBatch(g.spec.Results())
	if err := g.Emit(g.slots(key, 1), out.Columns); err != nil {
		return []string{err.Error()}
	}
	var shown []string
	for _, v := range out.Columns {
		shown = append(shown, string(display.Append(nil, v, 0, nil)))
	}
	return shown
}

func TestValues(t *testing.T) {
	nines := strings.Repeat("9", 38)
	for _, c := range []struct {
		name   string
		t      types.Type
		values []any
		want   string
	}{
		{"COUNT", integer, []any{1, nil, 1}, "2"},
		{"APPROX_COUNT_DISTINCT", text, []any{"a", nil, "a", ""}, "2"},
		{"SUM", integer, []any{nil}, "NULL"},
		{"$SUM0", money, []any{nil}, "0.00"},
		{"SUM", integer, []any{math.MaxInt32, 7, -10}, "2147483644"},
		{"SUM", integer, []any{math.MaxInt32, 7}, "SUM: overflow: the sum 2147483654 does not fit INT; cast the argument to BIGINT"},
		{"SUM", bigint, []any{math.MinInt64, math.MinInt64, math.MaxInt64, math.MaxInt64}, "-2"},
		{"SUM", bigint, []any{math.MinInt64, -1}, "SUM: overflow: the sum -9223372036854775809 does not fit BIGINT; cast the argument to DECIMAL(38, 0)"},
		{"SUM", huge, []any{nines, nines, nines, "-" + nines, "-" + nines}, nines},
		{"SUM", huge, []any{"-" + nines, "-1"}, "SUM: overflow: the sum -1" + strings.Repeat("0", 38) + " does not fit DECIMAL(38, 0); cast the argument to DOUBLE"},
		{"SUM", types.Of(types.Float), []any{16777216.0, 1.0, 1.0}, "1.6777216E7"},
		{"AVG", integer, []any{-1, -2}, "-1"},
		{"AVG", bigint, []any{math.MaxInt64, math.MaxInt64 - 2}, "9223372036854775806"},
		{"AVG", money, []any{"-0.01", "-0.01", "0"}, "-0.006667"},
		{"MIN", bigint, []any{math.MaxInt64}, "9223372036854775807"},
		{"MAX", bigint, []any{math.MinInt64}, "-9223372036854775808"},
		{"MIN", double, []any{-1.5, math.NaN(), -2.5, 3.0}, "-2.5"},
		{"MAX", double, []any{math.Inf(1), -math.NaN()}, "NaN"},
		{"MIN", text, []any{"b", "", "a"}, ""},
		{"MAX", text, []any{strings.Repeat("a", 200), "b", "ab"}, "b"},
		{"MAX", boolean, []any{false, true, nil}, "TRUE"},
		{"MIN", huge, []any{"1", "-" + nines}, "-" + nines},
		{"VAR_POP", integer, []any{1, 2, 6}, "4"},
		{"VAR_SAMP", integer, []any{1}, "NULL"},
		{"VAR_POP", bigint, []any{math.MinInt64, math.MinInt64 + 4}, "4"},
		{"VAR_POP", double, []any{0.1, 0.1, 0.1}, "0.0"},
		{"VAR_SAMP", huge, []any{nines, nines[1:] + "8"}, "0.500000"},
		{"STDDEV", money, []any{"1", "3"}, "1.414214"},
		{"FIRST_VALUE", text, []any{nil, "a", "b", nil}, "a"},
		{"LAST_VALUE", text, []any{nil, "a", "b", nil}, "b"},
		{"SINGLE_VALUE", integer, []any{4}, "4"},
		{"SINGLE_VALUE", integer, []any{nil, 4}, "SINGLE_VALUE: more than one row where a single value is expected; aggregate the subquery, or narrow it to one row"},
		{"LISTAGG", text, []any{"b", nil, "", "a"}, "b,,a"},
		{"ARRAY_AGG", integer, []any{2, nil, 1}, "[2, NULL, 1]"},
		{"COLLECT", integer, []any{2, nil, 1, 2}, "{1=1, 2=2}"},
		{"JSON_ARRAYAGG", text, []any{`"a"`, nil}, `["a",null]`},
	} {
		for _, retracts := range []bool{false, true} {
			input := []types.Type{c.t}
			g := newGroups(t, aggregate.Spec{Input: input, Calls: []aggregate.Call{callOf(t, c.name, input, 0)}, Retracts: retracts})
			for _, value := range c.values {
				g.add(0, []any{value})
			}
			if got := g.show(0)[0]; got != c.want {
				t.Errorf("%s of %v, retracts=%v: got %s, want %s", c.name, c.values, retracts, got, c.want)
			}
		}
	}
}

var randomColumns = []types.Type{bigint, double, text, money, types.DecimalOf(30, 0), boolean, boolean, double}

const firstFilter, fractionColumn = 5, 7

func randomRow(random *rand.Rand) []any {
	n := func() int { return random.IntN(9) - 4 }
	row := []any{n(), float64(n()), fmt.Sprint(n()), fmt.Sprint(n(), ".25"), fmt.Sprint(n(), "e9"), n() > 0, n() > 0, 0.4}
	for c := range fractionColumn {
		if random.IntN(6) == 0 {
			row[c] = nil
		}
	}
	return row
}

// randomCalls returns calls that a model can check. With retractions, which of two equal values
// counts as the first of a DISTINCT call is not defined.
func randomCalls(t *testing.T, random *rand.Rand) []aggregate.Call {
	var calls []aggregate.Call
	for len(calls) < 12 {
		f, args := aggregate.Functions()[random.IntN(len(aggregate.Functions()))], []int{random.IntN(firstFilter)}
		if f.Name == "PERCENTILE" {
			args = []int{1, fractionColumn}
		}
		if _, _, err := f.Resolve([]types.Type{randomColumns[args[0]], double}[:len(args)], true); err != nil || f.Name == "SINGLE_VALUE" {
			continue
		}
		call := callOf(t, f.Name, randomColumns, args...)
		call.Distinct, call.IgnoreNulls = !f.Ordered && random.IntN(2) == 0, random.IntN(2) == 0
		if random.IntN(2) == 0 {
			call.Filter = firstFilter + random.IntN(2)
		}
		calls = append(calls, call)
	}
	return calls
}

// model applies FILTER and DISTINCT itself, and then the plain function alone to new state.
func model(t *testing.T, call aggregate.Call, rows [][]any) string {
	var kept [][]any
	for _, row := range rows {
		isRepeat := slices.ContainsFunc(kept, func(other []any) bool { return other[call.Args[0]] == row[call.Args[0]] })
		if passes := call.Filter == aggregate.NoFilter || row[call.Filter] == any(true); passes && (!call.Distinct || !isRepeat) {
			kept = append(kept, row)
		}
	}
	call.Distinct, call.Filter = false, aggregate.NoFilter
	g := newGroups(t, aggregate.Spec{Input: randomColumns, Calls: []aggregate.Call{call}})
	g.add(0, kept...)
	return g.show(0)[0]
}

func TestAgainstModel(t *testing.T) {
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 0))
		spec := aggregate.Spec{Input: randomColumns, Calls: randomCalls(t, random), Retracts: seed%2 == 0}
		g, other := newGroups(t, spec), newGroups(t, spec)
		var rows [][]any
		for key := 1; key < 8; key++ {
			added := make([][]any, random.IntN(8))
			for i := range added {
				added[i] = randomRow(random)
			}
			rows = append(rows, added...)
			if from := []groups{g, other, {}}[random.IntN(3)]; from.Accumulators == nil {
				g.add(0, added...)
			} else {
				from.add(key, added...)
				g.Merge(g.slots(0, 1), from.Accumulators, from.slots(key, 1))
			}
			if n := random.IntN(len(rows) + 1); spec.Retracts {
				g.Retract(batchOf(spec.Input, rows[:n]...), g.slots(0, n))
				rows = rows[n:]
			}
			for c, got := range g.show(0) {
				if want := model(t, spec.Calls[c], rows); got != want {
					t.Fatalf("seed %d: call %d of %s: got %s, want %s", seed, c, spec.Signature(), got, want)
				}
			}
		}
	}
}

func TestMoreFiltersThanBitsInAWord(t *testing.T) {
	spec := aggregate.Spec{Input: []types.Type{integer}}
	first, second := []any{7}, []any{8}
	var want []string
	for n := range 70 {
		call := callOf(t, "SUM", spec.Input, 0)
		call.Distinct, call.Filter = true, n+1
		spec.Input, spec.Calls = append(spec.Input, boolean), append(spec.Calls, call)
		first, second = append(first, n%3 == 0), append(second, true)
		want = append(want, []string{"15", "8", "8"}[n%3])
	}
	g := newGroups(t, spec)
	if g.add(0, first, second, first); !slices.Equal(g.show(0), want) {
		t.Errorf("got %v, want %v", g.show(0), want)
	}
}

func TestRetractionOfUnknownRowIsIgnored(t *testing.T) {
	input := []types.Type{integer}
	g := newGroups(t, aggregate.Spec{Input: input, Calls: []aggregate.Call{callOf(t, "SUM", input, 0)}, Retracts: true})
	b := batchOf(input, []any{5}, []any{7})
	b.Kinds = []vector.RowKind{vector.UpdateBefore, vector.UpdateAfter}
	g.Apply(b, g.slots(0, 2))
	if got := g.show(0)[0]; got != "7" {
		t.Errorf("got %s, want 7", got)
	}
}
