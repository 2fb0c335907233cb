package plan_test

import (
	"fmt"
	"testing"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/plantest"
	"github.com/runnel-sql/runnel/internal/rules"
)

func TestUniqueKeys(t *testing.T) {
	const tables = `CREATE TABLE a (k INT PRIMARY KEY NOT ENFORCED, x INT, s STRING) WITH ('connector' = 't');
		CREATE TABLE b (k INT PRIMARY KEY NOT ENFORCED, y INT) WITH ('connector' = 't');`
	keys := func(env expr.Env, roots []plan.Node) (string, error) {
		roots, err := rules.Optimize(env, roots...)
		if err != nil {
			return "", err
		}
		return fmt.Sprint(plan.UniqueKeys(roots[0])), nil
	}
	const numbered = " FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY x ORDER BY s) AS n FROM a) WHERE "
	for query, want := range map[string]string{
		"SELECT x, k FROM a WHERE x > 1":                 "[[1]]",
		"SELECT x FROM a":                                "[]",
		"SELECT CAST(k AS BIGINT) FROM a":                "[[0]]",
		"SELECT CAST(s AS VARCHAR(1)) FROM a GROUP BY s": "[]",
		"SELECT COUNT(*), s, x FROM a GROUP BY x, s":     "[[2 1]]",
		"SELECT COUNT(*) FROM a":                         "[[]]",
		"SELECT k FROM a UNION ALL SELECT k FROM b":      "[]",
		"SELECT a.k, y FROM a LEFT JOIN b ON a.k = b.k":  "[[0]]",
		"SELECT a.k, y FROM a FULL JOIN b ON a.k = b.k":  "[]",
		"SELECT a.k, y FROM a JOIN b ON a.x = b.k":       "[]",
		"SELECT k, x" + numbered + "n = 1":               "[[1]]",
		"SELECT k, x, n" + numbered + "n <= 3":           "[[1 2]]",
		"SELECT k FROM a WHERE k IN (SELECT y FROM b)":   "[[0]]",
	} {
		if got := plantest.Result(keys, tables, query); got != want {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
}
