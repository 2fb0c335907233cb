package expr_test

import (
	"testing"

	"github.com/runnel-sql/runnel/internal/bind"
	"github.com/runnel-sql/runnel/internal/display"
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/vector"
)

// sampleTable has the columns that test expressions may read.
const sampleTable = `(VALUES (CAST(NULL AS INT), CAST(NULL AS INT), CAST(NULL AS BIGINT), CAST(NULL AS DOUBLE),
	CAST(NULL AS DOUBLE), CAST(NULL AS DECIMAL(6, 2)), CAST(NULL AS DECIMAL(38, 10)), CAST(NULL AS BOOLEAN),
	CAST(NULL AS STRING), CAST(NULL AS TIMESTAMP(3)), CAST(NULL AS TIMESTAMP_LTZ(9)), CAST(NULL AS ARRAY<STRING>),
	CAST(NULL AS MAP<STRING, INT>), CAST(NULL AS ARRAY<ROW<x INT, y STRING>>)))
	AS sample_rows(i, j, b, lat, lon, n, w, p, s, ts, lt, words, m, points)`

func bindProject(env expr.Env, sql string) (*plan.Project, error) {
	statements, err := syntax.Parse("test", "SELECT "+sql+" FROM "+sampleTable)
	if err != nil {
		return nil, err
	}
	node, err := (&bind.Binder{Catalog: bind.NewCatalog(), Env: env}).Query(statements[0].(*syntax.Query))
	if err != nil {
		return nil, err
	}
	return node.(*plan.Project), nil
}

func mustBind(t testing.TB, env expr.Env, sql string) expr.Expr {
	t.Helper()
	project, err := bindProject(env, sql)
	if err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	return project.Exprs[0]
}

// evaluate returns a constant's value as text, or the error of binding or evaluating it.
func evaluate(env expr.Env, sql string) string {
	project, err := bindProject(env, sql)
	if err != nil {
		return "error: " + err.Error()
	}
	value, err := expr.Evaluate(env, project.Exprs[0])
	if err != nil {
		return "error: " + err.Error()
	}
	return shown(value.Value, 0)
}

func shown(v *vector.Vector, row int) string { return string(display.Append(nil, v, row, nil)) }
