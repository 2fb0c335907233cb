package expr_test

import (
	"testing"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/types"
)

func TestFoldedTextAndCanFail(t *testing.T) {
	for _, c := range []struct {
		sql, want string
		canFail   bool
	}{
		{"b % 123 = 0 AND 1 < 2", "b % 123 = 0", false},
		{"b % i", "b % i", true},
		{"i / -1", "i / -1", true},
		{"(i + 2 * 3) * -j", "(i + 6) * -j", true},
		{"b * 0.908", "b * 0.908", false},
		{"w * w", "w * w", true},
		{"p OR 1 / 0 > 0", "p OR 1 / 0 > 0", true},
		{"p OR TRUE", "TRUE", false},
		{"NOT (p OR s NOT IN ('a', 'it''s'))", "NOT (p OR NOT s IN ('a', 'it''s'))", false},
		{"i BETWEEN 1 AND b", "i >= 1 AND CAST(i AS BIGINT) <= b", false},
		{"ts - INTERVAL '4' SECOND > '2024-01-01'", "ts - INTERVAL '+0 00:00:04.000' > TIMESTAMP '2024-01-01 00:00:00.000'", false},
		{"IF(p, points[1].x, NULL)", "CASE WHEN p THEN points[1].x ELSE NULL END", false},
		{"CAST(s AS INT) IS NULL", "CAST(s AS INT) IS NULL", true},
		{"TRY_CAST(s AS INT)", "TRY_CAST(s AS INT)", false},
		{"PROCTIME()", "PROCTIME()", false},
	} {
		e := expr.Fold(expr.Env{}, mustBind(t, expr.Env{}, c.sql))
		if e.String() != c.want || expr.CanFail(e) != c.canFail {
			t.Errorf("%s is %s, can fail: %v; want %s, %v", c.sql, e, expr.CanFail(e), c.want, c.canFail)
		}
	}
}

func TestEqual(t *testing.T) {
	distinct := []string{
		"i + 1", "j + 1", "i + 1.0", "i - 1", "CAST(i AS BIGINT)", "CAST(i AS DOUBLE)", "points[1].x", "points[1].y", "'NULL'",
		"CAST(NULL AS CHAR(4))", "CAST(ARRAY['a, b'] AS ARRAY<STRING>)", "CAST(ARRAY['a', 'b'] AS ARRAY<STRING>)", "0e0", "-0e0", "YEAR(ts)", "MONTH(ts)",
	}
	bound := func(sql string) expr.Expr { return expr.Fold(expr.Env{}, mustBind(t, expr.Env{}, sql)) }
	for _, a := range distinct {
		for _, b := range distinct {
			if expr.Equal(bound(a), bound(b)) != (a == b) {
				t.Errorf("Equal(%s, %s) is wrong", a, b)
			}
		}
	}
}

func TestRewriteSurvivesPrunedFields(t *testing.T) {
	pruned := types.ArrayOf(types.RowOf(types.Field{Name: "y", Type: types.Of(types.Varchar)}))
	e := expr.Rewrite(mustBind(t, expr.Env{}, "points[1].y"), func(e expr.Expr) expr.Expr {
		if _, ok := e.(*expr.Column); ok {
			return expr.NewColumn(0, "points", pruned)
		}
		return e
	})
	if field := e.(*expr.Field); field.Index != 0 || field.Type().Kind != types.Varchar || !field.Of.Type().Equal(pruned.Element()) {
		t.Errorf("got field %d of %s", field.Index, field.Of.Type())
	}
}

func TestSharedSubtreesStayCheap(t *testing.T) {
	e := mustBind(t, expr.Env{}, "lat")
	for range 200 {
		e, _ = expr.Resolve(expr.Env{}, "+", e, e)
	}
	if _, err := expr.Compile(expr.Env{}, []expr.Expr{e}); err != nil || len(e.String()) > 5000 {
		t.Errorf("error %v, text of %d bytes", err, len(e.String()))
	}
}
