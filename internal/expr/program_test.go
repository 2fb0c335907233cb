package expr_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/runnel-sql/runnel/internal/calendar"
	"github.com/runnel-sql/runnel/internal/decimal"
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

func appendRandom(r *rand.Rand, v *vector.Vector, nullsIn int) {
	switch {
	case nullsIn > 0 && r.IntN(nullsIn) == 0:
		v.AppendNull()
	case v.Type.Kind.IsTimestamp():
		clockChange := time.Date(2024, 10, 27, 0, 0, 0, 0, time.UTC).UnixMicro()
		calendar.Put(v, clockChange+r.Int64N(3*calendar.Hour)-calendar.Hour, r.IntN(1000))
	case v.Type.Kind == types.Decimal:
		decimal.Put(v, decimal.FromInt64(r.Int64N(2000)-1000))
	case v.Layout == vector.Ints:
		v.Ints = append(v.Ints, r.Int64N(7)-2)
	case v.Layout == vector.Bools:
		v.Bools = append(v.Bools, r.IntN(2) == 0)
	case v.Layout == vector.Floats:
		v.Floats = append(v.Floats, 52+r.Float64())
	case v.Layout == vector.Strings:
		v.AppendString([]string{"", "1", "22", "3.5", "é", "2024-02-29"}[r.IntN(6)])
	case v.Layout == vector.Rows:
		v.RowCount++
		for _, field := range v.Children {
			appendRandom(r, field, nullsIn)
		}
	default:
		start := v.Children[0].Len()
		for range r.IntN(4) {
			for _, child := range v.Children {
				appendRandom(r, child, nullsIn)
			}
		}
		v.EndList(start)
	}
}

func randomBatch(t testing.TB, r *rand.Rand, rows, nullsIn int) *vector.Batch {
	project, err := bindProject(expr.Env{}, "1, *")
	if err != nil {
		t.Fatal(err)
	}
	b := vector.NewBatch(expr.Types(project.Exprs[1:]))
	for range rows {
		for _, column := range b.Columns {
			appendRandom(r, column, nullsIn)
		}
		b.EndRow(vector.Insert)
	}
	return b
}

// onRow evaluates e with one row's values as constants, which takes other paths than a batch does.
func onRow(env expr.Env, e expr.Expr, b *vector.Batch, row int) (*expr.Literal, error) {
	return expr.Evaluate(env, expr.Rewrite(e, func(e expr.Expr) expr.Expr {
		column, ok := e.(*expr.Column)
		if !ok {
			return e
		}
		value := vector.New(e.Type())
		value.AppendRow(b.Columns[column.Index], row)
		return &expr.Literal{Value: value}
	}))
}

// withoutFailingRows drops the rows that run blames, and checks that each does fail alone.
func withoutFailingRows(t *testing.T, env expr.Env, e expr.Expr, b *vector.Batch, run func(*vector.Batch) error) *vector.Batch {
	for {
		err := run(b)
		if err == nil {
			return b
		}
		failure, ok := errors.AsType[*expr.RowError](err)
		if !ok || !expr.CanFail(e) {
			t.Fatalf("%s: unexpected %v", e, err)
		}
		if _, alone := onRow(env, e, b, failure.Row); alone == nil {
			t.Fatalf("%s: row %d is blamed for %v, but does not fail", e, failure.Row, err)
		}
		var rows []int32
		for row := range b.Len {
			if row != failure.Row {
				rows = append(rows, int32(row))
			}
		}
		kept := new(vector.Batch)
		kept.Gather(b, rows)
		b = kept
	}
}

