package group_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/runnel-sql/runnel/internal/aggregate"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/operator/group"
	"github.com/runnel-sql/runnel/internal/operator/operatortest"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

var bigint = types.Of(types.BigInt)

type change struct {
	kind       vector.RowKind
	key, value int64
}

func batchOf(changes ...change) *vector.Batch {
	b := vector.NewBatch([]types.Type{bigint, bigint})
	for _, c := range changes {
		b.Columns[0].Ints, b.Columns[1].Ints = append(b.Columns[0].Ints, c.key), append(b.Columns[1].Ints, c.value)
		b.EndRow(c.kind)
	}
	return b
}

// newRig runs SELECT key, MAX(value), COUNT(DISTINCT value).
func newRig(t *testing.T, batchRows int, keys []int, retracts bool, create func(*operator.Context, group.Spec) operator.Keyed) *operatortest.Rig {
	spec := group.Spec{Keys: keys, Spec: aggregate.Spec{Input: []types.Type{bigint, bigint}, Retracts: retracts, Calls: []aggregate.Call{
		{Function: aggregate.Lookup("MAX"), Args: []int{1}, Filter: aggregate.NoFilter, Type: bigint},
		{Function: aggregate.Lookup("COUNT"), Args: []int{1}, Distinct: true, Filter: aggregate.NoFilter, Type: bigint},
	}}}
	return operatortest.New(t, batchRows, keys, func(ctx *operator.Context) operator.Keyed { return create(ctx, spec) })
}

func TestOneChangePerGroupAndBatch(t *testing.T) {
	rig := newRig(t, 100, []int{0}, true, group.NewRunning)
	for _, step := range []struct {
		input []change
		want  []string
	}{
		{[]change{{vector.Insert, 1, 5}, {vector.Insert, 2, 1}, {vector.Insert, 1, 6}}, []string{"+I[1, 6, 2]", "+I[2, 1, 1]"}},
		{[]change{{vector.Insert, 1, 5}, {vector.Insert, 3, 1}, {vector.Delete, 3, 1}, {vector.Delete, 4, 1}}, nil},
		{[]change{{vector.Delete, 2, 1}, {vector.UpdateBefore, 1, 6}, {vector.UpdateAfter, 1, 4}}, []string{"-D[2, 1, 1]", "-U[1, 6, 2]", "+U[1, 5, 2]"}},
		{[]change{{vector.Delete, 1, 5}, {vector.Delete, 1, 5}, {vector.Delete, 1, 4}}, []string{"-D[1, 5, 2]"}},
	} {
		rig.Emitted = nil
		if rig.Process(batchOf(step.input...)); !slices.Equal(rig.Emitted, step.want) {
			t.Errorf("after %v: got %v, want %v", step.input, rig.Emitted, step.want)
		}
	}
	if n := rig.Checkpoint(); n != 0 {
		t.Errorf("%d records are left", n)
	}
}

func TestGlobalAggregateOfNothing(t *testing.T) {
	rig := newRig(t, 100, nil, true, group.NewFinal)
	if rig.Finish(); !slices.Equal(rig.Emitted, []string{"+I[NULL, 0]"}) {
		t.Errorf("got %v", rig.Emitted)
	}
}

func TestAgainstModel(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		create := group.NewRunning
		if seed%2 == 0 {
			create = group.NewFinal
		}
		retracts := seed%4 < 2
		rig := newRig(t, []int{1, 3, 4096}[seed%3], []int{0}, retracts, create)
		var live []change
		for range 20 {
			var changes []change
			for range random.IntN(12) {
				if i := random.IntN(len(live) + 8); retracts && i < len(live) {
					changes = append(changes, change{vector.Delete, live[i].key, live[i].value})
					live = slices.Delete(live, i, i+1)
				} else {
					live = append(live, change{vector.Insert, random.Int64N(6), random.Int64N(5)})
					changes = append(changes, live[len(live)-1])
				}
			}
			if rig.Process(batchOf(changes...)); random.IntN(4) == 0 {
				rig.Restart(1 + random.IntN(3))
			}
		}
		rig.Finish()
		if got, want := fold(t, rig.Emitted), model(live); !maps.Equal(got, want) {
			t.Fatalf("seed %d: got %v, want %v", seed, got, want)
		}
	}
}

func fold(t *testing.T, changelog []string) map[string]bool {
	table := map[string]bool{}
	for _, line := range changelog {
		row, adds := line[2:], line[0] == '+'
		if table[row] == adds {
			t.Fatalf("%s does not follow from the changes before it in %v", line, changelog)
		}
		if table[row] = true; !adds {
			delete(table, row)
		}
	}
	return table
}

func model(rows []change) map[string]bool {
	values, table := map[int64][]int64{}, map[string]bool{}
	for _, row := range rows {
		values[row.key] = append(values[row.key], row.value)
	}
	for key, all := range values {
		slices.Sort(all)
		all = slices.Compact(all)
		table[fmt.Sprintf("[%d, %d, %d]", key, slices.Max(all), len(all))] = true
	}
	return table
}
