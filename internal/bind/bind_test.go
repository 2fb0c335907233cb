package bind_test

import (
	"flag"
	"testing"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/plantest"
	"github.com/runnel-sql/runnel/types"
)

var update = flag.Bool("update", false, "rewrite the results in testdata")

// TestCases shows the columns of a query, and the whole plan of an INSERT.
func TestCases(t *testing.T) {
	plantest.Run(t, *update, func(_ expr.Env, roots []plan.Node) (string, error) {
		if _, writes := roots[0].(*plan.Sink); writes {
			return plan.Explain(roots...), nil
		}
		return types.RowOf(plan.Fields(roots[0])...).String(), nil
	})
}
