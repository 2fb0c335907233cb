package rules_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/plantest"
	"github.com/runnel-sql/runnel/internal/rules"
)

var update = flag.Bool("update", false, "rewrite the results in testdata")

func optimized(env expr.Env, roots []plan.Node) (string, error) {
	roots, err := rules.Optimize(env, roots...)
	return strings.ReplaceAll(plan.Explain(roots...), " with=[connector=t]", ""), err
}

func TestCases(t *testing.T) { plantest.Run(t, *update, optimized) }

// Each of these views reads the one before it twice, so a plan that became a tree would never finish.
func TestNestedViewsStaySmall(t *testing.T) {
	const depth = 40
	for _, query := range []string{
		"SELECT a.x, b.y FROM v%[1]d a JOIN v%[1]d b ON a.x = b.y WHERE a.y > 0",
		"SELECT * FROM v%[1]d WHERE x > 1 UNION ALL SELECT * FROM v%[1]d WHERE y > 1",
		"SELECT x + x AS x, x * y AS y FROM v%[1]d",
		"SELECT x, y FROM v%[1]d a WHERE EXISTS (SELECT 1 FROM v%[1]d b WHERE b.x < a.y HAVING COUNT(*) > 1)",
	} {
		script := "CREATE TABLE v0 (x INT, y INT) WITH ('connector' = 't');"
		for i := range depth {
			script += fmt.Sprintf("CREATE VIEW v%d AS %s;", i+1, fmt.Sprintf(query, i))
		}
		text := plantest.Result(optimized, script+fmt.Sprintf("SELECT * FROM v%d WHERE x > y", depth))
		if lines := strings.Count(text, "\n"); strings.Count(text, "Scan") != 1 || lines > 20*depth {
			t.Errorf("%s: want one scan in a plan of linear size, got %d lines:\n%.500s", query, lines, text)
		}
	}
}
