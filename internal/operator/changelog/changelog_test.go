package changelog

import (
	"strings"
	"testing"

	"github.com/runnel-sql/runnel/internal/display"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

var pair = []types.Type{types.Of(types.Varchar), types.Of(types.Varchar)}

type recorder []string

func (r *recorder) Emit(b *vector.Batch) error {
	for row := range b.Len {
		*r = append(*r, strings.NewReplacer("[", "", ", ", "", "]", "").Replace(string(display.AppendRow(nil, b, row, nil))))
	}
	return nil
}

// batchOf reads rows such as +Ia1: a kind, a key and a value.
func batchOf(text string) *vector.Batch {
	b := vector.NewBatch(pair)
	for row := range strings.FieldsSeq(text) {
		b.Columns[0].AppendString(row[2:3])
		b.Columns[1].AppendString(row[3:])
		b.EndRow(vector.RowKind(strings.Index("+I-U+U-D", row[:2]) / 2))
	}
	return b
}

func TestKeyedOperators(t *testing.T) {
	for _, c := range []struct {
		name        string
		build       func(*operator.Context, []types.Type) operator.Keyed
		keys        int
		input, want string
	}{
		{"fold", NewFold, 2, "+Ia1 +Ia1 +Ib1 | -Ub1 +Ub2 -Dc1 +Ic1", "+Ia1 +Ia1 +Ib2 +Ic1"},
		{"normalize", NewNormalize, 1, "+Ua1 +Ua1 +Ua2 | -Da -Db +Ia3", "+Ia1 -Ua1 +Ua2 -Da2 +Ia3"},
		{"materialize", NewMaterialize, 1, "+Ia1 | -Ua1 +Ua2 | -Da2", "+Ia1 +Ua2 -Da2"},
		{"a retraction that comes after its successor", NewMaterialize, 1, "+Ia1 | +Ua2 | -Ua1", "+Ia1 +Ua2"},
		{"an earlier row shows again", NewMaterialize, 1, "+Ia1 +Ia2 | -Da2 | +Ib1 -Db1", "+Ia2 +Ua1"},
	} {
		var got recorder
		op := c.build(&operator.Context{Out: &got, BatchRows: 2, State: state.NewStore(nil, 0)}, pair)
		for text := range strings.SplitSeq(c.input, "|") {
			var keys state.Keys
			b := batchOf(text)
			if keys.Pack(b.Columns[:c.keys], b.Len); op.Process(0, b, &keys) != nil {
				t.Fatal(c.name)
			}
		}
		if finisher, ok := op.(operator.Finisher); ok && finisher.Finish(0, true) != nil || strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, want %s", c.name, got, c.want)
		}
	}
}

func TestOnlyARetractionWithNoSuccessorBecomesADelete(t *testing.T) {
	var got recorder
	err := NewToUpserts(&operator.Context{Out: &got}, []int{0}).Process(batchOf("-Ua1 +Ua2 -Ub1 +Uc1 -Dd1 +Id2 -Ue1 -Uf1 -Ug1 +Uf2 +Ug2 -Dc1"))
	if want := "+Ua2 -Db1 +Uc1 +Id2 -De1 +Uf2 +Ug2 -Dc1"; err != nil || strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s; error %v", got, want, err)
	}
}
