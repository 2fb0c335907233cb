package bind_test

import (
	"flag"
	"strings"
	"testing"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/plantest"
	"github.com/runnel-sql/runnel/types"
)

var update = flag.Bool("update", false, "rewrite the results in testdata")

func TestTooManyJoins(t *testing.T) {
	query := "SELECT 1 FROM (SELECT 1)" + strings.Repeat(", (SELECT 1)", 256)
	if got := plantest.Result(nil, query); !strings.Contains(got, "more than 256 tables") {
		t.Errorf("got %s", got)
	}
}

// TestCases shows the columns of a query, and the whole plan of an INSERT.
func TestCases(t *testing.T) {
	plantest.Run(t, *update, func(_ expr.Env, roots []plan.Node) (string, error) {
		if _, writes := roots[0].(*plan.Sink); writes {
			return plan.Explain(roots...), nil
		}
		return types.RowOf(plan.Fields(roots[0])...).String(), nil
	})
}