func TestBatchesAgreeWithSingleRows(t *testing.T) {
	berlin, _ := calendar.LoadZone("Europe/Berlin")
	env, r := expr.Env{Zone: berlin}, rand.New(rand.NewPCG(1, 2))
	for _, sql := range []string{
		"i / j + b % i", "-i * 1073741824", "n * 0.908 - i", "b * 0.908", "w / n + w * w", "n + 1.5 - n * n", "w % 0.3",
		"p AND i > 0 OR j <> 0 AND i / j > 0 OR s IS NULL", "NOT p AND (i < j OR s = '22') AND n >= b",
		"j <> 0 AND i / j = 1 AND i / j + b > 0", "i IN (1, 2, 3, 4, 5, 6, 7, 8, 9)", "s IN ('1', 'é')", "i IN (j, 2)",
		"i BETWEEN j AND b", "w < CAST(b AS DECIMAL(38, 0))", "w IS DISTINCT FROM CAST(b AS DECIMAL(38, 0))",
		"words IS NOT DISTINCT FROM ARRAY['1']", "(i, s) <> (j, '1')", "GREATEST(i, n, w)", "NULLIF(s, '')",
		"CASE WHEN j = 0 THEN s WHEN i / j > 0 THEN CAST(i / j AS STRING) WHEN p THEN 'p' END",
		"CASE WHEN p THEN CASE WHEN i > 0 THEN words ELSE ARRAY[s] END WHEN j > 0 THEN ARRAY[points[j].y] END",
		"IF(p, ROW(i, words), ROW(j, ARRAY[s]))", "COALESCE(i, j / b, CAST(s AS INT))", "COALESCE(points[1], points[2])",
		"words[i]", "m[s]", "points[i].x + points[1].x", "MAP[s, i, '1', j]", "ARRAY[ROW(i, s), points[1]]",
		"CAST(s AS INT)", "TRY_CAST(s AS DECIMAL(2, 1))", "TRY_CAST(s AS DATE)", "TRY_CAST(n AS DECIMAL(2, 2))",
		"CAST(words AS ARRAY<DOUBLE>)", "TRY_CAST(points AS ARRAY<ROW<a STRING, b INT>>)", "CAST(m AS MAP<CHAR(2), DOUBLE>)",
		"CAST(points AS VARCHAR(9))", "CAST(lt AS TIMESTAMP(3)) < ts", "CAST(ts AS TIMESTAMP_LTZ(9)) = lt",
		"DATE_FORMAT(ts, 'dd HH')", "DATE_FORMAT(CAST(lt AS TIMESTAMP_LTZ(3)), 'HH:mm')", "DATE_FORMAT(lt, s)",
		"CEIL(lt TO HOUR)", "TIMESTAMPADD(MONTH, i, lt)", "ts - INTERVAL '4' SECOND", "TO_TIMESTAMP_LTZ(b, 0)",
		"HERE_TILE(lat, lon, i)", "HERE_TILE(lat * j, lon, 20)", "GEO_DISTANCE(lat, lon, 52.5, 52.5) <= 30000", "30000 < GEO_DISTANCE(52.5, 52.5, lat * j, lon)",
	} {
		e := mustBind(t, env, sql)
		program, err := expr.Compile(env, []expr.Expr{e})
		if err != nil {
			t.Fatal(err)
		}
		predicate, notCondition := expr.CompilePredicate(env, e)
		for round, rows := range []int{30, 0, 1, 60, 2, 1, 1, 20} {
			var got []*vector.Vector
			b := withoutFailingRows(t, env, e, randomBatch(t, r, rows, round%3*3), func(b *vector.Batch) (err error) {
				got, err = program.Eval(b)
				return err
			})
			var passing []int32
			for row := range b.Len {
				want, err := onRow(env, e, b, row)
				if err != nil || got[0].Len() != b.Len || shown(got[0], row) != shown(want.Value, 0) {
					t.Fatalf("%s: row %d of %d is %s, but alone %v (%v)", sql, row, got[0].Len(), shown(got[0], row), want, err)
				}
				if expr.IsBool(want, true) {
					passing = append(passing, int32(row))
				}
			}
			if notCondition == nil {
				if selected, err := predicate.Select(b); err != nil || !slices.Equal(selected, passing) {
					t.Fatalf("%s selects %v (%v), want %v", sql, selected, err, passing)
				}
			}
		}
	}
}

func TestErrorNamesRowAndValues(t *testing.T) {
	b := randomBatch(t, rand.New(rand.NewPCG(1, 2)), 4, 0)
	b.Columns[0].Ints, b.Columns[1].Ints = []int64{0, 5, 6, 7}, []int64{0, 0, 1, 0}
	b.Columns[1].SetNull(1)
	predicate, _ := expr.CompilePredicate(expr.Env{}, mustBind(t, expr.Env{}, "i > 0 AND (i + 1) / j > 2"))
	_, err := predicate.Select(b)
	const want = "(i + 1) / j with i + 1 = 8, j = 0: division by zero; NULLIF(divisor, 0) makes the result NULL"
	if failure, ok := errors.AsType[*expr.RowError](err); !ok || failure.Row != 3 || err.Error() != want {
		t.Errorf("got %#v: %[1]v", err)
	}
}

func TestSharingAndNoAllocation(t *testing.T) {
	project, _ := bindProject(expr.Env{}, `s, i + j, i + j, DATE_FORMAT(ts, 'HH:mm'), IF(p, s, 'x'), n * 2.5, CAST(b AS STRING),
		points[1].x, s IN ('1', '22')`)
	program, _ := expr.Compile(expr.Env{}, project.Exprs)
	b := randomBatch(t, rand.New(rand.NewPCG(1, 2)), 100, 5)
	results, err := program.Eval(b)
	if err != nil || results[0] != b.Columns[8] || results[1] != results[2] {
		t.Errorf("columns and common subexpressions are not shared (%v)", err)
	}
	if allocations := testing.AllocsPerRun(5, func() { _, _ = program.Eval(b) }); allocations > 0 {
		t.Errorf("%v allocations for each batch", allocations)
	}
}

func BenchmarkEval(b *testing.B) {
	batch := randomBatch(b, rand.New(rand.NewPCG(1, 2)), vector.DefaultBatchRows, 0)
	for _, sql := range []string{
		"i = 2", "b % 123 = 0", "b * 0.908", "s IN ('1', '22', 'é')", "ts - INTERVAL '4' SECOND", "DATE_FORMAT(ts, 'yyyy-MM-dd')",
		"HERE_TILE(lat, lon, 14)", "GEO_DISTANCE(lat, lon, 52.52, 52.4) <= 1000", "TO_TIMESTAMP_LTZ(points[1].x, 3)",
		"IF(i > 0, b, j)", "i > 0 OR j > 0",
	} {
		program, _ := expr.Compile(expr.Env{}, []expr.Expr{mustBind(b, expr.Env{}, sql)})
		b.Run(sql, func(b *testing.B) {
			for b.Loop() {
				if _, err := program.Eval(batch); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*batch.Len), "ns/row")
		})
	}
}
